"""Noun phrases for terms: columns, literals, arithmetic, functions and CASE."""

import re
from decimal import Decimal

from otherwords.sql.glossary import ColumnEntry
from otherwords.sql.meaning import dates
from otherwords.sql.meaning.terms import (
    NULL,
    Aggregate,
    Arithmetic,
    Call,
    Case,
    Column,
    Comparison,
    Interval,
    Junction,
    Literal,
    Parameter,
    Subquery,
    Term,
    Unknown,
    Window,
)
from otherwords.sql.wording import aggregates, conditions, outputs, queries
from otherwords.sql.wording.english import bare, listed, n_words, spaced
from otherwords.sql.wording.names import column_name, entry_for, is_label, origin, words
from otherwords.sql.wording.stage import Stage
from otherwords.sql.wording.values import is_plain, write

HUNDRED = Literal(100)
_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}
# Unquoted, these would read as part of the sentence.
_GRAMMAR_WORDS = {
    "unknown",
    "known",
    "empty",
    "blank",
    "other",
    "some",
    "each",
    "both",
    "same",
    "that",
    "with",
}
_FULL_NAME = re.compile(r"the (\w+ ){0,2}full name")
_DATE_OR_NUMBER = re.compile(
    r"\d{4}-\d\d(-\d\d)?([ T]\d\d:\d\d[\d:.]*)?|-?[1-9]\d*(\.\d+)?|\d\d:\d\d(:\d\d)?"
)


def say(stage: Stage, term: Term, like: Term | None = None) -> str:
    """`like` is the term that a literal is compared with, which gives it a unit or a label."""
    if stage.defined and term in stage.defined:
        return f"the {stage.defined[term]}"
    match term:
        case Column():
            return stage.reference(term)
        case Literal():
            return literal(stage, term, like)
        case Parameter(name, is_variable=True):
            return f'the variable "{words(name)}"'
        case Parameter(name):
            if name.isdigit():
                return f"parameter {stage.voice.code(f'${name}')}"
            return f"the given {words(name)}" if name else "a given value"
        case Aggregate():
            return aggregates.aggregate(stage, term)
        case Window():
            return aggregates.window(stage, term)
        case Call():
            return glossed(stage, term.gloss, term.arguments)
        case Arithmetic():
            return _arithmetic(stage, term)
        case Interval(amount, unit):
            return f"{operand(stage, amount)} {unit}{'s' * (amount != Literal(1))}"
        case Case():
            return _case(stage, term)
        case Subquery():
            return queries.subquery(stage, term.query, single=True)
        case Unknown(sql):
            return f"the unexplained expression {stage.voice.code(sql)}"
    return f"whether {conditions.clause(stage, term)}"


def literal(stage: Stage, term: Literal, like: Term | None = None) -> str:
    voice, value = stage.voice, term.value
    if value is None:
        return "NULL"
    if value == "":
        return "empty text"
    column = origin(like) if like else None
    quote = isinstance(value, str) and not _DATE_OR_NUMBER.fullmatch(value)
    if quote and like and isinstance(value, str) and is_plain(value):
        if _is_proper_name(value):
            quote = False
        elif value.isidentifier() and len(value) > 3 and value not in _GRAMMAR_WORDS and column:
            quote = n_words(column_name(column, voice.glossary)) > 3 or not voice.tersely("bare word")
    names_something = like is None or (column is not None and is_label(column_name(column, voice.glossary)))
    written = write(value, entry_for(like, voice.glossary), exact=True, is_label=names_something, quote=quote)
    return voice.mark(written, "literal")


def quoted(stage: Stage, term: Term) -> str:
    """A piece of text, quoted even if it looks like a number."""
    if isinstance(term, Literal) and isinstance(term.value, str):
        return stage.voice.mark(write(term.value, ColumnEntry(), exact=True, quote=True), "literal")
    return operand(stage, term)


def _is_proper_name(text: str) -> bool:
    """Capitals at both ends show where it starts and stops."""
    first, last = text[0], text.rpartition(" ")[2][0]
    return (first.isupper() or (first.isdigit() and " " in text)) and (last.isupper() or last.isdigit())


def operand(stage: Stage, term: Term, like: Term | None = None) -> str:
    """A term inside another, in brackets if its end would be unclear."""
    text = say(stage, term, like)
    match term:
        case Call(function, arguments):
            is_open = (
                (function == "concat" and not _FULL_NAME.fullmatch(text))
                or function.endswith(" between")
                or (term.gloss.startswith("{0} rounded") and isinstance(arguments[0], Arithmetic))
            )
        case Aggregate():
            is_open = term.only is not None
        case Arithmetic() | Subquery():
            is_open = not (text.endswith((" ago", '"')) and n_words(text) < 6)
        case _:
            is_open = isinstance(term, Case | Window | Comparison | Junction)
    return f"({text})" if is_open and term not in stage.defined else text


def side(stage: Stage, term: Term, like: Term | None = None) -> str:
    """One side of a comparison, which needs brackets only if it has an `is` of its own."""
    return (operand if isinstance(term, Case | Comparison | Junction) else say)(stage, term, like)


