"""Which rows a query reads: a noun, what is required of it, and how other tables are joined to it."""

from dataclasses import dataclass, field

from otherwords.sql.meaning.joins import Link, as_link
from otherwords.sql.meaning.statements import Source
from otherwords.sql.meaning.terms import Aggregate, Term, columns_in
from otherwords.sql.wording import conditions
from otherwords.sql.wording.english import indefinite, listed, n_words, spaced
from otherwords.sql.wording.names import Noun
from otherwords.sql.wording.stage import Predicate, Stage
from otherwords.sql.wording.voice import Section

_LONG_FILTER = 32


@dataclass
class Rows:
    noun: Noun
    modifier: str = ""
    remarks: list[str] = field(default_factory=list)
    is_filtered: bool = False

    def text(self, is_plural: bool = True) -> str:
        return spaced(self.noun.form(is_plural), self.modifier)


def describe(
    stage: Stage, subject: Source | None, *, noun: Noun | None = None, may_defer: bool = True
) -> Rows:
    """Makes `subject` the stage's subject. A long filter becomes a detail of the stage, if `may_defer`."""
    stage.subject = subject
    noun = noun or stage.noun(subject)
    tests, owner = _without_correlation(stage, subject)
    found = _predicates(stage, subject, tests)
    modifier = conditions.attached(stage, found)
    if may_defer and n_words(modifier) > _LONG_FILTER:
        stage.details.append(Section("filter", "; ".join(_filter(stage, tests, subject))))
        noun, modifier = Noun(f"matching {noun.one}", f"matching {noun.many}"), ""
    return Rows(noun, spaced(owner, modifier), _remarks(stage, subject), bool(found or owner))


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


def _home(stage: Stage, test: Term) -> Source | None:
    """The one source of this query that a condition is about."""
    sources = {column.source for column in columns_in(test) if not stage.is_outer(column.source)}
    return sources.pop() if len(sources) == 1 else None


def _predicates(stage: Stage, subject: Source | None, tests: list[Term]) -> list[Predicate]:
    if subject is None or len(stage.nouns) == 1:
        return conditions.predicates(stage, tests, subject)
    joins, paths = stage.joins, stage.joins.paths(subject)
    own: list[Term] = []
    related: dict[Source, list[Term]] = {}
    for test in tests:
        home = _home(stage, test)
        if home in paths and home and home not in joins.optional and not joins.is_single(subject, home):
            related.setdefault(home, []).append(test)
        else:
            own.append(test)
    others = [
        Predicate(
            "", having=spaced(indefinite(stage.noun(source).one), conditions.modifier(stage, tests_, source))
        )
        for source, tests_ in related.items()
    ]
    others += _required(stage, subject)
    return [*conditions.predicates(stage, own, subject, alone=not others), *others]


def _required(stage: Stage, subject: Source) -> list[Predicate]:
    """A join to a table that is otherwise unused still keeps or drops rows, and so is said."""
    select, joins, paths = stage.select, stage.joins, stage.joins.paths(subject)
    used = [*select.outputs, *select.group, *select.having, *select.order, *select.qualify, *joins.conditions]
    named = {subject, *(column.source for node in used for column in columns_in(node))}
    if any(
        isinstance(part, Aggregate) and part.function == "count" and not part.distinct
        for node in used
        for part in node.walk(subqueries=False)
    ):
        named.add(stage.grain)
    is_all = any(
        column.key == "*" and column.source is None for node in select.outputs for column in columns_in(node)
    )
    found = []
    for source, path in paths.items():
        is_leaf = sum(source in (link.child, link.parent) for link in joins.links) == 1
        if source in joins.absent:
            many = stage.noun(source).form(not joins.is_single(subject, source))
            text = spaced("no", many, conditions.modifier(stage, joins.absent[source], source))
        elif (
            is_leaf
            and not is_all
            and source not in named
            and source not in joins.optional
            and not _is_certain(path[-1], source)
        ):
            is_single = joins.is_single(subject, source)
            text = indefinite(stage.noun(source).one) if is_single else stage.noun(source).many
        else:
            continue
        found.append(Predicate(f"the {stage.noun(subject).one} has {text}", having=text))
    for source in joins.absent.keys() - paths.keys():
        text = spaced("no", stage.noun(source).many, conditions.modifier(stage, joins.absent[source], source))
        found.append(Predicate(f"there are {text}", having=text))
    return found


def _is_certain(link: Link, source: Source) -> bool:
    declared = link.child_column.declared
    return (
        link.parent is source
        and link.is_key
        and link.to_one
        and declared is not None
        and not declared.nullable
    )


def _filter(stage: Stage, tests: list[Term], subject: Source | None) -> list[str]:
    required = _required(stage, subject) if subject and len(stage.nouns) > 1 else []
    return [*conditions.clauses(stage, tests), *(found.clause for found in required)]


def _remarks(stage: Stage, subject: Source | None) -> list[str]:
    joins = stage.joins
    if subject is None or len(stage.nouns) == 1:
        return []
    remarks, reached = [], set(joins.paths(subject))
    for source in joins.sources:
        if source not in reached and source not in joins.optional and source not in joins.absent:
            reached |= joins.paths(source).keys()
            is_tied = any(_home(stage, test) is None and _mentions(test, source) for test in joins.conditions)
            remarks.append(f"paired with {'each such' if is_tied else 'every'} {stage.noun(source).one}")
    matches = [_match(stage, link) for link in joins.links if not link.is_key]
    remarks += [f"matching {listed(matches)}"] if matches else []
    return remarks + [_outer(stage, source) for source in joins.sources if source in joins.optional]


def _mentions(test: Term, source: Source) -> bool:
    return any(column.source in (source, None) for column in columns_in(test))


def _match(stage: Stage, link: Link) -> str:
    child, parent = stage.noun(link.child), stage.noun(link.parent)
    names = stage.name(link.child_column, link.child), stage.name(link.parent_column, link.parent)
    if names[0] == names[1]:
        return f"{child.many} to {parent.many} by {names[0]}"
    return f"the {stage.name(link.child_column, link.parent)} to the {stage.name(link.parent_column, link.child)}"


def _outer(stage: Stage, source: Source) -> str:
    earlier = stage.joins.sources[: stage.joins.sources.index(source)]
    partners = [link.other(source) for link in stage.joins.links if source in (link.child, link.parent)]
    other = next((partner for partner in partners if partner in earlier), earlier[0] if earlier else None)
    kept, padded = stage.noun(other), stage.noun(source)
    tests = stage.joins.optional[source]
    sides = {"left": [(kept, padded)], "right": [(padded, kept)], "full": [(kept, padded), (padded, kept)]}[
        source.join
    ]
    text = f"including {listed([f'{side.many} with no {missing.one}' for side, missing in sides])}"
    if tests and source.join == "left" and all(_home(stage, test) is source for test in tests):
        return f"using only {padded.many} {conditions.modifier(stage, tests, source)}, and {text.replace('with no', 'with no such')}"
    if tests:
        return f"matching {padded.many} where {listed(conditions.clauses(stage, tests))}, and {text.replace('with no', 'with no such')}"
    return text
