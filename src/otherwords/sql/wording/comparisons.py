"""One comparison, in each of the forms that a sentence may need."""

import re
from dataclasses import dataclass, replace

from otherwords.sql.meaning.expressions import string_term
from otherwords.sql.meaning.statements import Source
from otherwords.sql.meaning.terms import (
    NULL,
    Aggregate,
    Call,
    Case,
    Column,
    Comparison,
    Exists,
    Junction,
    Literal,
    Subquery,
    Term,
    columns_in,
)
from otherwords.sql.result import Hidden
from otherwords.sql.wording import aggregates, idioms, quantities, queries
from otherwords.sql.wording.english import bare, indefinite, is_plural, listed, singular, spaced
from otherwords.sql.wording.names import Noun, entry_for, is_temporal, tally
from otherwords.sql.wording.periods import named_part, period
from otherwords.sql.wording.stage import Predicate, Stage

MAX_LISTED = 40
_TEMPORAL = {">": "after", ">=": "on or after", "<": "before", "<=": "on or before"}
_AGO = {">": "later than {}", ">=": "{} or later", "<": "more than {}", "<=": "at least {}"}
_FLAGS = dict.fromkeys(("1", "t", "y", "true", "yes"), True) | dict.fromkeys(
    ("0", "f", "n", "false", "no"), False
)
_PERIODS = {"=": "in", "!=": "not in", ">": "after", ">=": "in or after", "<": "before", "<=": "in or before"}
_COUNTS = {"=": "exactly", ">": "more than", ">=": "at least", "<": "fewer than", "<=": "at most"}
# The verb in the singular and the plural, and its participle.
_VERBS = {
    "is": ("is", "are", ""),
    "contain": ("contains", "contain", "containing"),
    "start with": ("starts with", "start with", "starting with"),
    "end with": ("ends with", "end with", "ending with"),
    "match": ("matches", "match", "matching"),
}


@dataclass
class _Claim:
    complement: str
    verb: str = "is"
    negated: bool = False
    having: str | None = None
    """A pattern for the form after `with`: `{0}` is the name, and `{1}` the name with an article."""


def predicate(stage: Stage, test: Comparison, owner: Source | None) -> Predicate:
    """`owner` is the source whose noun the predicate follows."""
    subject, claim = _special(stage, test) or (test.left, _claim(stage, test))
    text = (quantities.operand if isinstance(subject, Case | Comparison | Junction) else quantities.say)(
        stage, subject
    )
    if isinstance(subject, Column) and not stage.is_outer(subject.source):
        name = stage.own_name(subject) if subject.source is owner else stage.name(subject, owner)
    else:
        name = (
            bare(text)
            if text.startswith("the ") and (isinstance(subject, Aggregate) or subject in stage.defined)
            else ""
        )
    many = is_plural(name)
    one, several, participle = _VERBS[claim.verb]
    if claim.verb == "is":
        verb = spaced(several if many else one, "not" * claim.negated)
    else:
        verb = f"{'do' if many else 'does'} not {several}" if claim.negated else several if many else one
    found = Predicate(f"{text} {verb} {claim.complement}", complement=claim.complement)
    found.is_open = any(
        isinstance(term, Subquery) and _has_conditions(term) for term in test.right
    ) and not claim.complement.endswith('"')
    if name:
        found.relative = f"whose {name} {verb} {claim.complement}"
        pattern = (
            claim.having
            if claim.having is not None
            else ""
            if claim.negated
            else spaced("{1}", participle, "{2}")
        )
        found.having = pattern.format(name, indefinite(name), claim.complement)
        _add_short_forms(stage, test, subject, name, claim, found)
    return found


