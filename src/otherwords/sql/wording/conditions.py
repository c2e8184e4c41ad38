"""Conditions joined by AND and OR, as clauses or as modifiers of a noun."""

from collections.abc import Sequence
from dataclasses import replace

from otherwords.sql.meaning.statements import Source
from otherwords.sql.meaning.terms import (
    Arithmetic,
    Call,
    Comparison,
    Exists,
    Junction,
    Literal,
    Parameter,
    Term,
    columns_in,
)
from otherwords.sql.wording import comparisons, cues, idioms, relations
from otherwords.sql.wording.english import listed, spaced
from otherwords.sql.wording.names import is_person
from otherwords.sql.wording.periods import near_period, period
from otherwords.sql.wording.stage import Predicate, Stage

_FORMS = ("other than", "containing", "starting with", "between", "at least", "a known")


def clause(stage: Stage, condition: Term) -> str:
    """`the age is above 30 and the country is France`"""
    return _said(stage, condition, stage.subject).clause


def clauses(stage: Stage, conditions: Sequence[Term]) -> list[str]:
    merged = _merged("and", conditions)
    return [_said(stage, test, stage.subject, nested=len(merged) > 1).clause for test in merged]


def modifier(stage: Stage, conditions: Sequence[Term], owner: Source | None, *, many: bool = True) -> str:
    """What follows the noun of `owner`: `whose age is above 30`, `with no concerts`."""
    return attached(stage, unmistakable(predicates(stage, conditions, owner)), many)


def unmistakable(found: list[Predicate]) -> list[Predicate]:
    """Inside another phrase, only `whose` shows that a second condition is on the same noun."""
    return [replace(p, having="") if p.relative and len(found) > 1 else p for p in found]


def predicates(
    stage: Stage, conditions: Sequence[Term], owner: Source | None, *, alone: bool = True
) -> list[Predicate]:
    merged = _merged("and", conditions)
    nested, found = len(merged) > 1 or not alone, []
    if len(merged) > 1 and (named := idioms.full_name(stage, merged, owner)):
        merged = [test for test in merged if test not in named[0]]
        found.append(named[1])
    with stage.about(owner):
        said = [_said(stage, condition, owner, nested=nested) for condition in merged]
    for predicate in said:
        shared = _with_shared_start([found[-1], predicate], "and") if found else None
        found[len(found) - bool(shared) :] = [shared or predicate]
    return found


def attached(stage: Stage, found: list[Predicate], many: bool, noun: str = "") -> str:
    """Predicates that all hold, after a noun. An idiom stands first, since it needs no `and`."""
    idiom = next((p for p in found if p.idiom), None)
    others = sorted((p for p in found if p is not idiom), key=lambda p: p.is_open)
    others[:-1] = [_closed(p) if p.is_open else p for p in others[:-1]]
    return spaced(idiom.idiom if idiom else "", _joined(stage, others, many, noun) if others else "")


def _joined(stage: Stage, found: list[Predicate], many: bool, noun: str) -> str:
    pick, havings = stage.voice.pick, [p.having for p in found]
    if all(havings) and all(p.relative for p in found):
        kind = (
            "conditions"
            if len(found) > 1
            else "measure"
            if havings[0].startswith(("a ", "an "))
            else "condition"
        )
        link = pick(
            kind,
            "with",
            "whose",
            "that have",
            cues=[cues.length("condition", havings[0]), *(form for form in _FORMS if form in havings[0])],
        )
        if link != "whose":
            verb = f"{'who' if is_person(noun) else 'that'} {'have' if many else 'has'}"
            return f"{'with' if link == 'with' else verb} {listed(havings)}"
    elif all(havings) and not any(p.relative for p in found):
        kind = "absence" if havings[0].startswith("no ") else "relation"
        if len(found) > 1 or pick(kind, "with", "that have", cues=["person" * is_person(noun)]) == "with":
            return f"with {listed(havings, 'and with')}"
    elif all(havings) and not any(p.is_open for p in found[:-1]) and stage.voice.prefers("one with"):
        return f"with {listed(havings)}"
    texts = [_relative(p, many, "who" if is_person(noun) else "that") for p in found]
    if all(text.startswith("where ") for text in texts) or any(text.startswith("where (") for text in texts):
        return f"where {listed([p.clause for p in found])}"
    return listed(texts)


