"""Short ways to say common conditions: `older than 30`, `from France`, `born in 1948`."""

import re
from itertools import permutations

from otherwords.sql.meaning.statements import Source
from otherwords.sql.meaning.terms import Column, Comparison, Literal, Term
from otherwords.sql.wording import outputs, quantities
from otherwords.sql.wording.english import spaced
from otherwords.sql.wording.names import is_person
from otherwords.sql.wording.stage import Stage

_AGES = {
    "=": "aged {}",
    ">": "older than {}",
    "<": "younger than {}",
    ">=": "aged {} or older",
    "<=": "aged {} or younger",
}
_PLACES = {"country", "city", "state", "continent", "region", "county", "district", "location", "building"}
_EVENTS = {
    "year": "",
    "date": "",
    "birth year": "born",
    "birth date": "born",
    "date of birth": "born",
    "hire date": "hired",
    "creation date": "created",
    "creation time": "created",
    "release year": "released",
    "release date": "released",
    "founded": "founded",
    "open year": "opened",
    "opening year": "opened",
}


def idiom(
    stage: Stage, test: Comparison, column: Column, name: str, complement: str
) -> tuple[str, str] | None:
    """The kind of idiom and its text, if there is one. `complement` would follow `is`."""
    operator = test.operator
    if test.negated or operator == "!=" or not test.right:
        return None
    if name == "age" and operator in _AGES and quantities.is_number(test.right[0]) and column is test.left:
        return "age", _AGES[operator].format(quantities.say(stage, test.right[0], column))
    participle = re.fullmatch(r"(?:date|time) (\w+ed)|(\w+ed) (?:date|time)", name)
    event = participle[participle.lastindex or 0] if participle else _EVENTS.get(name)
    if event is not None and (when := _when(test, name, complement)):
        return "time", spaced(event or "from" * (not when.startswith(("in ", "on "))), when)
    is_text = all(
        isinstance(term, Literal) and isinstance(term.value, str) and term.value for term in test.right
    )
    if not (is_text and operator in ("=", "in") and column is test.left):
        return None
    if name in ("name", "title"):
        return name, f"{name}d {complement}"
    if agent := re.fullmatch(r'"(\w+(?:ed|en) (?:by|to))" value', name):
        return "agent", f"{agent[1]} {complement}"
    if is_place(name.removesuffix(" name"), test):
        is_origin = name.startswith("country") and is_person(stage.noun(stage.subject).one)
        return "place", f"{'from' if is_origin else 'in'} {complement}"
    return None


def is_place(kind: str, test: Comparison) -> bool:
    return kind in _PLACES and all(
        re.match(r"[A-Z].", str(getattr(term, "value", ""))) for term in test.right
    )


def _when(test: Comparison, name: str, complement: str) -> str | None:
    if complement.startswith(("in ", "on ", "before ", "after ")):
        return complement
    years = [isinstance(term, Literal) and re.fullmatch(r"[12]\d{3}", str(term.value)) for term in test.right]
    if name.endswith(("year", "founded")) and all(years):
        between = complement if name != "year" else None
        return {"=": f"in {complement}", "in": f"in {complement}", "between": between}.get(test.operator)
    return None


def full_name(stage: Stage, tests: list[Term], owner: Source | None) -> tuple[list[Term], str] | None:
    """The tests of a first and a last name, and `named Ada Byron`."""
    names = {
        stage.name(test.left, owner): test
        for test in tests
        if isinstance(test, Comparison)
        and test.operator == "="
        and isinstance(test.left, Column)
        and owner
        and test.left.source is owner
        and isinstance(test.right[0], Literal)
        and re.fullmatch(r"[A-Z][^\W\d]+", str(test.right[0].value))
    }
    pair = next((pair for pair in permutations(names, 2) if outputs.is_full_name(*pair)), None)
    if pair is None:
        return None
    first, last = (stage.voice.literal(str(getattr(names[name].right[0], "value", ""))) for name in pair)
    return [names[name] for name in pair], f"named {first} {last}"
