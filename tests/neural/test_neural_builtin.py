"""Translating as a user does. None of this needs torch."""

import shutil
import subprocess
import sys
from unicodedata import normalize

import pytest
import sacrebleu

from otherwords import InputError, load
from otherwords.files.corpus import read_pairs
from otherwords.neural.folder import BUILTIN

SENTENCES = ["Where is my cat?", "We would like to visit the museum tomorrow.", "She doesn't eat meat."]


@pytest.fixture(scope="module")
def builtin():
    return load("builtin", threads=1)


def test_it_translates_without_torch_or_numba():
    script = (
        "import sys; sys.modules['torch'] = sys.modules['numba'] = None; import otherwords;"
        "assert otherwords.load('builtin').translate(['She has a cat.']) == ['Ela tem um gato.']"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_it_fits_in_20_megabytes():
    assert sum(file.stat().st_size for file in BUILTIN.rglob("*")) < 20e6


def test_candidates_are_distinct_ordered_and_scored_as_forced_decoding_scores_them(builtin):
    for sentence, found in zip(SENTENCES, builtin.nbest(SENTENCES, 12), strict=True):
        texts, scores = [one.text for one in found], [one.score for one in found]
        assert 8 <= len(set(texts)) == len(texts) <= 12
        assert scores == sorted(scores, reverse=True)
        assert builtin.score([sentence] * 3, texts[:3]) == pytest.approx(scores[:3], abs=0.15)


def test_case_changes_only_case(builtin):
    cased = builtin.translate(SENTENCES)
    assert [text.lower() for text in builtin.translate([s.lower() for s in SENTENCES])] == [
        t.lower() for t in cased
    ]
    assert builtin.translate([s.upper() for s in SENTENCES]) == [text.upper() for text in cased]


@pytest.mark.parametrize(
    "kept",
    [
        "|",
        "|||",
        "[",
        "<",
        "&",
        "<s>",
        "</s>",
        "<unk>",
        "😀",
        "猫",
        "{name}",
        "7,031.25",
        "-5",
        "-.5",
        '<a href="x">',
        "<br />",
        "Zbigniew",
        "iPhone",
        "a@example.org",
    ],
)
@pytest.mark.parametrize("frame", ["I saw {} yesterday.", "{} is here.", "We like the house {}"])
def test_symbols_numbers_and_names_come_through(builtin, frame, kept):
    (output,) = builtin.translate([frame.format(kept)])
    assert output.count(kept) == 1
    assert not {"yesterday.", "here.", "house"} & set(output.split())


def test_words_are_never_translated_as_punctuation_alone(builtin):
    (found,) = builtin.nbest(["Bye."], 12)
    assert all(any(map(str.isalpha, one.text)) for one in found)


@pytest.mark.parametrize(("name", "said"), [("", "name is empty"), ("builtin+", "builtin+: is not a folder")])
def test_a_missing_model_name_is_reported(cli, name, said):
    assert said in cli("translate", "--model", name).err


def test_doubts_are_features(builtin):
    plain, odd = (found[0].features for found in builtin.nbest(["I have a cat.", "I have a xylotomous cat."]))
    assert (plain["unknown"], odd["unknown"]) == (0, 1)
    assert plain["mean_logp"] == plain["logp"] / plain["tokens"]


@pytest.mark.parametrize("unit", ["I have a cat. ", "the cat and the dog, "])
def test_a_line_of_thousands_of_words_is_translated_whole(builtin, unit):
    (output,) = builtin.translate([unit * 500])
    assert output.count("gato") == pytest.approx(500, rel=0 if "." in unit else 0.2)


def test_each_input_line_gives_one_output_line(cli):
    lines = [
        "She has a cat.",
        "",
        "  ",
        "I have\ra\u2028cat\x85\x0c.",
        normalize("NFD", "José is here."),
        "José is here.",
    ]
    run = cli("translate", stdin="\ufeff" + "\r\n".join(lines))
    first, empty, blank, broken_up, decomposed, composed, end = run.out.split("\n")
    assert (first, empty, blank, end) == ("Ela tem um gato.", "", "", "")
    assert "gato" in broken_up
    assert decomposed == composed == "José está aqui."


def test_samples_vary_and_repeat_with_their_seed(builtin):
    first, again, other = (
        [one.text for one in builtin.sample(SENTENCES * 5, seed=seed)] for seed in (1, 1, 2)
    )
    assert first == again != other
    assert len(set(first)) > len(SENTENCES)


def test_int8_is_as_good_as_float(builtin, examples):
    pytest.importorskip("torch")
    sources = [pair.source for pair in read_pairs(examples / "corpus.tsv")][:60]
    exact = load("builtin", exact=True, threads=1).translate(sources)
    assert sacrebleu.corpus_bleu(builtin.translate(sources), [exact]).score > 90


def test_bad_requests_are_refused(builtin):
    for request in (
        lambda: builtin.nbest("a string"),
        lambda: builtin.nbest(["a"], 0),
        lambda: builtin.score(["a"], []),
        lambda: builtin.score(["cat " * 600], ["gato"]),
        lambda: builtin.sample(["a"], temperature=0),
        lambda: load("builtin", beam=0),
        lambda: load("builtin", target="fr"),
    ):
        with pytest.raises(InputError):
            request()


def test_without_torch_the_message_names_the_extra(cli, monkeypatch, examples, tmp_path):
    monkeypatch.setattr("otherwords.neural.extras.find_spec", lambda name: None)
    for command in (
        ["translate", "--exact"],
        ["translate", "--model", "someone/never-converted"],
        ["train", "neural", "-i", examples / "corpus.tsv", "-o", tmp_path / "m"],
    ):
        assert "otherwords[train]" in cli(*command).err


@pytest.mark.parametrize("exact", [False, True])
def test_the_stored_format_opens(stored, exact):
    if exact:
        pytest.importorskip("torch")
    model = load(stored / "neural-1", exact=exact, threads=1)
    assert model.translate(["The old wolf follows the bird."]) == ["O lobo velho segue o pássaro."]


def test_the_stored_hub_format_opens(stored):
    assert load(stored / "hub-1").translate(["The old wolf follows the bird."]) == [
        "O lobo velho segue o pássaro."
    ]


def test_a_damaged_model_is_refused(cli, stored, tmp_path):
    model = shutil.copytree(stored / "neural-1", tmp_path / "m")
    (model / "int8/model.bin").write_bytes(b"cut")
    assert "damaged" in cli("translate", "--model", model).err


@pytest.mark.parametrize("form", ["({})", '"{}"', "[{}]", "<b>{}</b>"])
def test_a_word_straight_after_a_bracket_is_translated(builtin, form):
    [text] = builtin.translate([f"The {form.format('dog')} sleeps."])
    assert form.format("cachorro") in text


def test_a_number_with_an_ending_is_not_joined_to_the_next_word(builtin):
    assert "1990 " in builtin.translate(["The 1990s were good."])[0]
