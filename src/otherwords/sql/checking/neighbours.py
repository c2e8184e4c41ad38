"""Words that are in the right part of a strict summary, and say something else beside their neighbours."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import dropwhile, pairwise, takewhile

from otherwords.sql.checking.cells import as_number
from otherwords.sql.checking.outline import LABELS, Vocabulary
from otherwords.sql.checking.tokens import LISTING, Token, name_key
from otherwords.sql.wording.english import is_plural

_SIGN = re.compile("[$€£¥₹₩%]")
_RELATIVES = ("whose", "who", "that", "which")
_OPENS_A_FILTER = (*_RELATIVES, "with", "where", "has", "have", "had", "having")
_BEFORE_A_NOUN = ("some", "distinct", "total", "of")
_WIDE_NEGATION = re.compile(r"\bnot (?:have|has)\b[^=]*=\S* and\b")


def strays(tokens: list[Token], standards: Sequence[list[Token]], vocabulary: Vocabulary) -> Iterator[Token]:
    pairs = {(one.key, other.key) for standard in standards for one, other in pairwise(standard)}
    yield from _loose_names(tokens, standards, vocabulary)
    yield from _misnamed_rows(tokens, pairs, vocabulary)
    yield from _fused_tables(tokens, pairs, vocabulary)
    finders = (_misowned_values, _self_owned, _made_up_columns)
    for find in (
        *(partial(find, vocabulary=vocabulary) for find in finders),
        *(_limited_things, _late_filters, _late_columns, _counted_things, _matched_names),
    ):
        own = {token.key for standard in standards for token in find(standard)}
        yield from (token for token in find(tokens) if token.key not in own)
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
        is_dangling = any(token.key in _RELATIVES for token in said[i + 1 : i + 2])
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
        is_sum |= token.text.lower() == "in total" and not has_total and not _is_by_a_count(tokens, i)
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


def _is_by_a_count(tokens: list[Token], i: int) -> bool:
    """As in `4 ships in total` and `in total, there are 4`."""
    before = (t for t in reversed(tokens[max(0, i - 8) : i]) if t.kind not in ("idle", "name"))
    after = (t for t in tokens[i : i + 8] if t.kind not in ("idle", "link"))
    nearest = (next(before, None), next(after, None))
    return any(t and (t.kind == "result" or t.key in ("count", "distinct")) for t in nearest)


def _limited_things(tokens: list[Token]) -> Iterator[Token]:
    """A LIMIT is on the result. `Ships that are limited to 2 rows` makes it a filter."""
    is_relative = False
    for token in tokens:
        if token.key == name_key("limited") and is_relative:
            yield token
        is_relative = token.key in _OPENS_A_FILTER or (is_relative and token.kind == "idle")


def _late_filters(tokens: list[Token]) -> Iterator[Token]:
    """`The average of all ships is 21 with flag Malta` has made its claim before the filter comes."""
    is_general = is_answered = False
    for token in tokens:
        if token.kind == "literal" and is_answered and not token.is_result:
            yield token
        is_general = token.key == "all" or (is_general and token.kind != "literal" and token.key != ".")
        is_answered = token.key != "." and (is_answered or (is_general and token.kind == "result"))


def _late_columns(tokens: list[Token]) -> Iterator[Token]:
    """After a filter, `and their cargoes` is more that the result gives, and no longer a filter."""
    values = [i for i, token in enumerate(tokens) if token.kind == "literal"]
    for one, other in pairwise(tokens[values[-1] :] if values else ()):
        if one.key == "and" and other.key in ("their", "its"):
            yield other


def _counted_things(tokens: list[Token]) -> Iterator[Token]:
    """`the number of ships for each builder` counts ships, and `the number of ship builders` does not."""
    for i, token in enumerate(tokens):
        if token.key in ("count", "most", "fewest"):
            rest = dropwhile(lambda t: t.kind == "idle" or t.key in _BEFORE_A_NOUN, tokens[i + 1 :])
            noun = list(takewhile(lambda t: t.kind == "name", rest))
            yield from [t for t in noun if is_plural(t.text.lower())][:1] or noun[-1:]


def _matched_names(tokens: list[Token]) -> Iterator[Token]:
    """`ships that contain the name "a"` are not ships whose name contains it."""
    said = [token for token in tokens if token.kind != "idle"]
    for one, other in pairwise(said):
        if one.key in ("contain", "start", "end") and other.kind == "name":
            yield other


def _self_owned(tokens: list[Token], vocabulary: Vocabulary) -> Iterator[Token]:
    """`the ships of Tern` and `the ships Tern` are not the ship of that name."""
    for i, token in enumerate(tokens):
        is_owned = [t.key for t in tokens[max(0, i - 1) : i]] == ["of"]
        is_alone = all(t.key not in ("or", *LISTING) for t in tokens[i + 1 : i + 2])
        for noun in tokens[max(0, i - 1 - is_owned) : max(0, i - is_owned)]:
            columns = vocabulary.compared.get(token.key, ())
            is_own = any(
                noun.key in vocabulary.of_table(column.source)
                and vocabulary.columns.get(column, set()) & LABELS
                for column in columns
            )
            if is_own and noun.key not in LABELS and is_alone and is_plural(noun.text.lower()):
                yield token


def _made_up_columns(tokens: list[Token], vocabulary: Vocabulary) -> Iterator[Token]:
    """`the price value` is the price, but `the cargo value` is not the cargo."""
    columns = set().union(*(keys for keys in vocabulary.columns.values() if len(keys) == 1))
    for one, other in pairwise(tokens):
        if one.key in vocabulary.tables - columns and other.key in ("value", "values"):
            yield other


def _misowned_values(tokens: list[Token], vocabulary: Vocabulary) -> Iterator[Token]:
    """`the cargo type Teak` and `the cargo type named Teak` name a type, and not a cargo."""
    for i, token in enumerate(tokens):
        columns = vocabulary.compared.get(token.key) if token.kind == "literal" else None
        if not columns or not all(column.source and column.source.name for column in columns):
            continue
        noun = _noun_named(tokens[max(0, i - 10) : i])
        own = set().union(
            *(vocabulary.of_table(c.source) | vocabulary.columns.get(c, set()) for c in columns)
        )
        said = [keys for keys in vocabulary.nouns if noun and noun[0] in keys and keys <= set(noun)]
        if said and not max(said, key=len) <= own:
            yield token


def _noun_named(before: list[Token]) -> list[str]:
    """The keys, last first, of the noun that a value after these words is given as the name of."""
    words = [token for token in reversed(before) if token.kind != "idle"]
    if words and words[0].key in LABELS:
        words = words[2:] if [t.key for t in words[1:2]] in (["with"], ["whose"]) else words[1:]
    return [token.key for token in takewhile(lambda token: token.kind == "name", words)]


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


def _fused_tables(
    tokens: list[Token], pairs: set[tuple[str, str]], vocabulary: Vocabulary
) -> Iterator[Token]:
    """`the ship port` is a port, and `ships whose port` are ships."""
    names = (*vocabulary.nouns, *vocabulary.columns.values())
    for one, other in pairwise(tokens):
        keys = {one.key, other.key}
        is_new = (one.key, other.key) not in pairs and not any(keys <= name for name in names)
        if (
            is_new
            and (one.key, "whose") in pairs
            and {one.key} in vocabulary.nouns
            and {other.key} in vocabulary.nouns
        ):
            yield other


def _has_wide_negation(tokens: list[Token]) -> bool:
    """`do not have flag Peru and port Hull` may deny both."""
    return bool(_WIDE_NEGATION.search(" ".join(token.key for token in tokens)))
