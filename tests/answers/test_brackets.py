import re
from contextlib import suppress
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from otherwords.answers.brackets import escape, expand
from otherwords.answers.folding import fold
from otherwords.answers.rows import make_row
from otherwords.errors import InputError


@pytest.mark.parametrize(
    ("pattern", "texts"),
    [
        ("gat[o/a]", ["gato", "gata"]),
        ("[[Eu/] tenho/Há] um.", ["Eu tenho um.", "Tenho um.", "Há um."]),
        ("[/Eu] vou [já/], sim", ["Vou já, sim", "Vou, sim", "Eu vou já, sim", "Eu vou, sim"]),
        ("[eu/] vou", ["eu vou", "vou"]),
        ("Ça va [bien/] ?", ["Ça va bien ?", "Ça va ?"]),
        ("[ a / b / a ]", ["a", "b"]),
        (r"1/2 [\[a\]/b\/c] d\e", [r"1/2 [a] d\e", r"1/2 b/c d\e"]),
    ],
)
def test_expansion(pattern, texts):
    assert expand(pattern) == texts


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("[a/b", "never closed"),
        ("a/b]", "has no"),
        ("[Eu] vou", r"Write \[Eu/\] if it is optional"),
        ("[a/b] " * 200, "over 10,000"),
        ("[a/" * 500, "nested over 20"),
    ],
    ids=["open", "close", "single", "wide", "deep"],
)
def test_bad_patterns(pattern, message):
    with pytest.raises(InputError, match=message):
        expand(pattern)


def unfolded(lines):
    return sorted(text for line in lines for text in expand(line))


@given(st.text("ab[]/\\|;. ", min_size=1).map(lambda text: " ".join(text.split())).filter(bool))
def test_escaped_text_stands_for_itself(text):
    assert expand(escape(text)) == [text]


WORDS = st.sampled_from(["a", "b", "c", "A", "B", "b,", "?", ".", "[", "a/b", "\\", "ß"])
SENTENCES = st.builds(
    lambda words, end: " ".join(words) + end,
    st.lists(WORDS, min_size=1, max_size=5),
    st.sampled_from(["", ".", " ?"]),
)


@settings(max_examples=300)
@given(st.sets(SENTENCES, max_size=40))
def test_any_set_folds_to_exactly_itself(texts):
    assert unfolded(fold(sorted(texts))) == sorted(texts)


SLOTS = [
    ["Eu", "Nós", "Tu"],
    ["já", ""],
    ["vi", "olhei", "notei"],
    ["o gato", "a gata", "isso"],
    ["cá", "lá", ""],
    ["hoje", "ontem", ""],
    ["sim", "não", ""],
]
PRODUCT = [" ".join(filter(None, words)) + "." for words in product(*SLOTS)]


def test_a_product_folds_to_one_line():
    assert fold(PRODUCT) == [" ".join(f"[{'/'.join(slot)}]" for slot in SLOTS) + "."]


@pytest.mark.parametrize("size", [5, 60, 1000])
def test_part_of_a_product_folds_to_fewer_flat_lines(rng, size):
    texts = list(map(str, rng.choice(PRODUCT, size, replace=False)))
    lines = fold(texts)
    assert unfolded(lines) == sorted(texts)
    assert len(lines) < size / 2
    assert not any(re.search(r"\[[^\]]*\[", line) for line in lines)


def test_folded_lines_can_be_pasted_back_as_references():
    texts = ["É 1/2 hora; vamos.", "É meia hora; vamos.", "Diga [a] | b."]
    assert sorted(make_row("Go.", fold(texts)).references) == sorted(texts)


def test_any_text_is_expanded_or_refused(rng):
    n_expanded = 0
    for _ in range(3000):
        with suppress(InputError):
            texts = expand("".join(rng.choice([*"aÉ[]//\\ .\n\u0301", "[a/]", "\0x"], rng.integers(12))))
            assert all(text and text == " ".join(text.split()) and "\0" not in text for text in texts)
            n_expanded += 1
    assert 500 < n_expanded < 2500


PATTERNS = st.recursive(
    st.sampled_from(["", "a", "b"]),
    lambda inner: st.lists(inner, min_size=2, max_size=3).flatmap(
        lambda parts: st.sampled_from(["".join(parts), f"[{'/'.join(parts)}]"])
    ),
    max_leaves=8,
)


@given(PATTERNS)
def test_brackets_stand_for_what_a_regular_expression_matches(pattern):
    matches = re.compile(pattern.translate(str.maketrans("[/]", "(|)"))).fullmatch
    texts = ("".join(letters) for n in range(1, 9) for letters in product("ab", repeat=n))
    assert sorted(expand(pattern)) == sorted(filter(matches, texts))
