"""Looks words up in `lexicon.txt`."""

from functools import cache
from pathlib import Path

from otherwords.sql.checking.vocabulary import stem


@cache
def _section(name: str) -> list[list[set[str]]]:
    """For each line, the stems on either side of its bar."""
    text = Path(__file__).with_suffix(".txt").read_text("utf-8").partition(f"[{name}]")[2].partition("\n[")[0]
    lines = [line for line in text.replace("_", "").splitlines() if line and not line.startswith("#")]
    return [[set(map(stem, side.split())) for side in line.split("|")] for line in lines]


@cache
def _synonyms(section: str) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for [words] in _section(section):
        for word in words:
            found.setdefault(word, set()).update(words)
    return found


def other_names(value: str) -> set[str]:
    """The stems that name a folded value, its own among them. Empty if it is not listed.

    >>> "german" in other_names("de"), other_names("zork")
    (True, set())
    """
    return _synonyms("values").get(stem(value), set())


def like_things(stems: set[str]) -> set[str]:
    return set().union(*(_synonyms("things").get(word, ()) for word in stems))


def opposites(stems: set[str]) -> set[str]:
    return set().union(*(others for states, others in _section("opposites") if states & stems))
