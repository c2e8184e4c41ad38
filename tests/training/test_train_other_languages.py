"""Phrase-based models for languages whose case, spacing or digits differ from English's."""

import logging
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import otherwords as ow
from otherwords.files.corpus import read_pairs
from otherwords.text.segmenting import learn_words, segment
from otherwords.training.phrase.settings import Settings
from otherwords.training.phrase.train import train_phrase


@pytest.fixture
def trained(tmp_path):
    def train(pairs, source, target, **options):
        corpus = tmp_path / "corpus.tsv"
        corpus.write_text("".join(f"{one}\t{other}\n" for one, other in pairs), "utf-8")
        train_phrase(corpus, tmp_path / "model", source=source, target=target, **options)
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


THAI = {"I": "ฉัน", "we": "พวกเรา", "have": "มี", "like": "ชอบ", "see": "เห็น"}
THAI |= {"cats": "แมว", "books": "หนังสือ", "bicycles": "จักรยาน", "shoes": "รองเท้า"}


def thai_pairs(between=""):
    words = list(THAI)
    sentences = [
        words for words in product(words[:2], words[2:5], words[5:]) if words != ("we", "see", "shoes")
    ]
    return [(" ".join(one), between.join(map(THAI.get, one))) for one in sentences]


@pytest.mark.parametrize("between", ["", "\u200b"])
def test_a_script_without_spaces_is_cut_into_words_and_joined_again(trained, between):
    assert trained(thai_pairs(between), "en", "th").translate(["we see shoes"]) == ["พวกเราเห็นรองเท้า"]
    assert trained(swapped(thai_pairs(between)), "th", "en").translate(["พวกเราเห็นรองเท้า"]) == [
        "We see shoes"
    ]


def test_words_that_were_spaced_beforehand_stay_so(trained):
    model = trained(thai_pairs(" "), "en", "th")
    assert model.translate(["we see shoes"]) == ["พวกเรา เห็น รองเท้า"]


@given(st.text("กเแมวะาำ่้ាក្မ်ာ a3.(", min_size=1))
def test_cutting_loses_nothing(text):
    words = learn_words([text * 9, "ฉันมีหนังสือ" * 30])
    assert "".join(segment(text, words)) == text


def test_version_2_models_open(stored):
    assert ow.load(stored / "phrase-2").translate(["we see shoes"]) == ["พวกเราเห็นรองเท้า"]


def test_a_corpus_the_other_way_round_is_swapped(trained, examples, caplog):
    pairs = list(read_pairs(examples / "corpus.tsv"))
    for source in "pt", "xyz":  # the identifier does not know the second
        assert trained(pairs, source, "en").translate(["Eu tenho um gato."]) == ["I have a cat."]
    assert caplog.text.count("sides are swapped") == 2 and "looks like" not in caplog.text


def test_word_classes_make_an_unseen_pair_of_words_agree(trained, rng):
    """Each noun is seen with one adjective only, so no model of words can choose the other's ending."""
    stems = sorted({"".join(rng.choice(list("bcdfgl"), 7)) for _ in range(1500)})
    nouns = [(f"{stem}x", f"n{stem}", "ao"[i % 2]) for i, stem in enumerate(stems)]
    pairs = [(f"{noun} red", f"{word}{end} vermelh{end}") for noun, word, end in nouns[:-20]]
    pairs += [(noun, word + end) for noun, word, end in nouns[-20:]]

    def n_right(order):
        model = trained(pairs, "xx", "yy", settings=Settings(rounds=0, class_order=order))
        outputs = model.translate([f"{noun} red" for noun, _, _ in nouns[-20:]])
        return sum(
            text == f"{word}{end} vermelh{end}"
            for text, (_, word, end) in zip(outputs, nouns[-20:], strict=True)
        )

    assert n_right(6) == 20 and n_right(0) <= 12
