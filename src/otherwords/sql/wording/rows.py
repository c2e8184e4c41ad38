"""Which rows a query reads: a noun, what is required of it, and how other tables are joined to it."""

import re
from dataclasses import dataclass, field
from itertools import accumulate

from otherwords.sql.meaning.joins import as_link, is_row_key
from otherwords.sql.meaning.statements import Output, Source
from otherwords.sql.meaning.terms import (
    Column,
    Comparison,
    Literal,
    Parameter,
    Term,
    aggregates_in,
    columns_in,
)
from otherwords.sql.wording import conditions, cues, join_remarks, ordering, quantities
from otherwords.sql.wording.english import enumerated, indefinite, n_words, plural, spaced
from otherwords.sql.wording.names import Noun, tally
from otherwords.sql.wording.stage import Predicate, Stage
from otherwords.sql.wording.voice import Section

_LONG_FILTER = 32


@dataclass
class Rows:
    noun: Noun
    modifiers: Noun
    """What follows the noun, in the singular and the plural."""
    remarks: list[str] = field(default_factory=list)
    is_filtered: bool = False
    is_whole: bool = False
    """Whether they are all the rows of a table."""
    proper_name: str = ""
    """The name that is all that is required of them."""

    def text(self, many: bool = True) -> str:
        return spaced(self.noun.form(many), self.modifiers.form(many))

    def scope(self, said: str) -> str:
        """Names the rows, unless they are all the rows of a table that `said` already names."""
        if self.is_filtered:
            return f"among {'the ' * (not self.modifiers.many)}{self.text()}"
        return (
            ""
            if any(f" {name} " in f" {said} ".replace(",", "") for name in self.noun)
            else f"among {'all' if self.is_whole else 'the'} {self.noun.many}"
        )


def describe(
    stage: Stage, subject: Source | None, *, noun: Noun | None = None, may_defer: bool = True
) -> Rows:
    """Makes `subject` the stage's subject. A long filter becomes a detail of the stage, if `may_defer`."""
    stage.subject = subject
    noun = noun or stage.head(subject)
    tests, owner = _without_correlation(stage, subject)
    required = _required(stage, subject) if subject and len(stage.nouns) > 1 else []
    own, related = _by_source(stage, subject, tests)
    found = conditions.predicates(stage, own, subject, alone=not (related or required)) + required
    found += [_has_related(stage, noun, source, about) for source, about in related.items()]
    found = conditions.unmistakable(found) if stage.outer else found
    one, many = (conditions.attached(stage, found, number, noun.one) for number in (False, True))
    if may_defer and n_words(many) > _LONG_FILTER:
        stage.details.append(Section("filter", enumerated([predicate.clause for predicate in found])))
        noun, one, many = (
            Noun(*(re.sub(r"^(different |distinct |unique |)", r"\1matching ", form) for form in noun)),
            "",
            "",
        )
    return Rows(
        noun,
        Noun(spaced(owner, one), spaced(owner, many)),
        join_remarks.remarks(stage, subject),
        bool(found or owner),
        not (found or owner or stage.select.unknown) and len(stage.nouns) == 1,
        found[0].proper_name if len(found) == 1 and not owner else "",
    )


def _has_related(stage: Stage, owner: Noun, source: Source, tests: list[Term]) -> Predicate:
    """`a loan with type Business`, or `loan type Business`."""
    one = stage.noun(source).one
    match tests:
        case [Comparison("=", Column() as column, (Literal(str() | int() as value) as literal,))] if (
            column.source is source and value != "" and not isinstance(value, bool)
        ):
            name, last = stage.own_name(column), one.removesuffix(" record").rpartition(" ")[2]
            last = one if stage.role_link(source) else last
            is_plain = '"' not in one + name and not name.startswith(("is ", "has ")) and not tally(name)
            if name == last or (is_plain and stage.voice.tersely("related column", cues.of_name(name))):
                is_telling = name == last or (" " in name and " " in one)
                which = (
                    name
                    if is_telling
                    else last
                    if name in ("name", "title")
                    else name
                    if last in name.split()
                    else f"{last} {name}"
                )
                text = f"{which} {quantities.say(stage, literal, column)}"
                return Predicate(f"the {owner.one} has {text}", having=text)
    return _has(owner, indefinite(one), conditions.modifier(stage, tests, source, many=False))


def article(stage: Stage, found: Rows) -> str:
    if ordering.is_cut(stage.select):
        return "the"
    if not found.is_whole:
        return stage.voice.pick("some rows", "the", "", "all", "all the") if found.is_filtered else "the"
    return stage.voice.pick("every row", "the", "all", "all the")


def goes_without_saying(stage: Stage, found: Rows, column: Term) -> bool:
    """Whether `5 different directors` can only be of these rows: all of the one table that has directors."""
    if not (found.is_whole and isinstance(column, Column) and column.declared and stage.voice.is_terse):
        return False
    name, schema = stage.own_name(column), stage.voice.schema
    is_elsewhere = schema.table(name) or schema.table(plural(name)) or name.endswith(("ID", "name"))
    is_unique = sum(table.column(column.name) is not None for table in schema.tables) == 1
    return is_unique and not is_elsewhere and stage.voice.tersely("table unsaid", cues.of_name(name))


