import pytest

from otherwords.files.model_folder import open_model, write_model
from otherwords.text.tokens import Tokenizer
from otherwords.text.truecase import Truecaser, lower_case
from otherwords.text.vocabulary import Vocabulary

TOKENIZER = Tokenizer("pt")
LINES = [
    "Ontem a Bia chegou ao Brasil. Ela gostou da casa.",
    "",
    'Ele disse: "Ontem choveu."',
    "ONU pede calma.",
    "A CASA CAIU",
    "Uma Casa Muito Velha",
    *["a bia mora no brasil"] * 5,
]


@pytest.fixture
def truecaser():
    vocabulary = Vocabulary()
    return Truecaser.train(TOKENIZER.encode(LINES, vocabulary), vocabulary, "pt")


def restored(truecaser, text, **options):
    return TOKENIZER.detokenize(truecaser.restore(TOKENIZER.tokenize(text), **options))


def test_only_free_capitals_in_cased_prose_teach(truecaser):
    text = '"e ontem ela viu a casa velha da bia no brasil? a onu viu."'
    assert restored(truecaser, text) == '"E ontem ela viu a casa velha da Bia no Brasil? A ONU viu."'
    assert restored(truecaser, "a bia", capitalize=False) == "a Bia"


def test_copied_words_keep_the_sources_case(truecaser):
    source = TOKENIZER.tokenize("iPad or Casa, A www.Example.org/X")
    assert restored(truecaser, "ipad ou casa a www.example.org/x", source=source) == (
        "iPad ou Casa a www.Example.org/X"
    )
    assert restored(truecaser, "ana@example.org falou") == "ana@example.org falou"


def test_a_line_in_capitals_passes_none_on(truecaser):
    assert restored(truecaser, "o hotel da bia", source=["BIA", "'S", "HOTEL"]) == "O hotel da Bia"


def test_capitals_around_quoted_speech(truecaser):
    assert restored(truecaser, '"onde?", ele disse: "aqui."') == '"Onde?", ele disse: "Aqui."'


def test_round_trip_through_a_model_folder(truecaser, tmp_path):
    with write_model(tmp_path / "model", "test", 1) as writer:
        truecaser.save(writer, "case")
    assert (
        restored(Truecaser.load(open_model(tmp_path / "model", "test", 1), "case", "pt"), "o brasil")
        == "O Brasil"
    )


def test_no_text_teaches_nothing():
    vocabulary = Vocabulary()
    assert Truecaser.train(vocabulary.encode([[]]), vocabulary, "pt").restore(["a", "bia"]) == ["A", "bia"]


def test_lower_case_merges_words():
    vocabulary = Vocabulary()
    sentences, lowered = lower_case(vocabulary.encode([["A", "b"], ["a"]]), vocabulary, "pt")
    assert (sentences.ids.tolist(), lowered.words) == ([0, 1, 0], ["a", "b"])
