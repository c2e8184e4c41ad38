"""One comparison, in each of the forms that a sentence may need."""

from __future__ import annotations

import re

from otherwords.sql.meaning.statements import Source
from otherwords.sql.meaning.terms import (
    Aggregate,
    Column,
    Comparison,
    Exists,
    Literal,
    Subquery,
    Term,
    conjuncts,
)
from otherwords.sql.wording import aggregates, claims, conditions, cues, idioms, quantities
from otherwords.sql.wording.english import bare, indefinite, is_plural, singular, spaced
from otherwords.sql.wording.names import Noun, entry_for, tally
from otherwords.sql.wording.stage import Predicate, Stage

_TRUE, _FALSE = ("1", "t", "y", "true", "yes"), ("0", "f", "n", "false", "no")
_STATES = {
    "active",
    "available",
    "approved",
    "archived",
    "cancelled",
    "deleted",
    "discontinued",
    "enabled",
    "verified",
}
_PARTICIPLE = re.compile(
    r"(?:(?!\w*(?:bed|speed|feed)$)\w{3,}ed|used|paid|sent|seen|read|won|left)(?: in| out| up)?"
)
# The singular and the participle of each verb.
_VERBS = {
    "is": ("is", ""),
    "contain": ("contains", "containing"),
    "start with": ("starts with", "starting with"),
    "end with": ("ends with", "ending with"),
    "match": ("matches", "matching"),
}


def predicate(stage: Stage, test: Comparison, owner: Source | None) -> Predicate:
    """`owner` is the source whose noun the predicate follows."""
    subject, claim = claims.claim_of(stage, test)
    text, name = quantities.side(stage, subject), ""
    if isinstance(subject, Column) and not stage.is_outer(subject.source):
        name = stage.own_name(subject) if subject.source is owner else stage.name(subject, owner)
    elif isinstance(subject, Aggregate) or subject in stage.defined:
        name = bare(text)
    rest = f"{_verb(claim, is_plural(name))} {claim.complement}"
    found = Predicate(f"{text} {rest}", name and f"whose {name} {rest}", complement=claim.complement)
    inner = (part for term in test.right if isinstance(term, Subquery) for part in term.walk())
    found.is_open = any(isinstance(part, Comparison | Exists) for part in inner) and not rest.endswith('"')
    if isinstance(subject, Subquery) and owner:
        _say_related_amount(stage, test, text, stage.noun(owner).one, found)
    if name:
        is_terse = claim.having is None and stage.voice.tersely("no article", cues.of_name(name))
        usual = "" if claim.negated else spaced("{0}" if is_terse else "{1}", _VERBS[claim.verb][1], "{2}")
        pattern = usual if claim.having is None else claim.having
        found.having = pattern.format(name, indefinite(name), claim.complement)
        if not _say_amount(stage, test, subject, name, found) and isinstance(subject, Column):
            _say_briefly(stage, test, subject, claim, found, owner)
    return found


def _verb(claim: claims.Claim, many: bool) -> str:
    if claim.verb == "is":
        return spaced("are" if many else "is", "not" * claim.negated)
    if claim.negated:
        return f"{'do' if many else 'does'} not {claim.verb}"
    return claim.verb if many else _VERBS[claim.verb][0]


def _say_amount(stage: Stage, test: Comparison, subject: Term, name: str, found: Predicate) -> bool:
    """`with more than 2 orders`, if the subject is a count."""
    things = aggregates.counted(stage, subject) if isinstance(subject, Aggregate) else None
    only = subject.only if isinstance(subject, Aggregate) and things else None
    is_tally = isinstance(subject, Column) or (
        isinstance(subject, Aggregate) and subject.distinct and not subject.only
    )
    if is_tally and (many := tally(name)) and not entry_for(subject, stage.voice.glossary).unit:
        things = Noun(singular(many), many)
    is_plain = test.operator in (*claims.COUNTS, "between") and not test.negated and subject is test.left
    if not (things and is_plain and all(map(quantities.is_number, test.right))):
        return False
    found.having, found.relative = _amount(stage, test, things, found.complement), ""
    if only:
        many_of = test.right != (Literal(1),)
        found.complement = conditions.modifier(stage, conjuncts(only), stage.grain, many=many_of)
        found.having, found.is_open = f"{found.having} {found.complement}", True
    return True