def is_one_row(stage: Stage) -> bool:
    """Whether the filter fixes the key of the only table."""
    for test in stage.joins.conditions if len(stage.nouns) == 1 else ():
        match test:
            case Comparison("=", Column() as column, (Literal() | Parameter(),)) if is_row_key(column):
                return True
    return False


def _has(owner: Noun, what: str, modifier: str = "") -> Predicate:
    text = spaced(what, modifier)
    return Predicate(f"the {owner.one} has {text}", having=text, complement=modifier, is_open=bool(modifier))


def _without_correlation(stage: Stage, subject: Source | None) -> tuple[list[Term], str]:
    """A key that ties the subject to a row of the outer query is said as `of that customer`."""
    for test in stage.joins.conditions if stage.outer else ():
        link = as_link(test, stage.voice.schema)
        if link and link.is_key and link.to_one and subject in (link.child, link.parent):
            assert subject is not None
            if stage.is_outer(other := link.other(subject)) and not (
                link.role and stage.is_role_needed(link)
            ):
                return [
                    c for c in stage.joins.conditions if c is not test
                ], f"of that {stage.noun(other).one}"
    return stage.joins.conditions, ""


def _by_source(
    stage: Stage, subject: Source | None, tests: list[Term]
) -> tuple[list[Term], dict[Source, list[Term]]]:
    """The conditions on the subject or what it has one of, and those on each thing it has many of."""
    if subject is None or len(stage.nouns) == 1:
        return tests, {}
    joins, paths = stage.joins, stage.joins.paths(subject)
    own: list[Term] = []
    by_branch: dict[Source, list[Term]] = {}
    for test in tests:
        home = stage.home(test)
        passed = accumulate(
            paths.get(home, ()) if home else (), lambda at, link: link.other(at), initial=subject
        )
        branch = next((source for source in passed if not joins.is_single(subject, source)), None)
        (own if branch is None or home in joins.optional else by_branch.setdefault(branch, [])).append(test)
    # Conditions on several sources of one branch must hold of the same row, so they stay together.
    related = {}
    for branch, about in by_branch.items():
        homes = {stage.home(test) for test in about}
        home = (homes.pop() if len(homes) == 1 else None) or branch
        # One table between the two can go unsaid, but not a longer way round.
        related[paths[home][-1].other(home) if len(paths[home]) > len(paths[branch]) + 1 else home] = about
    return own, related


def _required(stage: Stage, subject: Source) -> list[Predicate]:
    """A join to a table that is otherwise unused still keeps or drops rows, and so is said."""
    joins, paths, named = stage.joins, stage.joins.paths(subject), {subject, *_named(stage)}
    found = []
    for source in joins.sources:
        noun, many = stage.noun(source), not joins.is_single(subject, source)
        if source in joins.absent:
            modifier = conditions.modifier(stage, joins.absent[source], source, many=many)
            found.append(_has(stage.noun(subject), f"no {noun.form(many)}", modifier))
        elif source in paths and source not in named and source not in joins.optional:
            link = paths[source][-1]
            is_leaf = sum(source in (other.child, other.parent) for other in joins.links) == 1
            is_detail = link.parent is source and link.to_one and link.child in named
            # A row's parent goes without saying, unless it may be missing and that is what is asked.
            is_needed = link.child is subject and getattr(link.child_column.declared, "nullable", True)
            is_certain = not is_needed or bool(
                joins.conditions and not any(map(aggregates_in, stage.select.outputs))
            )
            if is_leaf and link.is_key and not (is_detail and is_certain):
                found.append(_has(stage.noun(subject), noun.many if many else indefinite(noun.one)))
    return found


def _named(stage: Stage) -> set[Source | None]:
    """The sources that the rest of the description will mention."""
    select = stage.select
    if any(output.term == Column(None, "*", "*") for output in select.outputs):
        return set(select.sources)
    foreign = {link.child_column: link.parent_column for link in stage.joins.links if link.to_one}
    keys = [foreign.get(key, key) if isinstance(key, Column) else key for key in select.group]
    used = [
        *select.outputs,
        *keys,
        *select.having,
        *select.order,
        *select.qualify,
        *stage.joins.conditions,
    ]
    # `count(customers.id)` is said as a number of rows, which does not mention customers.
    unsaid = [
        t
        for node in used
        for t in aggregates_in(node)
        if t.function == "count" and not (t.distinct or t.only)
    ]
    named = {
        column.source
        for node in used
        if (node.term if isinstance(node, Output) else node) not in unsaid
        for column in columns_in(node)
    }
    counts_rows = any(
        term.function == "count" and not term.distinct for node in used for term in aggregates_in(node)
    )
    return named | ({stage.grain} if stage.grain else set(select.sources)) if counts_rows else named
