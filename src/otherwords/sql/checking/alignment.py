"""Following a summary's words through the parts of the grammar's wording."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from otherwords.sql.checking.cells import as_number
from otherwords.sql.checking.outline import ID, LABELS, PLACES, Part
from otherwords.sql.checking.tokens import COMPARISONS, LISTING, Token, joined

_MAX_READINGS = 50
_IDENTIFYING = LABELS | {ID}
# Links that say which way round things are, with those that they may take the place of.
_DIRECTED = {"from": {"from", "in", "of", "among"}, "to": {"to"}, "by": {"by"}}


class _Reading(NamedTuple):
    place: int  # of the part that the summary has reached
    said: frozenset[str] = frozenset()  # in that part
    early: frozenset[str] = frozenset()  # for a later part


def first_misplaced(tokens: Sequence[Token], parts: Sequence[Part]) -> Token | None:
    """The word at which `tokens` stop saying the parts in order; the last one if they end too soon."""
    readings, link, last = {_Reading(0)}, "", None
    for i, token in enumerate(tokens if parts else ()):
        if token.kind == "link":
            link = joined(link, token.key)
        elif token.kind != "idle":
            is_modifier = any(t.kind in ("name", "operation") or t.key == "'s" for t in tokens[i + 1 : i + 2])
            following = {new for old in readings for new in _after(old, token, link, is_modifier, parts)}
            if not following:
                return token
            readings = set(
                sorted(following, key=lambda r: (-r.place, -len(r.said), sorted(r.said)))[:_MAX_READINGS]
            )
            link, last = "", token
    is_finished = not parts or any(_reachable(reading, parts)[-1].place == len(parts) for reading in readings)
    return None if is_finished else last


def _reachable(reading: _Reading, parts: Sequence[Part]) -> list[_Reading]:
    """The reading, and those that go on from it past parts that need nothing more."""
    found = [reading]
    while reading.place < len(parts) and parts[reading.place].needed.keys() <= reading.said | reading.early:
        used = parts[reading.place].needed.keys() - reading.said
        found.append(reading := _Reading(reading.place + 1, early=reading.early - used))
    return found


def _after(
    reading: _Reading, token: Token, link: str, is_modifier: bool, parts: Sequence[Part]
) -> Iterator[_Reading]:
    if token.is_result:
        part = parts[reading.place]
        is_waiting = reading.said and any(key[0] == "=" for key in part.needed.keys() - reading.said)
        yield from [] if is_waiting else [reading]
    for index, said, early in _reachable(reading, parts) if token.kind != "result" else ():
        if index == len(parts) or not _may_link(link, parts[reading.place], parts[index], token):
            continue
        if token.key in COMPARISONS and not token.is_suffix and any(key[0] == "=" for key in said):
            continue  # 5 is more than the crew
        if token.key in parts[index].allowed and (token.kind == "name" or token.key not in said):
            yield _Reading(index, said | {token.key}, early)
        if token.key in parts[index].early and (is_modifier or (token.kind == "literal" and not said)):
            yield _Reading(index, said, early | {token.key})


def _may_link(link: str, old: Part, new: Part, token: Token) -> bool:
    """`names and pets` is not `names of pets`, and `to Lyon` is not `from Lyon`."""
    if link == "from" and new.has_value and new.needed.keys() & PLACES:
        return True
    if link == "from" and new.link != "from" and as_number(token.text) is not None:
        return False  # from 2020 is not in 2020
    if link in _DIRECTED:
        return new.link in _DIRECTED[link] or (
            link == "by" and bool({"ascending", "descending"} & old.allowed)
        )
    if old is new:
        if token.kind == "literal" and link not in ("", "of", *LISTING):
            return False  # contact with Ines is not the contact Ines
        return link not in LISTING or old.has_value
    if new.link in _DIRECTED and new.has_value:
        return False  # built for Ines is not built by her
    if not link and new.link in ("with", "whose") and new.has_value and token.kind == "name":
        return token.key in _IDENTIFYING or old.link == "with"  # the ship owner Ines is not a ship
    if token.kind == "literal" and new.link == "of" and old.needed and not link:
        return False  # the port Tern is not the port of Tern
    if new.link in LISTING:
        return link != "of"
    return link != "and" or old.has_value or not new.link