def _add_short_forms(
    stage: Stage, test: Comparison, subject: Term, name: str, claim: _Claim, found: Predicate
) -> None:
    things = _things_counted(stage, subject, name)
    is_counted = test.operator in (*_COUNTS, "between") and not test.negated and subject is test.left
    if things and is_counted and all(map(quantities.is_number, test.right)):
        amount = (
            claim.complement
            if test.operator == "between"
            else f"{_COUNTS[test.operator]} {quantities.say(stage, test.right[0])}"
        )
        found.having, found.relative = f"{amount} {things.form(test.right != (Literal(1),))}", ""
    elif not isinstance(subject, Column):
        return
    elif (truth := _truth(test)) is not None and (flag := re.fullmatch(r"(.+ )?(is|has) (.+)", name)):
        _say_flag(found, *flag.groups(""), truth=truth)
    elif (
        claim.verb == "is"
        and subject.source
        and (short := idioms.idiom(stage, test, subject, name, claim.complement))
    ):
        found.idiom = short[1] if stage.voice.pick(f"idiom of {short[0]}", "yes", "no") == "yes" else ""


def _say_flag(found: Predicate, owner: str, verb: str, rest: str, *, truth: bool) -> None:
    """A column such as `is_active` or `has_pets`, of the subject or of another `owner`."""
    text = f"{'not ' * (not truth)}{rest}" if verb == "is" else indefinite(rest) if truth else f"no {rest}"
    found.clause = f"the {owner}{verb} {text}" if owner else f"it {verb} {text}"
    found.relative = f"whose {owner}{verb} {text}" if owner else ""
    found.having, found.state = ("" if owner or verb != kind else text for kind in ("has", "is"))
    found.complement = ""


def _things_counted(stage: Stage, term: Term, name: str) -> Noun | None:
    if isinstance(term, Aggregate):
        return None if term.only else aggregates.counted(stage, term)
    many = (
        tally(name) if isinstance(term, Column) and not entry_for(term, stage.voice.glossary).unit else None
    )
    return Noun(singular(many), many) if many else None


def _has_conditions(term: Subquery) -> bool:
    return any(isinstance(part, Comparison | Exists) for part in term.walk())


def _truth(test: Comparison) -> bool | None:
    if test.operator in ("true", "false") and not test.negated:
        return test.operator == "true"
    value = test.right[0].value if test.operator == "=" and isinstance(test.right[0], Literal) else None
    return _FLAGS.get(str(value).lower())


def _special(stage: Stage, test: Comparison) -> tuple[Term, _Claim] | None:
    """A claim about a function's argument: `year(d) = 2023` is about `d`."""
    left, right, operator = test.left, test.right, test.operator
    if operator == "period":
        is_day = isinstance(left, Call) and left.function == "date"
        return left.arguments[0] if isinstance(left, Call) and is_day else left, _Claim(
            f"in {stage.voice.literal(str(period(right[0], right[1], includes_end=False)))}"
        )
    if not isinstance(left, Call) or len(left.arguments) != 1 or left in stage.defined:
        return None
    inner = left.arguments[0]
    named = [named_part(left.function, term) for term in right]
    if right and all(named):
        marks = [stage.voice.literal(str(name)) for name in named]
        if operator in _PERIODS:
            return inner, _Claim(f"{_PERIODS[operator]} {marks[0]}", having="" if operator == "!=" else None)
        if operator in ("in", "between"):
            span = listed(marks, "or") if operator == "in" else f"{marks[0]} through {marks[1]}"
            return inner, _Claim(f"in {span}", negated=test.negated)
    if left.function in ("lower", "upper") and operator in ("=", "!=", "like", "ilike", "in"):
        return _ignoring_case(stage, test, left.function)
    if left.function == "date" and operator == "=" and isinstance(right[0], Literal):
        return inner, _Claim(f"on {quantities.say(stage, right[0])}")
    if left.function == "date" and operator in _TEMPORAL and isinstance(right[0], Literal):
        return inner, _Claim(f"{_TEMPORAL[operator]} {quantities.say(stage, right[0])}")
    return None


