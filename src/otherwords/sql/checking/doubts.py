"""What `check` could neither confirm nor refute."""

from collections.abc import Iterable, Iterator

from otherwords.sql.checking.evidence import Evidence
from otherwords.sql.checking.extremes import superlatives
from otherwords.sql.checking.filters import is_said_by_opposite, maybe_reworded
from otherwords.sql.checking.subjects import unknown_qualifiers, unknown_subjects
from otherwords.sql.checking.summary import Summary
from otherwords.sql.checking.vocabulary import pattern
from otherwords.sql.meaning.terms import Column, Exists, Literal, Term, Unknown
from otherwords.sql.notes.proofs import label

_OPINION = pattern(
    r"""because due_to thanks_to driven_by caused? suggest\w* indicat\w+ likely probably expect\w* should
    recommend\w* forecast\w* significant\w* strong(?:ly)? weak(?:ly)? impressive healthy
    majority half double\w*"""
)
_LOOSE = pattern(
    r"(?:better|worse|faster|slower)_than \w+_than_(?:its|their) (?:over|under)_(?:budget|target)"
)


def unjudged(summary: Summary, evidence: Evidence) -> Iterator[str]:
    if evidence.result is None:
        yield "the numbers, dates and names, since no result was given."
    elif evidence.n_rows and not any(m.cells or m.support & {"count", "derived"} for m in summary.mentions):
        yield "the result, since the summary states none of its values."
    for sql in dict.fromkeys(unknown.sql for unknown in evidence.of_type(Unknown)):
        yield f"this part of the query: {sql}"
    yield from _conditions(summary, evidence)
    yield from _words(summary, evidence)


def _listed(items: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(items))


def _is_plain(term: Term, left: Term) -> bool:
    """A literal, or the other side of a join."""
    return isinstance(term, Literal) or (
        isinstance(term, Column) and (term.source is None or term.source is not getattr(left, "source", None))
    )


def _conditions(summary: Summary, evidence: Evidence) -> Iterator[str]:
    computed = [
        label(condition.left)
        for condition in evidence.filters
        if not all(_is_plain(term, condition.left) for term in condition.comparison.right)
    ]
    if subjects := _listed([*computed, *("EXISTS" for _ in evidence.of_type(Exists))]):
        yield f"whether the condition on {subjects}, which is worked out, is stated in full."
    if subjects := _listed(label(condition.left) for condition in maybe_reworded(summary, evidence)):
        yield f"whether the summary's own words mean the query's condition on {subjects}."


def _words(summary: Summary, evidence: Evidence) -> Iterator[str]:
    is_explained = any(is_said_by_opposite(summary, condition, evidence) for condition in evidence.filters)
    undirected = [word.match[0] for word in superlatives(summary, evidence) if word.is_undirected]
    doubts = {
        "whether the query counts these": unknown_subjects(summary, evidence),
        "words that the query has no match for": []
        if is_explained
        else unknown_qualifiers(summary, evidence),
        "which end a superlative means": undirected,
        "comparisons that are not with a value": [match[0] for match in _LOOSE.finditer(summary.prose)],
        "causes, forecasts and loose amounts": [match[0] for match in _OPINION.finditer(summary.prose)],
    }
    for doubt, words in doubts.items():
        if words:
            yield f"{doubt}." if evidence.inputs.mask else f"{doubt}: {_listed(words)}."
