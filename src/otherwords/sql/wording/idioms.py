"""Short ways to say common conditions: `older than 30`, `from France`, `born in 1948`."""

import re
from itertools import permutations

from otherwords.sql.meaning.scope import definition
from otherwords.sql.meaning.statements import Source
from otherwords.sql.meaning.terms import Column, Comparison, Literal, Term, Window, columns_in
from otherwords.sql.wording import outputs, quantities
from otherwords.sql.wording.english import spaced
from otherwords.sql.wording.names import is_person
from otherwords.sql.wording.stage import Predicate, Stage

_AGES = {
    "=": "aged {}",
    ">": "older than {}",
    "<": "younger than {}",
    ">=": "aged {} or older",
    "<=": "aged {} or younger",
}
_PLACES = {"country", "city", "state", "continent", "region", "county", "district", "location", "building"}
_AFFILIATIONS = {
    **{
        kind: f"in the {{}} {kind}"
        for kind in ("department", "league", "industry", "genre", "category", "semester")
    },
    **dict.fromkeys(("artist", "author"), "by {}"),
    "writer": "written by {}",
    "director": "directed by {}",
    "publisher": "published by {}",
    "manufacturer": "made by {}",
    "hometown": "from {}",
}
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
    if any(map(columns_in, test.right)):  # What follows an idiom would seem to be said of that column.
        return None
    if event and complement.startswith("between "):
        return "time", f"{event} {complement}"
    if event is not None and (when := _when(test, name, complement)):
        return "time", spaced(event or "dated" * (not when.startswith(("in ", "on "))), when)
    is_text = all(
        isinstance(term, Literal) and isinstance(term.value, str) and term.value for term in test.right
    )
    if not (is_text and operator in ("=", "in") and column is test.left):
        return None
    if name == "name" or (name == "title" and not is_person(stage.noun(column.source).one)):
        return name, f"{name}d {complement}"
    if name == stage.noun(column.source).one and operator == "=" and is_proper(test):
        return "name", f"named {complement}"
    if agent := re.fullmatch(r'"(\w+(?:ed|en) (?:by|to))" value', name):
        return "agent", f"{agent[1]} {complement}"
    if found := affiliation(name.removesuffix(" name"), test, complement):
        return found
    if is_place(name.removesuffix(" name"), test):
        is_origin = name.startswith("country") and is_person(stage.noun(stage.subject).one)
        return "place", f"{'from' if is_origin else 'in'} {complement}"
    return None


def affiliation(kind: str, test: Comparison, name: str) -> tuple[str, str] | None:
    """`in the Sales department`, `by Ada Byron`."""
    if test.operator != "=" or kind not in _AFFILIATIONS or not is_proper(test):
        return None
    is_echo = kind in str(getattr(test.right[0], "value", "")).lower()
    return None if is_echo else ("affiliation", _AFFILIATIONS[kind].format(name))


def is_place(kind: str, test: Comparison) -> bool:
    return kind in _PLACES and is_proper(test)


def is_proper(test: Comparison) -> bool:
    return all(re.match(r"[A-Z].", str(getattr(term, "value", ""))) for term in test.right)


def _when(test: Comparison, name: str, complement: str) -> str | None:
    if complement.startswith(("in ", "on ", "before ", "after ")):
        return complement
    years = [isinstance(term, Literal) and re.fullmatch(r"[12]\d{3}", str(term.value)) for term in test.right]
    if name.endswith(("year", "founded")) and all(years):
        between = complement if name != "year" else None
        return {"=": f"in {complement}", "in": f"in {complement}", "between": between}.get(test.operator)
    return None


def ranking(stage: Stage, test: Comparison, owner: Source | None) -> Predicate | None:
    """`first by price (descending) within each category`, for a filter on a step's row number or rank."""
    window = definition(test.left) if isinstance(test.left, Column) and test.left.source is owner else None
    if not (isinstance(window, Window) and window.order and window in stage.voice.rankings):
        return None
    function, is_one = getattr(window.function, "function", ""), test.right == (Literal(1),)
    if function not in ("rownumber", "rank") or not (
        test.operator == "<=" or (test.operator == "=" and is_one)
    ):
        return None
    place = (
        stage.voice.literal("first") if is_one else f"among the first {quantities.say(stage, test.right[0])}"
    )
    state = spaced(place, "(with any ties)" * (function == "rank"), stage.voice.rankings[window])
    return Predicate(f"the {stage.noun(owner).one} is {state}", state=state)


def full_name(stage: Stage, tests: list[Term], owner: Source | None) -> tuple[list[Term], Predicate] | None:
    """The tests of a first and a last name, and `named Ada Byron` or `with the author Ada Byron`."""
    names = {
        (test.left.source, stage.name(test.left, test.left.source)): test
        for test in tests
        if isinstance(test, Comparison)
        and test.operator == "="
        and isinstance(test.left, Column)
        and owner
        and test.left.source in stage.nouns
        and isinstance(test.right[0], Literal)
        and re.fullmatch(r"[A-Z][^\W\d]+", str(test.right[0].value))
    }
    for (source, first), (other, last) in permutations(names, 2):
        if source is other and outputs.is_full_name(first, last):
            pair = [names[source, first], names[source, last]]
            name = " ".join(stage.voice.literal(str(getattr(test.right[0], "value", ""))) for test in pair)
            noun = stage.noun(source).one
            clause, named = f"the {noun} is named {name}", f"named {name}"
            if source is owner:
                return [*pair], Predicate(clause, idiom=named, state=named, proper_name=name)
            return [*pair], Predicate(clause, f"whose {noun} is {named}", f"{noun} {name}")
    return None