def _ignoring_case(stage: Stage, test: Comparison, function: str) -> tuple[Term, _Claim] | None:
    """`lower(a) = lower(b)`, or `lower(a) = 'x'` where the literal is in that case too."""

    def unwrapped(term: Term) -> Term:
        return unwrapped(term.arguments[0]) if isinstance(term, Call) and term.function == function else term

    def is_folded(term: Term) -> bool:
        text = term.value if isinstance(term, Literal) else None
        return unwrapped(term) is not term or (isinstance(text, str) and getattr(text, function)() == text)

    if not all(map(is_folded, test.right)):
        return None
    plain = Comparison(
        test.operator.replace("ilike", "like"),
        unwrapped(test.left),
        tuple(map(unwrapped, test.right)),
        test.negated,
    )
    claim = _claim(stage, plain)
    return plain.left, replace(claim, complement=f"{claim.complement} (ignoring case)")


def _claim(stage: Stage, test: Comparison) -> _Claim:
    operator, negated = test.operator, test.negated
    if operator == "null":
        return _Claim("missing", negated=negated, having="a known {0}" if negated else "no {0}")
    if operator in ("true", "false"):
        return _Claim(operator, negated=negated, having="")
    if operator == "in":
        return _membership(stage, test)
    if operator in ("like", "ilike"):
        claim = _like(stage, test)
        return replace(claim, complement=claim.complement + " (ignoring case)" * (operator == "ilike"))
    right = test.right[0]
    if isinstance(right, Subquery) and right.quantifier:
        every = "every one" if right.quantifier == "all" else "at least one"
        value = f"{every} of {queries.subquery(stage, right.query, single=False)}"
    else:
        value = (quantities.operand if isinstance(right, Case | Comparison | Junction) else quantities.say)(
            stage, right, test.left
        )
    if isinstance(right, Subquery) and isinstance(test.left, Column):
        value = _without_repetition(stage, test.left, value, operator)
    if operator == "between":
        high = quantities.say(stage, test.right[1], test.left)
        if named := period(right, test.right[1], includes_end=True) if _is_day(test.left) else None:
            return _Claim(f"in {stage.voice.literal(named)}", negated=negated)
        return _Claim(f"between {value} and {high}", negated=negated)
    if operator in ("glob", "regex"):
        return _Claim(
            f"the {'wildcard pattern' if operator == 'glob' else 'regular expression'} {value}",
            "match",
            negated,
        )
    if operator == "same":
        return _Claim(f"the same as {value} (counting NULL as a value)", negated=negated, having="")
    if right == NULL:
        return _Claim(f"compared with NULL by {stage.voice.code(operator)} (which never holds)", having="")
    if operator in ("=", "!=") and isinstance(right, Column | Call) and columns_in(right):
        return _Claim(f"the same as {value}", negated=operator == "!=", having="")
    if operator == "=":
        return _Claim(value, having=_equal_pattern(stage, test))
    if value.endswith(" ago") and operator in _AGO:
        return _Claim(_AGO[operator].format(value), having="")
    if operator == "!=":
        return _Claim(value, negated=True, having="{1} other than {2}")
    return _Claim(
        f"{_inequality(stage, test)} {value}",
        having="{1} of {2}" if operator in (">=", "<=") and not _is_moment(stage, test) else None,
    )


def _without_repetition(stage: Stage, column: Column, value: str, operator: str) -> str:
    """`a population above that of Peru`, not `above the population of Peru`."""
    for name in (stage.name(column, column.source), stage.own_name(column)):
        if value.startswith(f"the {name} of ") and operator != "=":
            return f"{'those' if is_plural(name) else 'that'} {value.removeprefix(f'the {name} ')}"
    return value


def _equal_pattern(stage: Stage, test: Comparison) -> str:
    right = test.right[0]
    if (
        not isinstance(right, Literal)
        or isinstance(right.value, bool)
        or right.value == ""
        or entry_for(test.left, stage.voice.glossary).values
    ):
        return ""
    if isinstance(right.value, str):
        return stage.voice.pick("with a text", "the {0} {2}", "{0} {2}")
    is_amount = not isinstance(test.left, Column) or not re.search(
        r"\b(ID|number|code|year|key)$", stage.name(test.left)
    )
    return "{1} of {2}" if is_amount else "{0} {2}"


