"""Phrase-based models for languages whose case, spacing or digits differ from English's."""

import logging

import pytest

import otherwords as ow
from otherwords.training.phrase.train import train_phrase


@pytest.fixture
def trained(tmp_path):
    def train(pairs, source, target, **options):
        corpus = tmp_path / "corpus.tsv"
        corpus.write_text("".join(f"{one}\t{other}\n" for one, other in pairs), "utf-8")
        train_phrase([corpus], tmp_path / "model", source=source, target=target, **options)
        return ow.load(tmp_path / "model")

    return train


def swapped(pairs):
    return [pair[::-1] for pair in pairs]


def test_turkish_keeps_its_two_letters_i(trained):
    pairs = [("Good.", "İyi."), ("Light.", "Işık."), ("Yes.", "Evet."), ("Yes, two.", "Evet, iki.")]
    lines = ["good.", "light.", "Two.", "Light."]
    assert trained(pairs, "en", "tr").translate(lines) == ["iyi.", "ışık.", "İki.", "Işık."]
    assert trained(swapped(pairs), "tr", "en").translate(["iyi.", "ışık."]) == ["good.", "light."]


def test_numbers_and_names_in_chinese_get_the_spacing_of_the_target(trained):
    pairs = [("I", "我"), ("saw", "见"), ("cats", "猫"), ("I saw cats.", "我见猫。"), ("I saw.", "我见。")]
    assert trained(pairs, "en", "zh").translate(["I saw 12 cats."]) == ["我见12猫。"]
    model = trained(swapped(pairs), "zh", "en")
    assert model.translate(["我见12猫。", "我见Zia。"]) == ["I saw 12 cats.", "I saw Zia."]


def test_a_german_noun_does_not_pass_on_its_capital(trained):
    pairs = [("Ein Hotel.", "A hotel."), ("Ein Hund.", "A dog."), ("Das Hotel.", "The hotel.")]
    assert trained(pairs, "de", "en").translate(["Ein Hotel.", "Ein Zia."]) == ["A hotel.", "A Zia."]


def test_a_number_may_change_its_script_but_not_its_value(trained):
    model = trained([("12", "१२"), ("2.5", "25"), ("house", "घर")], "en", "hi")
    assert model.translate(["12", "2.5"]) == ["१२", "2.5"]


def test_a_corpus_in_another_language_is_warned_of(trained, caplog):
    pairs = [
        ("Where did you leave the keys to the house?", "Où est-ce que tu as laissé les clés de la maison ?")
    ]

    def warnings(target):
        caplog.clear()
        with caplog.at_level(logging.WARNING):
            trained(pairs, "en", target)
        return [message for message in caplog.messages if "looks like" in message]

    assert warnings("fr") == []
    [message] = warnings("pt")
    assert "looks like fr, not pt. Check --to" in message


def test_a_tuning_sentence_of_only_spaces_is_skipped(trained, tmp_path, caplog):
    (tmp_path / "dev.tsv").write_text("\xa0\tNada\n\x01\tNada\nHi there\tOi aí\n", "utf-8")
    assert trained([("Hi", "Oi")], "en", "pt", dev=tmp_path / "dev.tsv").translate(["Hi"]) == ["Oi"]
    assert "--dev is so small" in caplog.text
