"""The joins that do not go without saying: outer or cross ones, those by a role, and those by no key."""

from otherwords.sql.meaning.joins import Link, is_one_total
from otherwords.sql.meaning.statements import Source
from otherwords.sql.meaning.terms import (
    Term,
    columns_in,
)
from otherwords.sql.wording import conditions
from otherwords.sql.wording.english import listed, spaced
from otherwords.sql.wording.stage import Stage


def remarks(stage: Stage, subject: Source | None) -> list[str]:
    joins = stage.joins
    if subject is None or len(stage.nouns) == 1:
        return []
    partners, reached = [], set(joins.paths(subject))
    for source in joins.sources:
        if source not in reached and source not in joins.optional and source not in joins.absent:
            reached |= joins.paths(source).keys()
            if is_one_total(source):
                continue
            is_tied = any(stage.home(test) is None and _mentions(test, source) for test in joins.conditions)
            partners.append(f"every {'such ' * is_tied}{stage.noun(source).one}")
    found = [f"pairing each {stage.noun(subject).one} with {listed(partners)}"] if partners else []
    found += _matches(stage, subject, [link for link in joins.links if not link.is_key])
    if ways := [
        f"the {stage.noun(s).one}" for s in joins.sources if s is not subject and _is_a_way(stage, s)
    ]:
        found.append(f"by way of {listed(ways)}")
    outer = [_outer(stage, source) for source in joins.sources if source in joins.optional]
    if len(outer) > 1 and all(remark.startswith("including ") for remark in outer):
        outer = [f"including {listed([remark.removeprefix('including ') for remark in outer])}"]
    return found + outer


def _is_a_way(stage: Stage, source: Source) -> bool:
    """Whether a source with a role only leads to another, so that nothing else would name the role."""
    if stage.role_link(source) is None:
        return False
    links = [link for link in stage.joins.links if source in (link.child, link.parent)]
    keys = [column for link in links for column in (link.child_column, link.parent_column)]
    is_used = any(column.source is source and column not in keys for column in stage.columns)
    is_used |= any(key in stage.select.group for key in keys) or not all(link.is_key for link in links)
    return len(links) > 1 and not is_used


def _mentions(test: Term, source: Source) -> bool:
    return any(column.source in (source, None) for column in columns_in(test))


def _matches(stage: Stage, subject: Source, links: list[Link]) -> list[str]:
    if len(links) == 1 and subject in (links[0].child, links[0].parent):
        (link,) = links
        if (name := stage.name(link.child_column, link.child)) == stage.name(link.parent_column, link.parent):
            return [f"matched to {stage.noun(link.other(subject)).many} by {name}"]
    return [f"matching {listed([_match(stage, link) for link in links])}"] if links else []


def _match(stage: Stage, link: Link) -> str:
    child, parent = link.child_column, link.parent_column
    if (name := stage.name(child, link.child)) == stage.name(parent, link.parent):
        return f"{stage.noun(link.child).many} to {stage.noun(link.parent).many} by {name}"
    return f"the {stage.name(child, link.parent)} to the {stage.name(parent, link.child)}"


def _outer(stage: Stage, source: Source) -> str:
    joins, tests = stage.joins, stage.joins.optional[source]
    earlier = joins.sources[: joins.sources.index(source)] or joins.sources
    partners = [link.other(source) for link in joins.links if source in (link.child, link.parent)]
    other = next((partner for partner in partners if partner in earlier), earlier[0])
    sides = [(other, source)] * (source.join != "right") + [(source, other)] * (source.join != "left")
    unmatched = [
        spaced(
            stage.noun(kept).many,
            "with no",
            "such" * bool(tests),
            stage.noun(missing).form(not joins.is_single(kept, missing)),
        )
        for kept, missing in sides
    ]
    text, rows = f"including {listed(unmatched)}", stage.noun(source).many
    if tests and source.join == "left" and all(stage.home(test) is source for test in tests):
        return f"using only {rows} {conditions.modifier(stage, tests, source)}, and {text}"
    return f"matching {rows} where {listed(conditions.clauses(stage, tests))}, and {text}" if tests else text