def _say_related_amount(stage: Stage, test: Comparison, count: str, owner: str, found: Predicate) -> None:
    """`with more than 2 orders`, for `the number of orders of that customer`."""
    match = re.fullmatch(rf"the number of ([\w ]+) of that {re.escape(owner)}", count)
    if match and test.operator in claims.COUNTS and quantities.is_number(test.right[0]):
        found.having = _amount(stage, test, Noun(singular(match[1]), match[1]), found.complement)


def _amount(stage: Stage, test: Comparison, things: Noun, complement: str) -> str:
    word, is_one = claims.COUNTS.get(test.operator), test.right == (Literal(1),)
    number = stage.voice.literal("one") if is_one else quantities.say(stage, test.right[0], test.left)
    return f"{f'{word} {number}' if word else complement} {things.form(not is_one)}"


def _say_briefly(
    stage: Stage,
    test: Comparison,
    column: Column,
    claim: claims.Claim,
    found: Predicate,
    owner: Source | None,
) -> None:
    """Flags such as `is_active`, and idioms."""
    if column.source is None:
        return
    name, noun, truth = stage.own_name(column), stage.noun(column.source).one, _truth(test)
    is_own = column.source is (owner or stage.subject)
    name = f"is {name}" if truth is not None and name in _STATES else name
    if truth is not None and (flag := re.fullmatch(r"(is|has) (.+)", name)):
        verb, rest = flag.groups()
        text = (
            spaced("not" * (not truth), rest) if verb == "is" else indefinite(rest) if truth else f"no {rest}"
        )
        if verb == "has" and _PARTICIPLE.fullmatch(rest):
            verb, text = "is", spaced("marked as", "not" * (not truth), "having", rest)
        found.clause, found.complement = f"the {noun} {verb} {text}", ""
        found.relative = "" if is_own and owner else f"whose {noun} {verb} {text}"
        found.having, found.state = (text * (not found.relative and verb == kind) for kind in ("has", "is"))
    elif claim.verb == "is" and owner:
        with stage.about(column.source):
            kind, text = idioms.idiom(stage, test, column, name, claim.complement) or ("", "")
        if kind and is_own and stage.voice.pick(f"idiom of {kind}", "yes", "no") == "yes":
            found.idiom = text
            found.proper_name = claim.complement * (kind in ("name", "title") and test.operator == "=")
        elif kind in ("age", "place") and not is_own:
            found.relative, found.having, found.complement = f"whose {noun} is {text}", "", ""
        elif kind == "name" and not is_own and idioms.is_place(noun, test):
            found.idiom = f"in {claim.complement}"
        elif (
            kind == "name"
            and not is_own
            and (tie := idioms.affiliation(noun, test, claim.complement))
            and _is_direct(stage, owner, column.source)
        ):
            found.idiom = tie[1]
        elif kind in ("name", "title") and not is_own and test.operator == "=":
            form = stage.voice.pick("name of another", "{0} {1} {2}", "{0} {2}", "the {0} {2}")
            found.having = form.format(noun, kind, claim.complement) if name == kind else found.having


def _is_direct(stage: Stage, child: Source, parent: Source) -> bool:
    return any(link.child is child and link.parent is parent for link in stage.joins.links)


def _truth(test: Comparison) -> bool | None:
    if test.operator in ("true", "false") and not test.negated:
        return test.operator == "true"
    value = str(getattr(test.right[0], "value", "")).lower() if test.operator in ("=", "!=") else ""
    if test.operator == "!=" and value in ("n", "no"):
        return None  # Such a column often has a third value, for "unknown".
    return (value in _TRUE) == (test.operator == "=") if value in _TRUE + _FALSE else None
