"""ORDER BY, LIMIT and OFFSET."""

import re
from typing import NamedTuple

from otherwords.sql.meaning.statements import Query, Select
from otherwords.sql.meaning.terms import Aggregate, Call, Column, Literal, Sort, Term
from otherwords.sql.wording import aggregates, conditions, group_keys, outputs, quantities
from otherwords.sql.wording.english import bare, listed, n_words, spaced
from otherwords.sql.wording.names import is_a_size, is_temporal, origin, tally
from otherwords.sql.wording.stage import Stage

# The lowest and the highest.
_SUPERLATIVES = {
    "age": ("youngest", "oldest"),
    "price": ("cheapest", "most expensive"),
    "height": ("shortest", "tallest"),
    "weight": ("lightest", "heaviest"),
    "length": ("shortest", "longest"),
    "population": ("least populous", "most populous"),
}
_PLACES = ("second", "third", "fourth", "fifth")
_LONG_KEY = 16
_ALPHABETICAL = {"name", "title", "surname", "forename", "username", "email", "city", "country"}


class Top(NamedTuple):
    """The words around a noun that say which ones are kept: `the [3 oldest] singers [with ...]`."""

    number: str
    before: str
    after: str
    is_plural: bool
    remarks: list[str]


def _is_random(term: Term) -> bool:
    return isinstance(term, Call) and term.function in ("rand", "uuid")


def _is_alphabetical(term: Term, name: str) -> bool:
    column = origin(term)
    is_text = column is not None and (column.declared is None or column.declared.kind in ("text", "other"))
    # Spider's schemas give the type `text` to many a number.
    declared = term.declared if isinstance(term, Column) else None
    is_surely = (
        declared and declared.kind == "text" and not (declared.type == "text" or is_temporal(term, name))
    )
    return bool(is_surely) or (is_text and name.rpartition(" ")[2] in _ALPHABETICAL)


def _direction(sort: Sort, name: str) -> str:
    if _is_alphabetical(sort.term, name):
        return "Z to A" if sort.descending else "A to Z"
    if is_temporal(sort.term, name):
        return "latest first" if sort.descending else "earliest first"
    if not isinstance(sort.term, Aggregate):
        return "descending" if sort.descending else "ascending"
    return "highest first" if sort.descending else "lowest first"


def _nulls(sort: Sort) -> str:
    is_count = isinstance(sort.term, Aggregate) and sort.term.function == "count"
    return (
        ""
        if sort.nulls_first is None or is_count
        else f"missing values {'first' if sort.nulls_first else 'last'}"
    )


def _name(stage: Stage, term: Term) -> str:
    """What is sorted on, with no article where it can do without."""
    if (
        isinstance(term, Column)
        and term.source is stage.subject
        and not stage.select.group
        and term not in stage.defined
    ):
        return stage.own_name(term)
    if term in stage.tidied:
        return stage.tidied[term]
    text = quantities.operand(stage, term)
    if n_words(text) > _LONG_KEY:
        return f'"{outputs.define(stage, term, quantities.say(stage, term), "sort key")}"'
    return (
        re.sub(r" rounded to \S+ decimal places?$", "", bare(text))
        if term in (o.term for o in stage.select.outputs)
        else bare(text)
    )


def keys(stage: Stage, order: tuple[Sort, ...]) -> str:
    """`age (highest first), then name (A to Z)`."""
    names = [_name(stage, sort.term) for sort in order]
    if len(order) > 2 and len({sort.descending for sort in order}) == 1 and not any(map(_nulls, order)):
        return f"{', then '.join(names)} (all {'descending' if order[0].descending else 'ascending'})"
    ways = [
        ", ".join(filter(None, (_direction(sort, name), _nulls(sort))))
        for name, sort in zip(names, order, strict=True)
    ]
    return ", then ".join(f"{name} ({way})" for name, way in zip(names, ways, strict=True))


def sorted_by(stage: Stage, order: tuple[Sort, ...]) -> str:
    first = order[0]
    if len(order) == 1 and _is_random(first.term):
        return "in random order"
    if len(order) > 1 or _nulls(first) or not isinstance(first.term, Column | Aggregate):
        return f"sorted by {keys(stage, order)}"
    name, direction = _name(stage, first.term), "descending" if first.descending else "ascending"
    is_only_output = [output.term for output in stage.select.outputs] == [first.term]
    if _is_alphabetical(first.term, name):
        return f"in {'reverse ' * first.descending}alphabetical order{f' of {name}' * (not is_only_output)}"
    if is_only_output and not isinstance(first.term, Aggregate):
        return f"in {direction} order"
    name = f"the {name}" if name.startswith("number of") else name
    forms = ["in {1} order of {0}", "sorted by {0} in {1} order", "ordered by {0} in {1} order"]
    is_usual = stage.voice.is_terse and not (first.descending or stage.select.limit or stage.select.offset)
    form = stage.voice.pick("order", *forms, *["ordered by {0}"] * is_usual, cues=[direction])
    return form.format(name, direction)


