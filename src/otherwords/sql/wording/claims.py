"""What a comparison says of its subject: `above 30`, `in 2023`, `starting with "a"`."""

import re
from dataclasses import dataclass, replace

from otherwords.sql.meaning.expressions import string_term
from otherwords.sql.meaning.terms import (
    NULL,
    Aggregate,
    Arithmetic,
    Call,
    Column,
    Comparison,
    Interval,
    Literal,
    Subquery,
    Term,
    columns_in,
)
from otherwords.sql.wording import cues, quantities, queries
from otherwords.sql.wording.english import is_plural, listed, n_words, possessive
from otherwords.sql.wording.names import entry_for, is_a_size, is_temporal
from otherwords.sql.wording.periods import named_part, near_part, near_period, period
from otherwords.sql.wording.stage import Stage

MAX_LISTED = 40
_TEMPORAL = {">": "after", ">=": "on or after", "<": "before", "<=": "on or before"}
_AGO = {">": "later than {}", ">=": "{} or later", "<": "more than {}", "<=": "at least {}"}
_LENGTHS = {">": "longer than", ">=": "at least", "<": "shorter than", "<=": "at most"}
_PERIODS = {"=": "in", "!=": "in", ">": "after", ">=": "in or after", "<": "before", "<=": "in or before"}
_SPELLED = {
    "=": "equal to",
    "!=": "different from",
    ">": "greater than",
    "<": "less than",
    ">=": "greater than or equal to",
    "<=": "less than or equal to",
}
_STRICT = {  # The last is only for sizes.
    ">": ("greater than", "above", "higher than", "over", "larger than"),
    "<": ("less than", "below", "lower than", "under", "smaller than"),
}
COUNTS = {"=": "exactly", ">": "more than", ">=": "at least", "<": "fewer than", "<=": "at most"}


@dataclass
class Claim:
    complement: str
    verb: str = "is"
    negated: bool = False
    having: str | None = None
    """A pattern for the form after `with`: `{0}` is the name, and `{1}` the name with an article."""


def claim_of(stage: Stage, test: Comparison) -> tuple[Term, Claim]:
    """The subject of a comparison, and what is said of it."""
    return _special(stage, test) or (test.left, _claim(stage, test))


def _special(stage: Stage, test: Comparison) -> tuple[Term, Claim] | None:
    """A claim about a function's argument: `year(d) = 2023` is about `d`."""
    left, right, operator = test.left, test.right, test.operator
    is_unary = isinstance(left, Call) and len(left.arguments) == 1 and left not in stage.defined
    function, inner = (
        (left.function, left.arguments[0]) if isinstance(left, Call) and is_unary else ("", left)
    )
    if operator == "period" or (operator == "between" and _is_day(left)):
        named = period(right[0], right[1], includes_end=operator == "between")
        if named:
            text = f"{'on' if '-' in named else 'in'} {stage.voice.literal(named)}"
            return inner if function == "date" else left, Claim(text, negated=test.negated)
    if operator == "period" and (near := near_period(*right)):
        return inner if function == "date" else left, _in_period(near)
    if operator == "=" and (near := near_part(function, right[0])):
        return inner, _in_period(near)
    parts = [named_part(function, term) for term in right]
    if right and all(parts) and operator in (*_PERIODS, "in", "between"):
        marks = [stage.voice.literal(str(name)) for name in parts]
        span = " through ".join(marks) if operator == "between" else listed(marks, "or")
        return inner, Claim(
            f"{_PERIODS.get(operator, 'in')} {span}", negated=test.negated or operator == "!="
        )
    if function in ("lower", "upper") and operator in ("=", "!=", "like", "ilike", "in"):
        return _ignoring_case(stage, test, function)
    if function == "date" and operator == "between":
        first, last = (quantities.side(stage, term) for term in right)
        return inner, Claim(f"on a day from {first} to {last}", negated=test.negated)
    if function == "date" and operator in ("=", *_TEMPORAL) and isinstance(right[0], Literal):
        return inner, Claim(f"{_TEMPORAL.get(operator, 'on')} {quantities.say(stage, right[0])}")
    return None


def _in_period(near: str) -> Claim:
    return Claim(near, having=None if near.startswith("in ") else "")


def _ignoring_case(stage: Stage, test: Comparison, function: str) -> tuple[Term, Claim] | None:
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


def _claim(stage: Stage, test: Comparison) -> Claim:
    operator, negated = test.operator, test.negated
    if operator == "null":
        return Claim("missing", negated=negated, having="a known {0}" if negated else "no {0}")
    if operator in ("true", "false"):
        return Claim(operator, negated=negated, having="")
    if operator == "in":
        return _membership(stage, test)
    if operator in ("like", "ilike"):
        claim = _like(stage, test)
        return replace(claim, complement=claim.complement + " (ignoring case)" * (operator == "ilike"))
    value = _value(stage, test)
    if operator == "between":
        return Claim(
            f"between {value} and {quantities.side(stage, test.right[1], test.left)}", negated=negated
        )
    if operator in ("glob", "regex"):
        kind = "wildcard pattern" if operator == "glob" else "regular expression"
        return Claim(f"the {kind} {value}", "match", negated)
    if operator == "same":
        return Claim(f"the same as {value} (counting NULL as a value)", negated=negated, having="")
    return _compared(stage, test, value)


