"""Words that are in the right part of a strict summary, and say something else beside their neighbours."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from otherwords.sql.checking.outline import LABELS, Vocabulary
from otherwords.sql.checking.tokens import LISTING, Token, name_key

_WIDE_NEGATION = re.compile(r"\bnot (?:have|has)\b[^=]*=\S* and\b")


def strays(tokens: list[Token], standards: Sequence[list[Token]], vocabulary: Vocabulary) -> Iterator[Token]:
    pairs = {(one.key, other.key) for standard in standards for one, other in pairwise(standard)}
    yield from _loose_names(tokens, standards, vocabulary)
    yield from _misnamed_rows(tokens, pairs, vocabulary)
    if _has_wide_negation(tokens) and not any(map(_has_wide_negation, standards)):
        yield next(token for token in tokens if token.key == "not")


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
