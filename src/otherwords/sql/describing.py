"""From a query and its result to a description."""

from typing import Unpack

from otherwords.errors import InputError
from otherwords.sql.description import Description, Draft
from otherwords.sql.inputs.prepare import Inputs, Options, prepare
from otherwords.sql.meaning.reader import read
from otherwords.sql.meaning.statements import Query, Statement
from otherwords.sql.meaning.terms import Unknown
from otherwords.sql.notes.finding import find_notes
from otherwords.sql.notes.note import Note
from otherwords.sql.parsing import TOO_DEEP
from otherwords.sql.result import Result
from otherwords.sql.wording import changes, cues, responses
from otherwords.sql.wording.english import listed, spaced
from otherwords.sql.wording.ranker import Ranker, fitted_weights
from otherwords.sql.wording.voice import MARK, Voice

STYLES = ("answer", "caption")


def describe(sql: str, *, style: str = "answer", **options: Unpack[Options]) -> Description:
    """Says a query, and its result if there is one, in English.

    An `answer` states the result's values; a `caption` introduces a table shown beside it. The result comes
    from `rows`, or from running the query read-only on `db`. See `prepare` for the other options.

    >>> describe("SELECT count(*) FROM singer WHERE age > 30", rows=[(4,)]).text
    'There are 4 singers older than 30.'
    """
    if style not in STYLES:
        raise InputError(f"unknown style {style!r}. Choose answer or caption.")
    return describe_inputs(prepare(sql, **options), style)


def describe_inputs(inputs: Inputs, style: str = "answer") -> Description:
    try:
        statements = read(inputs.statements, inputs.schema, inputs.dialect)
        draft = word(statements, inputs, style, ranker_for(statements, inputs, style))
        notes = find_notes(statements, inputs)
    except RecursionError:
        raise InputError(TOO_DEEP) from None
    notes += _cut_note(inputs.result) if style == "caption" else []
    text, trace = draft.traced()
    return Description(text, notes, _unexplained(statements), trace, draft)


def _cut_note(result: Result | None) -> list[Note]:
    if result is None or not result.truncated:
        return []
    total = "there are more" if result.row_count is None else f"the query returns {result.row_count:,}"
    return [Note("truncated", f"The result is cut: it has {len(result.rows):,} of the rows, and {total}.")]


def ranker_for(statements: list[Statement], inputs: Inputs, style: str) -> Ranker:
    return Ranker(fitted_weights()[style], cues.of_case(statements[-1], inputs.result))


def word(statements: list[Statement], inputs: Inputs, style: str, ranker: Ranker) -> Draft:
    """The wording that `ranker` likes best. Of several statements, the result belongs to the last."""
    voice = Voice(inputs.schema, inputs.glossary, ranker, is_terse=style == "caption")
    *earlier, last = statements
    if isinstance(last, Query):
        changes.say_as_steps(voice, earlier, "earlier statement")
        lead = responses.respond(voice, last, inputs.result)
    elif earlier:
        changes.say_as_steps(voice, statements, "statement")
        lead = "This script has several statements."
    else:
        lead = f"This statement {changes.action(voice, last)}."
    if unexplained := _unexplained(statements):
        lines = Draft(lead, tuple(voice.sections), ()).lines()
        said = {voice.mentions[int(index)].text for index in MARK.findall("".join(lines))}
        unsaid = [voice.code(sql) for sql in unexplained if sql not in said]
        lead = spaced(lead, f"Left unexplained: {listed(unsaid)}." if unsaid else "")
    return Draft(lead, tuple(voice.sections), tuple(voice.mentions))


def _unexplained(statements: list[Statement]) -> list[str]:
    found = (node.sql for statement in statements for node in statement.walk() if isinstance(node, Unknown))
    return list(dict.fromkeys(found))