def _is_day(term: Term) -> bool:
    """Only for whole days does BETWEEN reach the end of its last day."""
    return (isinstance(term, Column) and term.declared is not None and term.declared.kind == "date") or (
        isinstance(term, Call) and term.function == "date"
    )


def _is_moment(stage: Stage, test: Comparison) -> bool:
    right = test.right[0]
    if isinstance(right, Literal) and re.match(r"\d{4}-\d\d-\d\d", str(right.value)):
        return True
    if quantities.is_number(right) and not re.fullmatch(r"[12]\d{3}", str(getattr(right, "value", ""))):
        return False
    is_relative = any(
        isinstance(part, Call) and part.function in ("now", "currentdate", "currenttimestamp", "start")
        for part in right.walk(subqueries=False)
    )
    left = test.left.argument if isinstance(test.left, Aggregate) else test.left
    return is_temporal(test.left, stage.name(left) if isinstance(left, Column) else "") or (
        is_relative and isinstance(left, Column)
    )


def _inequality(stage: Stage, test: Comparison) -> str:
    operator = test.operator
    if _is_moment(stage, test):
        is_year = re.fullmatch(r"\d{4}", str(getattr(test.right[0], "value", "")))
        return (_PERIODS if is_year else _TEMPORAL)[operator]
    if operator == ">":
        return stage.voice.pick("greater", "greater than", "above", "higher than", "over", "more than")
    if operator == "<":
        return stage.voice.pick("less", "less than", "below", "lower than", "under")
    return _COUNTS[operator]


def _membership(stage: Stage, test: Comparison) -> _Claim:
    first = test.right[0]
    if len(test.right) == 1 and isinstance(first, Subquery):
        if first.query.limit == Literal(1) and not first.query.with_ties and not first.query.percent:
            return _Claim(queries.subquery(stage, first.query, single=True), negated=test.negated, having="")
        return _Claim(
            f"among {queries.subquery(stage, queries.as_set(first.query), single=False)}",
            negated=test.negated,
            having="",
        )
    if len(test.right) > MAX_LISTED:
        examples = listed([quantities.say(stage, term, test.left) for term in test.right[:3]])
        size = stage.voice.count(len(test.right), "literal")
        return _Claim(
            f"one of {size} listed values (starting with {examples})", negated=test.negated, having=""
        )
    values = [quantities.operand(stage, term, test.left) for term in dict.fromkeys(test.right)]
    if test.negated and len(values) > 1:
        text = f"neither {values[0]} nor {values[1]}" if len(values) == 2 else f"none of {listed(values)}"
        return _Claim(text, having="")
    return _Claim(listed(values, "or"), negated=test.negated, having="")


def _like(stage: Stage, test: Comparison) -> _Claim:
    pattern = test.right[0]
    is_text = (
        isinstance(pattern, Literal)
        and isinstance(pattern.value, str)
        and not isinstance(pattern.value, Hidden)
    )
    found = (
        re.fullmatch(r"(%*)([^%_\[\\]+)(%*)", str(getattr(pattern, "value", "")))
        if is_text and len(test.right) == 1
        else None
    )
    inner: Term | None = string_term(found[2]) if found else None
    ends = (bool(found[1]), bool(found[3])) if found else (False, False)
    if isinstance(pattern, Call) and pattern.function == "concat" and len(pattern.arguments) == 3:
        if pattern.arguments[0] == pattern.arguments[2] == Literal("%"):
            inner, ends = pattern.arguments[1], (True, True)
    if inner is not None and any(ends):
        verb = "contain" if all(ends) else "end with" if ends[0] else "start with"
        return _Claim(quantities.quoted(stage, inner), verb, test.negated)
    escape = f" (escaped with {quantities.say(stage, test.right[1])})" if test.right[1:] else ""
    return _Claim(
        f"{'' if found else 'the pattern '}{quantities.quoted(stage, inner or pattern)}{escape}",
        "match",
        test.negated,
    )
