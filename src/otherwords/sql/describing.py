"""From a query and its result to a description."""

from typing import TYPE_CHECKING, Unpack

from otherwords.files.lines import StrPath
from otherwords.sql.description import Description
from otherwords.sql.drafting import Wordings, find_unexplained, known_style, refusing_depth
from otherwords.sql.inputs.prepare import Inputs, Options, prepare
from otherwords.sql.notes.finding import find_notes
from otherwords.sql.notes.note import Note
from otherwords.sql.result import Result

if TYPE_CHECKING:
    from otherwords.sql.rewording.model import ResponseModel


def describe(
    sql: str,
    *,
    style: str | None = None,
    model: "StrPath | ResponseModel | None" = None,
    **options: Unpack[Options],
) -> Description:
    """Says a query, and its result if there is one, in English.

    An `answer` states the result's values; a `caption` introduces a table shown beside it. The result comes
    from `rows`, or from running the query read-only on `db`. See `prepare` for the other options.

    `model` is a folder that `train responses` wrote. Its wording is used if it passes a strict check. The
    default style is the model's, or else `answer`.

    >>> describe("SELECT count(*) FROM singer WHERE age > 30", rows=[(4,)]).text
    'There are 4 singers older than 30.'
    """
    if style is not None:
        known_style(style)
    opened = open_response_model(model)
    return describe_inputs(prepare(sql, **options), style, opened)


def open_response_model(model: "StrPath | ResponseModel | None") -> "ResponseModel | None":
    """A folder is opened once, and again if it has been trained anew."""
    if model is None:
        return None
    from otherwords.sql.rewording.model import ResponseModel, open_cached

    return model if isinstance(model, ResponseModel) else open_cached(model)


def describe_inputs(
    inputs: Inputs, style: str | None = None, model: "ResponseModel | None" = None
) -> Description:
    style = style or (model.style if model else "answer")
    wordings = Wordings(inputs)
    reworded = model.reword(wordings, style) if model else None
    draft = reworded or wordings.draft(style)
    with refusing_depth():
        notes = find_notes(wordings.statements, inputs)
    notes += _cut_note(inputs.result) if style == "caption" else []
    text, trace = draft.traced()
    writer = None if model is None else "model" if reworded else "grammar"
    return Description(text, notes, find_unexplained(wordings.statements), trace, draft, writer)


def _cut_note(result: Result | None) -> list[Note]:
    if result is None or not result.truncated:
        return []
    total = "there are more" if result.row_count is None else f"the query returns {result.row_count:,}"
    return [Note("truncated", f"The result is cut: it has {len(result.rows):,} of the rows, and {total}.")]