def remarks(stage: Stage, query: Query) -> list[str]:
    """The order and the cut, said apart from the noun."""
    found = _thinning(stage, query) if isinstance(query, Select) else []
    found += [sorted_by(stage, query.order)] if query.order else []
    if query.offset:
        found.append(f"skipping the first {quantities.say(stage, query.offset)}")
    if query.limit:
        amount = quantities.say(stage, query.limit) + "%" * query.percent
        which = "the next" if query.offset else "the first" if query.order else ""
        rows = "" if query.percent else "row" if query.limit == Literal(1) else "rows"
        if not quantities.is_number(query.limit):
            which, amount, rows = (
                "a number of rows set by",
                amount.replace("the given ", "the parameter ", 1),
                "",
            )
        amount = "" if which and rows == "row" else amount
        found.append(spaced("limited to", which, amount, rows, "and any ties" * query.with_ties))
    return found


def _thinning(stage: Stage, select: Select) -> list[str]:
    found = []
    if select.qualify:
        found.append(f"keeping only rows where {listed(conditions.clauses(stage, select.qualify))}")
    if select.distinct_on:
        names = listed([_name(stage, key) for key in select.distinct_on])
        found.append(f"keeping {'the first' if select.order else 'one'} row for each {names}")
    return found


def is_cut(select: Select) -> bool:
    """Whether rows that pass the filter may still be left out."""
    return bool(select.limit or select.offset or select.qualify or select.distinct_on)


def keeps_some(select: Select) -> bool:
    """Whether an empty result means that no row passed the filter."""
    is_positive = quantities.is_number(select.limit) and select.limit != Literal(0)
    return not (select.offset or select.qualify) and (select.limit is None or is_positive)


def top(stage: Stage, *, is_row: bool) -> Top | None:
    """None if the cut cannot be said as a superlative. `is_row` allows one like `oldest`."""
    query = stage.select
    if not query.offset:
        return _first_few(stage, is_row)
    place = next((word for n, word in enumerate(_PLACES, 1) if query.offset == Literal(n)), None)
    found = _first_few(stage, is_row) if place and query.limit == Literal(1) else None
    if found and found.before.endswith(("est", "expensive", "populous")) and is_row:
        return found._replace(number=stage.voice.literal(str(place)))
    return None


def _first_few(stage: Stage, is_row: bool) -> Top | None:
    query = stage.select
    if (
        not (query.order and quantities.is_number(query.limit))
        or (len(query.order) > 2 and query.limit != Literal(1))
        or query.percent
        or query.limit == Literal(0)
    ):
        return None
    if query.qualify or query.distinct_on:
        return None
    first, *others = query.order
    assert query.limit is not None
    many = query.limit != Literal(1)
    number = quantities.say(stage, query.limit) if many else ""
    extras = [f"with ties broken by {keys(stage, tuple(others))}"] if others else []
    extras += ["including ties"] * query.with_ties + ([f"with {_nulls(first)}"] if _nulls(first) else [])
    if _is_random(first.term):
        return Top(number, "randomly chosen", "", many, extras)
    term = first.term
    is_key = isinstance(term, Column) or is_temporal(term, "")
    if query.group == (term,) and is_key and not (is_row or group_keys.entity(stage)):
        return Top(number, extreme_word(stage, term, first.descending), "", many, extras)
    if (
        is_row
        and isinstance(term, Column)
        and term.source is stage.subject
        and _name(stage, term) in _SUPERLATIVES
    ):
        return Top(number, _SUPERLATIVES[_name(stage, term)][first.descending], "", many, extras)
    return Top(number, "", extreme(stage, term, first.descending, many), many, extras)


def extreme(stage: Stage, term: Term, highest: bool, many: bool = False) -> str:
    """`with the highest age`, `with the fewest concerts`."""
    pick = stage.voice.pick
    rows = aggregates.counted(stage, term) if isinstance(term, Aggregate) and not term.only else None
    name = _name(stage, term)
    with_ = "with" if many else pick("extreme link", "with", "that has", cues=["rows" * bool(rows)])
    if things := rows.many if rows else tally(name) if isinstance(term, Column) else None:
        point = "rows" if rows else "things"
        most = (
            pick(f"most {point}", "most", "largest number of")
            if highest
            else pick(
                f"fewest {point}", "fewest", "smallest number of", *["least number of"] * stage.voice.is_terse
            )
        )
        return f"{with_} the {most} {things}"
    name = f"value of {name}" if name.startswith("(") else name
    if _is_alphabetical(term, name):
        return f"whose {name} is {extreme_word(stage, term, highest)}"
    word = extreme_word(stage, term, highest)
    return f"{with_} the {word} {name.removeprefix(f'{word} ')}"


def extreme_word(stage: Stage, term: Term, highest: bool) -> str:
    name = _name(stage, term)
    if is_temporal(term, name):
        return "latest" if highest else "earliest"
    if _is_alphabetical(term, name):
        return f"alphabetically {'last' if highest else 'first'}"
    if is_a_size(name) and stage.voice.pick("size", "largest", "highest") == "largest":
        return "largest" if highest else "smallest"
    return "highest" if highest else "lowest"