class _Argument:
    """Fills a field of a gloss."""

    def __init__(self, stage: Stage, term: Term, is_first: bool):
        self.stage, self.term, self.is_first = stage, term, is_first

    def __format__(self, form: str) -> str:
        if form == "clause":
            return conditions.clause(self.stage, self.term)
        # What follows a leading argument applies to all of it, so it needs no brackets.
        text = say(self.stage, self.term) if self.is_first else operand(self.stage, self.term)
        if form != "bare":
            return text
        is_simple = text.startswith("the ") and isinstance(self.term, Column | Aggregate | Call)
        return bare(text) if is_simple else f"value of {text}"


def glossed(stage: Stage, gloss: str, terms: tuple[Term, ...]) -> str:
    if not any(field in gloss for field in ("{all}", "{rest}", "{others}")):
        is_leading = gloss.startswith("{0} rounded") and not isinstance(terms[0], Case)
        if is_leading and isinstance(terms[0], Arithmetic):
            gloss = gloss.replace("{0} ", "{0}, ", 1)
        if terms[1:2] == (Literal(1),):
            gloss = re.sub(r"(\{1\} (?:decimal place|row|character))s", r"\1", gloss)
        if terms[1:2] == (Literal(1),):
            gloss = gloss.replace("{1} character of", "character of")
        return gloss.format(*(_Argument(stage, term, is_leading and i == 0) for i, term in enumerate(terms)))
    texts = [operand(stage, term) for term in terms]
    if gloss.startswith("{all} run together"):
        return _joined_text(terms, texts)
    return gloss.format(
        *texts, all=listed(texts), rest=listed(texts[1:]), others=", or else ".join(texts[1:])
    )


def _joined_text(terms: tuple[Term, ...], texts: list[str]) -> str:
    first, last = bare(texts[0]), bare(texts[-1])
    if terms[1:-1] == (Literal(" "),) and outputs.is_full_name(first, last.replace("surname", "last name")):
        return spaced("the", *first.removesuffix(" name").split()[:-1], "full name")
    if len(terms) > 2 and len(terms) % 2 and set(terms[1::2]) == {Literal(" ")}:
        return f"{listed(texts[::2])} joined by a space"
    return " followed by ".join(
        "a space" if term == Literal(" ") else text for term, text in zip(terms, texts, strict=True)
    )


def as_percentage(term: Term) -> tuple[Term, Term] | None:
    """The part and the whole, however `part * 100 / whole` is arranged."""
    if not isinstance(term, Arithmetic) or len(term.operands) != 2:
        return None
    first, second = term.operands
    if term.operator == "*" and HUNDRED in term.operands:
        ratio = second if first == HUNDRED else first
        if isinstance(ratio, Arithmetic) and ratio.operator == "/" and len(ratio.operands) == 2:
            return ratio.operands[0], ratio.operands[1]
    if term.operator == "/" and isinstance(first, Arithmetic) and first.operator == "*":
        factors = [factor for factor in first.operands if factor != HUNDRED]
        if len(factors) == 1 == len(first.operands) - 1:
            return factors[0], second
    return None


def share_in_percent(term: Term) -> Aggregate | None:
    """The share in `100 * avg(CASE WHEN ... THEN 1 ELSE 0 END)`."""
    if not (isinstance(term, Arithmetic) and term.operator == "*" and len(term.operands) == 2):
        return None
    shares = (part for part in term.operands if isinstance(part, Aggregate) and part.function == "share")
    return next(shares, None) if HUNDRED in term.operands else None


def _arithmetic(stage: Stage, term: Arithmetic) -> str:
    first, second, *rest = term.operands
    if found := share_in_percent(term):
        return aggregates.aggregate(stage, found).replace("the share", "the percentage", 1)
    if ratio := as_percentage(term):
        part, whole = ratio
        if isinstance(part, Arithmetic) and part.operator == "-" and part.operands[1:] == (whole,):
            return f"the percentage change from {operand(stage, whole)} to {operand(stage, part.operands[0])}"
        share = aggregates.share(stage, part, whole, "percentage")
        return share or f"{operand(stage, part)} as a percentage of {operand(stage, whole)}"
    if term.operator == "/" and not rest:
        if isinstance(first, Arithmetic) and first.operator == "-" and first.operands[1:] == (second,):
            return f"the relative change from {operand(stage, second)} to {operand(stage, first.operands[0])}"
        if share := aggregates.share(stage, first, second, "share"):
            return share
    if isinstance(second, Interval) and term.operator in "+-" and not rest:
        if dates.is_now(first) or first == dates.TODAY:
            return f"{say(stage, second)} {'ago' if term.operator == '-' else 'from now'}"
        return f"{say(stage, second)} {'before' if term.operator == '-' else 'after'} {operand(stage, first)}"
    return f" {_OPERATORS[term.operator]} ".join(operand(stage, part) for part in term.operands)


def _case(stage: Stage, term: Case) -> str:
    def value(result: Term) -> str:
        text = "no value" if result == NULL else say(stage, result)
        return f"({text})" if isinstance(result, Case) else text

    branches = [
        f"{value(result)} if {conditions.clause(stage, condition)}"
        for condition, result in zip(term.conditions, term.values, strict=True)
    ]
    if term.default != NULL:
        branches.append(value(term.default))
    return ", otherwise ".join(branches) if len(branches) < 3 else "; else ".join(branches)


def is_number(term: Term | None) -> bool:
    return (
        isinstance(term, Literal)
        and isinstance(term.value, int | Decimal)
        and not isinstance(term.value, bool)
    )
