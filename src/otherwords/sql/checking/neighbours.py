"""Words that are in the right part of a strict summary, and say something else beside their neighbours."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, pairwise

from otherwords.sql.checking.cells import as_number
from otherwords.sql.checking.outline import Vocabulary
from otherwords.sql.checking.owners import misowned
from otherwords.sql.checking.slips import slips
from otherwords.sql.checking.tokens import COMPARISONS, Token, leading_noun, name_key
from otherwords.sql.wording.english import is_plural

_SIGN = re.compile("[$€£¥₹₩%]")
_RELATIVES = ("whose", "who", "that", "which")
_OPENS_A_FILTER = (*_RELATIVES, "with", "where", "has", "have", "had", "having")
_BEFORE_A_NOUN = ("some", "distinct", "total", "of")
# Ships to be scrapped are not ships scrapped, and `, among` makes a filter hold for all that comes before.
_NEEDED_PAIRS = {("to", "be"), (",", "among")}


def strays(tokens: list[Token], standards: Sequence[list[Token]], vocabulary: Vocabulary) -> Iterator[Token]:
    pairs = {(one.key, other.key) for standard in standards for one, other in pairwise(standard)}
    yield from misowned(tokens, standards, pairs, vocabulary)
    yield from slips(tokens, standards)
    for find in (_limited_things, _late_filters, _counted_things, _matched_names):
        excused = {token.key for standard in standards for token in find(standard)}
        yield from (token for token in find(tokens) if token.key not in excused)
    yield from _moved_negations(tokens, standards[0], vocabulary)
    yield from _lost_columns(tokens, standards[0], vocabulary)
    yield from _merged_sets(tokens, standards[0], vocabulary)
    said, own = (set(pairwise(token.key for token in each)) for each in (tokens, standards[0]))
    if (own & _NEEDED_PAIRS) - said or _narrows_a_whole(tokens, standards[0]):
        yield from [token for token in tokens if token.kind not in ("idle", "link")][-1:]
    yield from _embellished(tokens, [token for standard in standards for token in standard], pairs)


def _moved_negations(tokens: list[Token], standard: list[Token], vocabulary: Vocabulary) -> Iterator[Token]:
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
        n_after, n_own = (sum(t.kind == "literal" for t in each) for each in (said[i:], own[j:]))
        undenied = ({t.key for t in said[:i]} - {t.key for t in own[:j]}) & vocabulary.tables
        if is_first != was_first or is_of_a_thing or is_dangling or n_after < n_own or undenied:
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


def _matched_names(tokens: list[Token]) -> Iterator[Token]:
    """`ships that contain the name "a"` are not ships whose name contains it."""
    said = [token for token in tokens if token.kind != "idle"]
    for one, other in pairwise(said):
        if one.key in ("contain", "start", "end") and other.kind == "name":
            yield other


def _counted_things(tokens: list[Token]) -> Iterator[Token]:
    """`the number of ships for each builder` counts ships, and `the number of ship builders` does not."""
    for i, token in enumerate(tokens):
        if token.key in ("count", "most", "fewest"):
            rest = dropwhile(lambda t: t.kind == "idle" or t.key in _BEFORE_A_NOUN, tokens[i + 1 :])
            noun = leading_noun(rest)
            yield from [t for t in noun if is_plural(t.text.lower())][:1] or noun[-1:]


def _lost_columns(tokens: list[Token], standard: list[Token], vocabulary: Vocabulary) -> Iterator[Token]:
    """A column that is called `a` is no article, to be dropped."""
    for name in {column.key for column, keys in vocabulary.columns.items() if not keys}:
        said, own = ([token for token in each if token.key == name] for each in (tokens, standard))
        yield from own[len(said) :]


def _merged_sets(tokens: list[Token], standard: list[Token], vocabulary: Vocabulary) -> Iterator[Token]:
    """`ships with crew over 40 and those with crew under 10` are two sets. Without `those` they are one."""

    def is_subject(token: Token) -> bool:
        return token.key == "those" or (token.key in vocabulary.tables and is_plural(token.text.lower()))

    n_said, n_own = (sum(token.key == "those" for token in each) for each in (tokens, standard))
    has_sets = n_said < n_own or any(token.key == name_key("shared") for token in standard)
    if n_said > n_own or (has_sets and sum(map(is_subject, tokens)) < sum(map(is_subject, standard))):
        yield from [token for token in tokens if token.kind == "link" and token.key != "."][-1:]


def _narrows_a_whole(tokens: list[Token], standard: list[Token]) -> bool:
    """After another filter, `above the average crew` needs its `of all ships`."""
    comparison = next((i for i, token in enumerate(standard) if token.key in COMPARISONS), len(standard))
    is_of_a_whole = any(token.key == "all" for token in standard[comparison:])
    is_filtered = any(token.kind == "literal" or token.key in ("each", "and", "or") for token in standard)
    rest = dropwhile(lambda token: token.key not in COMPARISONS, tokens)
    return is_of_a_whole and is_filtered and all(token.key != "all" for token in rest)
