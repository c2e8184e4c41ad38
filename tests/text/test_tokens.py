import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacremoses import MosesTokenizer

from otherwords.text.tokens import GLUE, Tokenizer
from otherwords.text.vocabulary import Vocabulary

PROSE = {
    "en": [
        "Mr. Okoye didn't pay $1,200.50 (about 3.5%), did he?",
        'She said: "wait..." and left; the girls\' bus was late.',
        "See No. 5, e.g. the well-known U.S. edition of the 1990's. No. Really!",
        "it rained. then it stopped, 'briefly', at 4,then again",
    ],
    "pt": ["O Sr. Lima deu-lhe um copo d'água, não é?", "«Custa R$ 5,50» — disse a Dra. Inês."],
    "fr": ["L'été, qu'est-ce qu'on fait aujourd'hui ?", "M. Roux n'a rien dit : c'est fini !"],
    "es": ["¿Vienes mañana? ¡Qué bien!"],
    "hi": ["मैं हिन्दी सीख रहा हूँ"],
    "ko": ["저는 학생입니다."],
}
CASES = [(language, text) for language, texts in PROSE.items() for text in texts]


def bare(tokens):
    return [token.strip(GLUE) for token in tokens]


@pytest.mark.parametrize(("language", "text"), CASES)
def test_prose_splits_as_in_sacremoses(language, text):
    assert bare(Tokenizer(language).tokenize(text)) == MosesTokenizer(language).tokenize(text, escape=False)


@pytest.mark.parametrize("language", ["en", "pt", "fr"])
def test_random_prose_splits_as_in_sacremoses(rng, language):
    words = ["casa", "Não", "Dr", "No", "7", "3.5", "1,000", "a.m", "l'eau", "it's", "e-mail", "É"]
    before, after = (
        ["", "", "", "(", '"', "¿"],
        ["", "", "", ".", ",", "?", "...", ").", '."', "!?", ";", "%"],
    )
    ours, theirs = Tokenizer(language), MosesTokenizer(language)
    for _ in range(150):
        text = (
            " ".join(rng.choice(before) + rng.choice(words) + rng.choice(after) for _ in range(6)) + " fim."
        )
        assert bare(ours.tokenize(text)) == theirs.tokenize(text, escape=False), text


WHOLE = [
    "|||",
    "<s>",
    "</b>",
    "&amp;",
    "R&D",
    "10:30",
    "1/2",
    "snake_case",
    "%s",
    "{name}",
    "a.b+c@example.org",
]


@pytest.mark.parametrize("piece", [*WHOLE, "https://example.org/a_(b)?c=1&d=%20#e", "www.example.org"])
def test_what_must_not_be_translated_is_one_token(piece):
    assert Tokenizer("en").tokenize(f"See ({piece}), or {piece}.") == [
        "See",
        "(",
        piece,
        ")",
        ",",
        "or",
        piece,
        ".",
    ]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        *CASES,
        ("en", "a|b | c ||| [x] [ y ] <b>bold</b> 1 < 2 & f(x) a[0] C++ #1 @you 5 % 2 x=-1 \\n 👩‍👧!"),
        ("zh", "我有2只猫。你呢？"),
    ],
)
def test_detokenising_gives_the_text_back(language, text):
    tokenizer = Tokenizer(language)
    assert tokenizer.detokenize(tokenizer.tokenize(text)) == text


@given(
    st.lists(st.text("aB1é猫 .,'\"|<>&()-_:/@\t\u2028\x85", max_size=25)), st.sampled_from(["en", "fr", "pt"])
)
def test_nothing_is_lost_and_the_bulk_path_agrees(lines, language):
    tokenizer, vocabulary = Tokenizer(language, abbreviations=["B"]), Vocabulary()
    sentences = tokenizer.encode(lines, vocabulary)
    for index, line in enumerate(lines):
        tokens = tokenizer.tokenize(line)
        assert tokens == [vocabulary.words[i] for i in sentences.sentence(index)]
        assert "".join(tokenizer.detokenize(tokens).split()) == "".join(line.split())


def test_departures_from_sacremoses():
    assert Tokenizer("en").tokenize("So don’t I.") == ["So", "don", "'t", "I", "."]
    assert Tokenizer("en").tokenize("a\x00b\x07 ￭") == ["ab", "■"]
    assert Tokenizer("en", abbreviations=["Zz"]).tokenize("Zz. Mr. X") == ["Zz.", "Mr", ".", "X"]
