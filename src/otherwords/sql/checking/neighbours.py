"""Words that are in the right part of a strict summary, and say something else beside their neighbours."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from otherwords.sql.checking.cells import as_number
from otherwords.sql.checking.outline import LABELS, Vocabulary
from otherwords.sql.checking.tokens import LISTING, Token, name_key

_SIGN = re.compile("[$€£¥₹₩%]")
_WIDE_NEGATION = re.compile(r"\bnot (?:have|has)\b[^=]*=\S* and\b")


def strays(tokens: list[Token], standards: Sequence[list[Token]], vocabulary: Vocabulary) -> Iterator[Token]:
    pairs = {(one.key, other.key) for standard in standards for one, other in pairwise(standard)}
    yield from _loose_names(tokens, standards, vocabulary)
    yield from _misnamed_rows(tokens, pairs, vocabulary)
    if _has_wide_negation(tokens) and not any(map(_has_wide_negation, standards)):
        yield next(token for token in tokens if token.key == "not")
    yield from _moved_negations(tokens, standards[0])
    yield from _embellished(tokens, [token for standard in standards for token in standard], pairs)


def _moved_negations(tokens: list[Token], standard: list[Token]) -> Iterator[Token]:
    """`no ships with a flag`, `ships with no flag` and `ships whose flag is not Peru` are three things."""
    said, own = ([t for t in each if t.kind != "idle" and t.key != "found"] for each in (tokens, standard))
    places, own_places = ([i for i, t in enumerate(each) if t.key == "not"] for each in (said, own))
    for i, j in zip(places, own_places, strict=False):
        is_first, was_first = (all(t.kind == "link" for t in each) for each in (said[:i], own[:j]))
        is_of_a_thing = said[i].text.lower() in ("no", "without") and own[j].text.lower() not in (
            "no",
            "without",
        )
        is_dangling = any(token.key in ("whose", "who", "that", "which") for token in said[i + 1 : i + 2])
        if is_first != was_first or is_of_a_thing or is_dangling:
            yield said[i]


def _embellished(tokens: list[Token], own: list[Token], pairs: set[tuple[str, str]]) -> Iterator[Token]:
    """A unit, a loose bound, a sum, a question or a claim about all the rows, where the standard has none."""
    signs = {sign for token in own for sign in _SIGN.findall(token.text)}
    has_total = any(token.key == "total" for token in own)
    for i, token in enumerate(tokens):
        before, after = tokens[i - 1 : i], tokens[i + 1 : i + 4]
        is_number = bool(after) and as_number(after[0].text) is not None
        is_loose = token.key == "about" and is_number and not after[0].is_result
        is_sum = token.key == "total" and not has_total and all(t.key != "count" for t in (*before, *after))
        is_general = token.key == "all" and (is_number or any(t.key == "," for t in before))
        is_stray = token.key == "?" or (token.key == "either" and all(t.key != "or" for t in tokens[i:][:20]))
        is_new = not after or (token.key, after[0].key) not in pairs
        if (
            set(_SIGN.findall(token.text)) - signs
            or is_sum
            or is_stray
            or ((is_loose or is_general) and is_new)
        ):
            yield token


def _loose_names(
    tokens: list[Token], standards: Sequence[list[Token]], vocabulary: Vocabulary
) -> Iterator[Token]:
    """A name that ends a phrase stands for a thing. The `cargo` of `cargo ships` must not."""
    own: Counter[str] = Counter()
    modifiers = set()
    for standard in standards:
        own |= _heads(standard, vocabulary)
        for one, other in pairwise(standard):
            is_owner = one.key in vocabulary.tables or other.key in LABELS | {name_key("id")}
            if (one.key, other.key) in vocabulary.compounds or (other.kind == "name" and not is_owner):
                modifiers.add(one.key)
    for key, count in _heads(tokens, vocabulary).items():
        if count > max(own[key], key not in modifiers):
            yield next(token for token in reversed(tokens) if token.key == key)


def _heads(tokens: list[Token], vocabulary: Vocabulary) -> Counter[str]:
    """The first word of a table's name counts as one unless the second follows it."""
    firsts = {first for first, _ in vocabulary.compounds}
    heads: Counter[str] = Counter()
    for one, other in pairwise([*tokens, Token("", "link", "")]):
        if one.kind == "name" and one.key in firsts:
            heads[one.key] += (one.key, other.key) not in vocabulary.compounds
        elif one.kind == "name":
            heads[one.key] += other.kind != "name" and other.key not in ("'s", *LISTING)
    return heads


def _misnamed_rows(
    tokens: list[Token], pairs: set[tuple[str, str]], vocabulary: Vocabulary
) -> Iterator[Token]:
    """`the port Peru` is a port of that name, and not one in Peru."""
    for one, other in pairwise(tokens):
        if one.key in vocabulary.tables and (one.key, other.key) not in pairs:
            names = [
                vocabulary.columns.get(column, set()) for column in vocabulary.compared.get(other.key, ())
            ]
            if names and not set().union(*names) & {*LABELS, name_key("id"), one.key}:
                yield other


def _has_wide_negation(tokens: list[Token]) -> bool:
    """`do not have flag Peru and port Hull` may deny both."""
    return bool(_WIDE_NEGATION.search(" ".join(token.key for token in tokens)))
