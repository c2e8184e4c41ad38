"""Any query as a phrase. What would make the phrase too long becomes a named step."""

import re
from dataclasses import replace

from otherwords.sql.meaning.scope import first_select
from otherwords.sql.meaning.statements import Combination, Generated, Output, Query, Select, Step, Values
from otherwords.sql.meaning.terms import Aggregate, Unknown, aggregates_in
from otherwords.sql.wording import groups, listings, ordering, quantities, totals
from otherwords.sql.wording.english import bare, is_plural, listed, n_words, spaced
from otherwords.sql.wording.names import is_telling, words
from otherwords.sql.wording.stage import Phrase, Stage
from otherwords.sql.wording.voice import Section, Voice

_LONG_SENTENCE = 42
_LONG_SUBQUERY = 28
_LONG_ASIDE = 10
_MAX_ROWS_LISTED = 10
_NOUN = re.compile(r".+?(?= (with|whose|that|who|in|from|named) )")


def phrase(
    voice: Voice,
    query: Query,
    outer: Stage | None = None,
    *,
    single: bool | None = None,
    is_step: bool = False,
) -> Phrase:
    if not is_step and (counted := _count_of_rows(voice, query, outer)):
        return counted
    say_steps(voice, query.steps, outer)
    stage = Stage(voice, query if isinstance(query, Select) else Select(), outer)
    if isinstance(query, Combination):
        found = _combination(stage, query, bool(single), is_step)
    elif isinstance(query, Values):
        found = Phrase(value_rows(stage, query), len(query.cells) > 1)
    elif isinstance(query, Generated):
        found = Phrase(quantities.say(stage, query.term), False)
    elif stage.select.group:
        found = groups.Grouped(stage, single=single, is_step=is_step).phrase()
    elif any(aggregates_in(node) for node in (*stage.select.outputs, *stage.select.having)) or any(
        isinstance(output.term, Unknown) and output.term.aggregates for output in stage.select.outputs
    ):
        found = totals.totals(stage, is_step=is_step)
    else:
        found = listings.listing(stage, single=single, is_step=is_step)
    if stage.select.into:
        found.remarks.append(f"saved into {voice.code(stage.select.into)}")
    found.details = stage.details
    if n_words(found.text, found.scope, *found.remarks) > _LONG_SENTENCE:
        _shorten(found)
    return found


def _shorten(found: Phrase) -> None:
    """Moves the long parts of a phrase into steps."""
    if n_words(found.scope) > _LONG_ASIDE + 4:
        found.details.insert(0, Section("filter", f"only {found.scope.removeprefix('among ')}"))
        found.scope, found.none, found.counted = "among the matching rows", "", None
    if n_words(*found.remarks) <= _LONG_ASIDE:
        return
    kinds: dict[str, list[str]] = {}
    for remark in found.remarks:
        is_join = (
            remark.startswith(("matching", "matched", "including", "pairing", "using only"))
            and remark != "including ties"
        )
        is_order = remark.startswith(("sorted", "ordered", "in ", "with ties", "limited", "skipping"))
        kinds.setdefault("joins" if is_join else "order" if is_order else "result", []).append(remark)
    found.details += [Section(name, "; ".join(remarks)) for name, remarks in kinds.items()]
    found.remarks = []


def as_set(query: Query) -> Query:
    """The query without a DISTINCT that changes nothing, for a place where repeats do not count."""
    is_idle = isinstance(query, Select) and query.distinct and not (query.limit or query.offset)
    return replace(query, distinct=False) if isinstance(query, Select) and is_idle else query


def add_section(voice: Voice, name: str, text: str, details: list[Section] | None = None) -> str:
    voice.sections.append(Section(name, text, tuple(details or ())))
    return name


def subquery(stage: Stage, query: Query, *, single: bool) -> str:
    found = phrase(stage.voice, query, stage, single=single)
    if not found.details and n_words(text := found.inline()) <= _LONG_SUBQUERY:
        return text
    name = add_section(
        stage.voice, stage.voice.new_name("lookup", numbered=True), found.full(), found.details
    )
    return f'the {"value" if single else "values"} of "{name}"'


def say_steps(voice: Voice, steps: tuple[Step, ...], outer: Stage | None) -> None:
    for step in steps:
        if step in voice.step_names or step.query is None:
            continue
        has_name = len(step.name) > 4 or is_telling(step.name)
        name = voice.new_name(words(step.name) if has_name else "step", numbered=not has_name)
        voice.step_names[step], query = name, _renamed(step.query, step.columns)
        if step.recursive and isinstance(query, Combination):
            found = _recursion(voice, query, outer)
        else:
            found = phrase(voice, query, outer, single=False, is_step=True)
        if step.columns and first_select(query) is None:
            found.remarks.append("as " + listed([f'"{words(column)}"' for column in step.columns]))
        add_section(voice, name, found.full(), found.details)


def _recursion(voice: Voice, query: Combination, outer: Stage | None) -> Phrase:
    start, *rest = (phrase(voice, branch, outer, single=False, is_step=True) for branch in query.branches)
    text = f"start with {start.full()}; then keep adding {listed([part.full() for part in rest])}"
    remarks = ["until there are no more", *["without repeats"] * query.distinct]
    remarks += ordering.remarks(Stage(voice, first_select(query) or Select(), outer), query)
    return Phrase(
        text, True, remarks=remarks, details=[detail for part in (start, *rest) for detail in part.details]
    )