def _value(stage: Stage, test: Comparison) -> str:
    right = test.right[0]
    if isinstance(right, Subquery) and right.quantifier:
        every = "every one" if right.quantifier == "all" else "one or more"
        return f"{every} of {queries.subquery(stage, right.query, single=False)}"
    value = quantities.side(stage, right, test.left)
    if isinstance(right, Subquery) and isinstance(test.left, Column) and test.operator != "=":
        # `a population above that of Peru`, not `above the population of Peru`.
        name = stage.own_name(test.left)
        if value.startswith(f"the {name} of "):
            return f"{'those' if is_plural(name) else 'that'} {value.removeprefix(f'the {name} ')}"
    return value


def _compared(stage: Stage, test: Comparison, value: str) -> Claim:
    operator, right = test.operator, test.right[0]
    if right == NULL:
        return Claim(f"compared with NULL by {stage.voice.code(operator)} (which never holds)", having="")
    if isinstance(right, Column) and right.source and value == quantities.say(stage, test.left):
        value = f"the {possessive(stage.noun(right.source).one)} {stage.name(right, right.source)}"
    if operator in ("=", "!=") and isinstance(right, Column | Call) and columns_in(right):
        return Claim(f"the same as {value}", negated=operator == "!=", having="")
    if isinstance(right, Subquery) and right.quantifier:
        return Claim(f"{_SPELLED[operator]} {value}", having="")
    if operator == "=":
        return Claim(value, having=_equal_pattern(stage, test))
    if operator == "!=":
        return Claim(value, negated=True, having="{1} other than {2}")
    if (
        value.endswith(" ago")
        and isinstance(right, Arithmetic)
        and not columns_in(right)
        and n_words(value) == 3
    ):
        return Claim(_AGO[operator].format(value), having="")
    match right:
        case Interval():
            return Claim(f"{_LENGTHS[operator]} {value}", having="")
        case Arithmetic(sign, (Column(), Interval())) if (sign == "+") == operator.startswith(">"):
            return Claim(f"{COUNTS['>=' if '=' in operator else '>']} {value}")
    if _is_moment(stage, test):
        is_year = re.fullmatch(r"\d{4}", str(getattr(right, "value", "")))
        return Claim(f"{(_PERIODS if is_year else _TEMPORAL)[operator]} {value}")
    if operator in _STRICT:
        is_size = isinstance(test.left, Column) and is_a_size(stage.name(test.left))
        kinds = ["size" * is_size, "number" if quantities.is_number(right) else "other"]
        words = _STRICT[operator][: None if is_size else -1]
        return Claim(
            f"{stage.voice.pick('greater' if operator == '>' else 'less', *words, cues=kinds)} {value}"
        )
    return Claim(f"{COUNTS[operator]} {value}", having="{1} of {2}")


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
        name = stage.name(test.left) if isinstance(test.left, Column) else ""
        return stage.voice.pick("with a text", "{0} {2}", "the {0} {2}", cues=cues.of_name(name))
    is_amount = not isinstance(test.left, Column) or not re.search(
        r"\b(ID|number|code|year|key)$", stage.name(test.left)
    )
    return "{1} of {2}" if is_amount and not stage.voice.tersely("bare amount") else "{0} {2}"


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


def _membership(stage: Stage, test: Comparison) -> Claim:
    first = test.right[0]
    if len(test.right) == 1 and isinstance(first, Subquery):
        if first.query.limit == Literal(1) and not first.query.with_ties and not first.query.percent:
            return Claim(queries.subquery(stage, first.query, single=True), negated=test.negated, having="")
        return Claim(
            f"among {queries.subquery(stage, queries.as_set(first.query), single=False)}",
            negated=test.negated,
            having="",
        )
    if len(test.right) > MAX_LISTED:
        examples = listed([quantities.say(stage, term, test.left) for term in test.right[:3]])
        size = stage.voice.count(len(test.right), "literal")
        return Claim(
            f"one of {size} listed values (starting with {examples})", negated=test.negated, having=""
        )
    values = [quantities.operand(stage, term, test.left) for term in dict.fromkeys(test.right)]
    if test.negated and len(values) > 1:
        text = f"neither {values[0]} nor {values[1]}" if len(values) == 2 else f"none of {listed(values)}"
        return Claim(text, having="")
    return Claim(listed(values, "or"), negated=test.negated, having="")


def _like(stage: Stage, test: Comparison) -> Claim:
    match test.right:
        case (Literal(str(text)),) if found := re.fullmatch(r"(%*)([^%_\[\\]+)(%*)", text):
            inner, is_open_before, is_open_after = string_term(found[2]), bool(found[1]), bool(found[3])
        case (Call("concat", (Literal("%"), inner, Literal("%"))),):
            is_open_before = is_open_after = True
        case _:
            escape = f" (escaped with {quantities.say(stage, test.right[1])})" if test.right[1:] else ""
            return Claim(
                f"the pattern {quantities.quoted(stage, test.right[0])}{escape}", "match", test.negated
            )
    verb = (("match", "start with"), ("end with", "contain"))[is_open_before][is_open_after]
    return Claim(quantities.quoted(stage, inner), verb, test.negated)