def _closed(found: Predicate) -> Predicate:
    """Brackets show where a predicate's own conditions end."""
    end = found.complement
    if not end:
        return found
    texts = (found.clause, found.relative, found.having, found.state)
    clause, relative, having, state = (
        f"{text.removesuffix(end)}({end})" if text.endswith(end) else text for text in texts
    )
    return Predicate(clause, relative, having, state=state)


def _relative(found: Predicate, many: bool, pronoun: str) -> str:
    if found.state:
        return f"{pronoun} {'are' if many else 'is'} {found.state}"
    if found.having and not found.relative:
        return f"{pronoun} {'have' if many else 'has'} {found.having}"
    return found.relative or f"where {found.clause}"


def _said(stage: Stage, condition: Term, owner: Source | None, *, nested: bool = False) -> Predicate:
    if isinstance(condition, Exists):
        return relations.existence(stage, condition, owner)
    if isinstance(condition, Comparison):
        found = relations.membership(stage, condition, owner) or idioms.ranking(stage, condition, owner)
        return found or comparisons.predicate(stage, condition, owner)
    assert isinstance(condition, Junction)
    merged, joiner = _merged(condition.operator, condition.conditions), f" {condition.operator} "
    if len(merged) == 1:
        return _said(stage, merged[0], owner, nested=nested)
    parts = [_said(stage, part, owner, nested=True) for part in merged]
    parts[:-1] = [_closed(part) if part.is_open else part for part in parts[:-1]]
    is_open = parts[-1].is_open
    if joiner == " or " and (shared := _with_shared_start(parts, "or")):
        return shared
    text = joiner.join(part.clause for part in parts)
    if nested:  # Brackets keep the grouping of AND and OR beyond doubt.
        return Predicate(f"({'either ' * (joiner == ' or ')}{text})")
    if all(part.relative for part in parts):
        return Predicate(text, joiner.join(part.relative for part in parts), is_open=is_open)
    if all(part.having and not part.relative for part in parts):
        return Predicate(text, having=f"{joiner}with ".join(part.having for part in parts), is_open=is_open)
    return Predicate(text, is_open=is_open)


def _with_shared_start(parts: list[Predicate], conjunction: str) -> Predicate | None:
    """`the city contains "a" or "b"`. A negation is left alone, since `not a or b` reads as `neither`."""
    if any(not p.complement or p.is_open or p.idiom or " not " in p.clause for p in parts):
        return None
    if any(word in p.complement.replace("on or ", "") for p in parts for word in (" and ", " or ")):
        return None
    forms = [(p.clause, p.relative, p.having) for p in parts]
    starts = [
        [text.removesuffix(p.complement) for text in texts] for p, texts in zip(parts, forms, strict=True)
    ]
    ends = listed([part.complement for part in parts], conjunction).replace(
        f", {conjunction} ", f" {conjunction} "
    )
    clause, relative, having = (
        column[0] + ends if len(set(column)) == 1 and column[0].endswith(" ") else ""
        for column in zip(*starts, strict=True)
    )
    return Predicate(clause, relative, having) if clause and (relative or not parts[0].having) else None


def _merged(operator: str, conditions: Sequence[Term]) -> list[Term]:
    """`a = 1 OR a = 2` becomes a list, and two bounds become a range."""
    merged: list[Term] = []
    first_of: dict[Term, int] = {}
    for condition in conditions:
        if not (isinstance(condition, Comparison) and all(_is_constant(term) for term in condition.right)):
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
        and (period(bounds[">="], bounds["<"], includes_end=False) or near_period(bounds[">="], bounds["<"]))
    ):
        return replace(one, operator="period", right=(bounds[">="], bounds["<"]))
    return None


def _is_constant(term: Term) -> bool:
    if isinstance(term, Arithmetic):
        return _is_constant(term.operands[0])
    return isinstance(term, Literal | Parameter) or (isinstance(term, Call) and not columns_in(term))