def _renamed(query: Query, columns: tuple[str, ...]) -> Query:
    """The query with a step's column list as its aliases."""
    if isinstance(query, Combination) and columns:
        return replace(query, branches=tuple(_renamed(branch, columns) for branch in query.branches))
    if isinstance(query, Select) and len(columns) == len(query.outputs):
        return replace(
            query, outputs=tuple(Output(o.term, name) for o, name in zip(query.outputs, columns, strict=True))
        )
    return query


def _count_of_rows(voice: Voice, query: Query, outer: Stage | None) -> Phrase | None:
    """`SELECT count(*) FROM (...)` needs no step."""
    match query:
        case Select(
            outputs=(Output(Aggregate("count", None, only=None)),),
            sources=(source,),
            steps=(step,),
            where=(),
            group=(),
            having=(),
            limit=None,
            offset=None,
            into=None,
        ) if source.step is step and step.query and not step.recursive:
            counted = step.query
        case _:
            return None
    inner = phrase(voice, counted, outer, single=False)
    found = Phrase(
        f"the number of rows in the list of {inner.text}",
        False,
        inner.scope,
        inner.remarks,
        inner.details,
        labels=["count"],
    )
    is_plain = isinstance(counted, Select) and not (counted.distinct or ordering.is_cut(counted))
    if isinstance(counted, Select) and is_plain and inner.none and (counted.having or not counted.group):
        found.text, found.scope = f"the number of {inner.none}", ""
    return found


def value_rows(stage: Stage, query: Values) -> str:
    width, n_rows = query.width, len(query.cells) // query.width
    cells = [quantities.say(stage, cell) for cell in query.cells[: _MAX_ROWS_LISTED * width]]
    rows = (
        cells if width == 1 else [f"({', '.join(cells[i : i + width])})" for i in range(0, len(cells), width)]
    )
    more = [f"{stage.voice.count(n_rows - len(rows), 'literal')} more"] if n_rows > len(rows) else []
    return f"the {'value' if width == 1 else 'row'}{'s' * (n_rows > 1)} {listed(rows + more)}"


def _combination(stage: Stage, query: Combination, single: bool, is_step: bool) -> Phrase:
    voice = stage.voice
    branches = [as_set(branch) if query.distinct else branch for branch in query.branches]
    parts = [phrase(voice, branch, stage.outer, single=False, is_step=is_step) for branch in branches]
    found = Phrase("", True, labels=parts[0].labels, is_in_order=False, is_list=True)
    is_simple = n_words(*(part.inline() for part in parts)) <= _LONG_SENTENCE + 10 and not any(
        part.details or isinstance(branch, Combination) for part, branch in zip(parts, branches, strict=True)
    )
    if is_simple and all(
        p.asked and p.asked == parts[0].asked and p.owners and not (p.remarks or p.scope) for p in parts
    ):
        if single and len(found.labels) == 1:
            found.is_plural, found.is_list = is_plural(found.labels[0]), False
        asked = parts[0].asked if found.is_list else found.labels[0]
        found.text = _of_same_columns(query.operator, asked, [part.owners for part in parts])
        found.partial = f"some {bare(found.text)}"
    elif is_simple:
        found.text = _of_any(query.operator, [part.inline() for part in parts])
    else:
        names = [
            add_section(voice, voice.new_name("part", numbered=True), part.full(), part.details)
            for part in parts
        ]
        found.text = _of_steps(query.operator, [f'"{name}"' for name in names])
    if query.distinct == (query.operator == "union"):
        found.remarks.append("without repeats" if query.distinct else "keeping repeats")
    if first := first_select(query):
        ordered = Stage(voice, first, stage.outer)
        ordered.defined = {output.term: words(output.alias) for output in first.outputs if output.alias}
        found.remarks += ordering.remarks(ordered, query)
        stage.details += ordered.details
    return found


def _of_steps(operator: str, names: list[str]) -> str:
    if operator == "except":
        return f"the rows of {names[0]} that are not in {listed(names[1:], 'or')}"
    parts = listed(names) if len(names) <= 4 else f"all the parts from {names[0]} to {names[-1]}"
    return f"the rows of {parts} together" if operator == "union" else f"the rows common to {parts}"


def _of_same_columns(operator: str, asked: str, owners: list[str]) -> str:
    if operator == "except":
        return f"the {asked} of {owners[0]}, except those {listed([f'of {o}' for o in owners[1:]], 'or')}"
    nouns = {match and match[0] for match in map(_NOUN.match, owners)}
    if len(nouns) == 1 and (noun := nouns.pop()):
        owners = [owners[0], *(f"those{owner.removeprefix(noun)}" for owner in owners[1:])]
    link = "shared by" if operator == "intersect" else "of"
    again = "" if owners[-1].startswith("those ") else link.rpartition(" ")[2]
    return f"the {asked} {link} {listed([owners[0], *(spaced(again, owner) for owner in owners[1:])])}"


def _of_any(operator: str, texts: list[str]) -> str:
    if operator == "intersect":
        return f"the values found {'both ' * (len(texts) == 2)}{listed([f'among {text}' for text in texts])}"
    return (", together with " if operator == "union" else ", except for ").join(texts)
