"""Conditions joined by AND and OR, as clauses or as modifiers of a noun."""

from collections.abc import Sequence
from dataclasses import replace

from otherwords.sql.meaning.statements import Source
from otherwords.sql.meaning.terms import Comparison, Exists, Junction, Literal, Term
from otherwords.sql.wording import comparisons, relations
from otherwords.sql.wording.english import listed
from otherwords.sql.wording.periods import period
from otherwords.sql.wording.stage import Predicate, Stage


def clause(stage: Stage, condition: Term) -> str:
    """`the age is above 30 and the country is France`"""
    return _said(stage, condition, stage.subject).clause


def clauses(stage: Stage, conditions: Sequence[Term]) -> list[str]:
    return [_said(stage, c, stage.subject, nested=True).clause for c in _merged("and", conditions)]


def modifier(stage: Stage, conditions: Sequence[Term], owner: Source | None) -> str:
    """What follows the noun of `owner`: `whose age is above 30`, `with no concerts`."""
    return attached(stage, predicates(stage, conditions, owner))


def predicates(
    stage: Stage, conditions: Sequence[Term], owner: Source | None, *, alone: bool = True
) -> list[Predicate]:
    merged = _merged("and", conditions)
    return [_said(stage, condition, owner, nested=len(merged) > 1 or not alone) for condition in merged]


def attached(stage: Stage, found: list[Predicate]) -> str:
    """Predicates that all hold, after a noun. An idiom stands first, since it needs no `and`."""
    pick = stage.voice.pick
    idiom = next(
        (p for p in found if p.idiom and pick(f"idiom {p.idiom.split()[0]}", "yes", "no") == "yes"), None
    )
    others = [p for p in found if p is not idiom]
    if others and all(p.having for p in others):
        is_needed = not all(p.relative for p in others)
        if is_needed or pick("condition", "whose", "with") == "with":
            text = f"with {listed([p.having for p in others])}"
            return f"{idiom.idiom} {text}" if idiom else text
    texts = [_relative(p) for p in others]
    if len(others) > 1 and all(text.startswith("where ") for text in texts):
        texts[1:] = [p.clause for p in others[1:]]
    return " ".join(filter(None, (idiom and idiom.idiom, listed(texts))))


def _relative(found: Predicate) -> str:
    return found.relative or (f"with {found.having}" if found.having else f"where {found.clause}")


def _said(stage: Stage, condition: Term, owner: Source | None, *, nested: bool = False) -> Predicate:
    if isinstance(condition, Exists):
        return relations.existence(stage, condition, owner)
    if isinstance(condition, Comparison):
        return relations.membership(stage, condition, owner) or comparisons.predicate(stage, condition, owner)
    assert isinstance(condition, Junction)
    merged = _merged(condition.operator, condition.conditions)
    if len(merged) == 1:
        return _said(stage, merged[0], owner, nested=nested)
    parts = [_said(stage, part, owner, nested=True) for part in merged]
    joiner = f" {condition.operator} "
    text = joiner.join(part.clause for part in parts)
    if nested:
        # Brackets keep the grouping of AND and OR beyond doubt.
        return Predicate(f"({'either ' * (condition.operator == 'or')}{text})")
    if any(isinstance(part, Junction) for part in merged):
        return Predicate(text)
    return Predicate(
        text, joiner.join(map(_relative, parts)) if all(p.relative or p.having for p in parts) else ""
    )


def _merged(operator: str, conditions: Sequence[Term]) -> list[Term]:
    """`a = 1 OR a = 2` becomes a list, and two bounds become a range."""
    merged: list[Term] = []
    first_of: dict[Term, int] = {}
    for condition in conditions:
        if not (
            isinstance(condition, Comparison) and all(isinstance(term, Literal) for term in condition.right)
        ):
            merged.append(condition)
            continue
        earlier = merged[first_of[condition.left]] if condition.left in first_of else None
        both = _combined(operator, earlier, condition) if isinstance(earlier, Comparison) else None
        if both:
            merged[first_of[condition.left]] = both
        else:
            first_of[condition.left] = len(merged)
            merged.append(condition)
    return merged


def _combined(operator: str, one: Comparison, other: Comparison) -> Comparison | None:
    negated = operator == "and"
    if all(
        test.operator == ("!=" if negated else "=") or (test.operator, test.negated) == ("in", negated)
        for test in (one, other)
    ):
        return Comparison("in", one.left, one.right + other.right, negated)
    bounds = {test.operator: test.right[0] for test in (one, other) if test.right}
    if operator == "and" and bounds.keys() == {">=", "<="}:
        return replace(one, operator="between", right=(bounds[">="], bounds["<="]))
    if (
        operator == "and"
        and bounds.keys() == {">=", "<"}
        and period(bounds[">="], bounds["<"], includes_end=False)
    ):
        return replace(one, operator="period", right=(bounds[">="], bounds["<"]))
    return None
