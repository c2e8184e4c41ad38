"""The grammar's wording of a query and its result."""

from collections.abc import Iterator
from contextlib import contextmanager

from otherwords.errors import InputError
from otherwords.sql.description import Draft
from otherwords.sql.inputs.prepare import Inputs
from otherwords.sql.meaning.reader import read
from otherwords.sql.meaning.statements import Query, Statement
from otherwords.sql.meaning.terms import Unknown
from otherwords.sql.parsing import TOO_DEEP
from otherwords.sql.wording import changes, cues, responses
from otherwords.sql.wording.english import listed, spaced
from otherwords.sql.wording.ranker import Ranker, fitted_weights
from otherwords.sql.wording.voice import MARK, Voice

STYLES = ("answer", "caption")


def known_style(style: str) -> str:
    if style not in STYLES:
        raise InputError(f"unknown style {style!r}. Choose answer or caption.")
    return style


@contextmanager
def refusing_depth() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise InputError(TOO_DEEP) from None


class Wordings:
    """The meaning of some inputs, and its draft in each style, made when first asked for."""

    def __init__(self, inputs: Inputs):
        self.inputs = inputs
        with refusing_depth():
            self.statements = read(inputs.statements, inputs.schema, inputs.dialect)
        self._drafts: dict[str, Draft] = {}

    def draft(self, style: str) -> Draft:
        if style not in self._drafts:
            with refusing_depth():
                ranker = ranker_for(self.statements, self.inputs, known_style(style))
                self._drafts[style] = word(self.statements, self.inputs, style, ranker)
        return self._drafts[style]


def ranker_for(statements: list[Statement], inputs: Inputs, style: str) -> Ranker:
    return Ranker(fitted_weights()[style], cues.of_case(statements[-1], inputs.result))


def word(statements: list[Statement], inputs: Inputs, style: str, ranker: Ranker) -> Draft:
    """The wording that `ranker` likes best. Of several statements, the result belongs to the last."""
    voice = Voice(inputs.schema, inputs.glossary, ranker, is_terse=style == "caption", dialect=inputs.dialect)
    *earlier, last = statements
    if isinstance(last, Query):
        changes.say_as_steps(voice, earlier, "earlier statement")
        lead = responses.respond(voice, last, inputs.result)
    elif earlier:
        changes.say_as_steps(voice, statements, "statement")
        lead = "This script has several statements."
    else:
        lead = f"This statement {changes.action(voice, last)}."
    if unexplained := find_unexplained(statements):
        lines = Draft(lead, tuple(voice.sections), ()).lines()
        said = {voice.mentions[int(index)].text for index in MARK.findall("".join(lines))}
        unsaid = [voice.code(sql) for sql in unexplained if sql not in said]
        lead = spaced(lead, f"Left unexplained: {listed(unsaid)}." if unsaid else "")
    return Draft(lead, tuple(voice.sections), tuple(voice.mentions))


def find_unexplained(statements: list[Statement]) -> list[str]:
    found = (node.sql for statement in statements for node in statement.walk() if isinstance(node, Unknown))
    return list(dict.fromkeys(found))
