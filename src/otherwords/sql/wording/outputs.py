"""The columns that a query returns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from otherwords.sql.meaning.statements import Output
from otherwords.sql.meaning.terms import (
    Aggregate,
    Call,
    Case,
    Column,
    Comparison,
    Junction,
    Literal,
    Subquery,
    Term,
)
from otherwords.sql.wording import aggregates, quantities
from otherwords.sql.wording.english import bare, is_invariant, is_plural, listed, n_words, plural
from otherwords.sql.wording.names import words
from otherwords.sql.wording.stage import Stage
from otherwords.sql.wording.voice import MARK, Section

_LONG_DEFINITION = 16
_SHORT_LABEL = 6
_GENERATED_ALIAS = re.compile(r"_col_?\d+|_c\d+")
_STAR = Column(None, "*", "*")


@dataclass
class Item:
    term: Term
    text: str
    label: str
    is_name: bool
    """Whether `text` is just `the` and a name, which can take a plural and share its article."""


def items(stage: Stage, outputs: Sequence[Output], *, keep_aliases: bool) -> list[Item]:
    """`keep_aliases` is for a step, whose columns later steps call by their aliases."""
    every = [Output(Column(source, "*", "*")) for source in stage.nouns if source not in stage.joins.absent]
    expanded = [
        part for output in outputs for part in (every if every and output.term == _STAR else [output])
    ]
    return [_item(stage, output, keep_aliases, len(expanded)) for output in expanded]


def _item(stage: Stage, output: Output, keep_aliases: bool, n_outputs: int) -> Item:
    term, alias = output.term, words(output.alias) if output.alias else None
    if not keep_aliases and _GENERATED_ALIAS.fullmatch(output.alias or ""):
        alias = None
    if isinstance(term, Column) and not stage.is_outer(term.source):
        return _column(stage, term, alias, keep_aliases)
    text = quantities.say(stage, term)
    if alias and term in stage.defined and stage.defined[term] != f'"{alias}"':
        return Item(term, f'{text} again (as "{alias}")', alias, False)
    if not keep_aliases and (alias or n_outputs > 1) and (label := _tidied_label(stage, term)):
        stage.tidied[term] = label
        return Item(term, text, label, False)
    is_short = n_words(text) <= _SHORT_LABEL and not MARK.search(text)
    is_simple = isinstance(term, Aggregate | Call) and is_short
    if is_simple and not (keep_aliases and alias and alias != bare(text)):
        return Item(term, text, bare(text), False)
    if n_words(text) > _LONG_DEFINITION * (1 if n_outputs > 1 else 2):
        name = define(stage, term, text, alias)
        return Item(term, f'the "{name}"', name, False)
    if isinstance(term, Comparison) and n_outputs == 1 and not (keep_aliases or stage.select.order):
        alias = None
    is_sorted_by = any(sort.term == term for sort in stage.select.order)
    if alias and not is_simple and (is_sorted_by or not isinstance(term, Literal | Subquery)):
        stage.defined[term] = f'"{alias}"'
    if isinstance(term, Case | Comparison | Junction):
        return Item(
            term,
            f"the {alias} ({text})"
            if alias
            else text
            if isinstance(term, Comparison)
            else f"a value ({text})",
            alias or "value",
            False,
        )
    if alias and (text.startswith(f"the {alias} ") or f" {alias} of " in text):
        return Item(term, text, alias, False)
    if alias is None or (n_outputs == 1 and not keep_aliases and not stage.select.order):
        core = bare(text).partition(" rounded to ")[0]
        is_label = n_words(core) <= _SHORT_LABEL and not MARK.search(core)
        return Item(term, text, alias or (core if is_label else "value"), False)
    return Item(term, f'{text} (as "{alias}")', alias, False)


def _tidied_label(stage: Stage, term: Term) -> str | None:
    """The short name of an aggregate that is only rounded, or given 0 in place of NULL."""
    match term:
        case Call("round", (inner, *_)) | Call("coalesce", (inner, Literal(0))):
            if not isinstance(inner, Aggregate):
                return _tidied_label(stage, inner)
            label = bare(quantities.say(stage, inner))
            return label if n_words(label) < _SHORT_LABEL and not MARK.search(label) else None
    return None


def _column(stage: Stage, column: Column, alias: str | None, keep_aliases: bool) -> Item:
    is_own = column.source is stage.subject and not (keep_aliases or stage.select.group)
    name = stage.own_name(column) if is_own else stage.name(column)
    if keep_aliases and alias and alias not in (name, stage.name(column, column.source)):
        return Item(column, f'the {name} (as "{alias}")', alias, False)
    return Item(column, f"the {name}", name, True)


def define(stage: Stage, term: Term, text: str, alias: str | None = None) -> str:
    """Gives a long term a name and a step of its own."""
    name = stage.voice.new_name(alias) if alias else stage.voice.new_name("computed value", numbered=True)
    stage.details.append(Section(name, text))
    stage.defined[term] = f'"{name}"'
    return name


def named(stage: Stage, found: Sequence[Item], many: bool = False) -> str:
    """`the name and age`, `the minimum and maximum age`."""
    if all(item.is_name for item in found):
        names = [_plural(item.label, len(found)) if many else item.label for item in found]
        if (
            len(found) == 2
            and found[0].label.endswith("first name")
            and is_full_name(found[0].label, found[1].label)
        ):
            return f"the {found[0].label.removesuffix(' name')} and last {'names' if many else 'name'}"
        return f"the {listed(names)}"
    terms = [
        item.term for item in found if isinstance(item.term, Aggregate) and bare(item.text) == item.label
    ]
    adjectives = [word for term in terms if (word := aggregates.adjective(stage, term))]
    if len(adjectives) == len(found) > 1:
        names = [item.label.removeprefix(f"{word} ") for item, word in zip(found, adjectives, strict=True)]
        return (
            f"the {listed(adjectives)} {names[0]}"
            if len(set(names)) == 1
            else f"the {listed([item.label for item in found])}"
        )
    texts = [found[0].text]
    texts += [
        item.label if item.is_name and before.is_name else item.text for before, item in pairwise(found)
    ]
    return listed(texts)


def _plural(name: str, n_names: int) -> str:
    """A name with no plural, such as `killed`, cannot stand alone for many values."""
    return aggregates.values_of(name) if n_names == 1 and name.endswith("ed") else plural(name)


def is_full_name(first: str, second: str) -> bool:
    is_first = first.endswith(("first name", "forename", "given name"))
    return (
        is_first
        and second.endswith(("last name", "surname", "family name"))
        and first.split()[:-2] == second.split()[:-2]
    )


def are_plural(found: Sequence[Item], many: bool = False) -> bool:
    first = found[0]
    if len(found) > 1 or not first.is_name:
        return len(found) > 1
    return is_plural(_plural(first.label, 1)) or is_invariant(first.label) if many else is_plural(first.label)
