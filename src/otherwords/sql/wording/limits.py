"""What a result shows about its query's LIMIT: that there may be more, a tie at the cut, or NULLs on top."""

from otherwords.sql.meaning.scope import sorts_nulls_first
from otherwords.sql.meaning.statements import Query, Select
from otherwords.sql.meaning.terms import Literal, aggregates_in
from otherwords.sql.result import HIDDEN
from otherwords.sql.wording.english import spaced
from otherwords.sql.wording.results import Cells
from otherwords.sql.wording.stage import Phrase


def remark(query: Query, phrase: Phrase, cells: Cells) -> str:
    """A limit that was reached may hide rows, unless it is said as a ranking: `the 3 oldest`."""
    voice, result = cells.voice, cells.result
    limit = query.limit.value if isinstance(query.limit, Literal) and not query.percent else None
    if not isinstance(limit, int) or result.row_count is None:
        return ""
    if result.row_count < limit:
        number = voice.count(result.row_count, "row_count")
        return f"Only {number} {'was' if result.row_count == 1 else 'were'} found." if query.order else ""
    is_total = isinstance(query, Select) and not query.group and any(map(aggregates_in, query.outputs))
    is_said = phrase.is_top or (query.order and (limit == 1 or voice.is_terse))
    # Beside a caption, the table itself shows NULLs and equal values.
    columns = [] if voice.is_terse else _sorted_columns(query, cells)
    more = "" if is_total or is_said else "The limit was reached, so there may be more."
    return spaced(_nulls_on_top(query, cells, columns), _tie(query, cells, columns) or more)


def _sorted_columns(query: Query, cells: Cells) -> list[int | None]:
    """Where each sort key is in the result, if it is there."""
    terms = (
        [output.term for output in query.outputs] if isinstance(query, Select) and cells.is_aligned else []
    )
    return [terms.index(sort.term) if sort.term in terms else None for sort in query.order]


def _nulls_on_top(query: Query, cells: Cells, columns: list[int | None]) -> str:
    rows, column = cells.result.rows, columns[0] if columns else None
    if column is None or not rows or rows[0][column] is not None or query.offset:
        return ""
    # The query's own NULLS FIRST is said already. Where NULLs sort last, there was nothing else to rank.
    sort, dialect = query.order[0], cells.voice.dialect
    if sort.nulls_first is not None or (dialect and not sorts_nulls_first(dialect, sort.descending)):
        return ""
    return f"Rows with no {cells.headings[column].label} are sorted ahead of the rest."


def _tie(query: Query, cells: Cells, columns: list[int | None]) -> str:
    """Without the database's word, the only sign is that the last rows tie with each other."""
    result = cells.result
    if result.is_tied:
        return "There is a tie at the limit, and not every tied row is included."
    if result.is_tied is False or result.truncated or len(result.rows) < 2 or query.with_ties:
        return ""
    before, last = result.rows[-2:]
    is_level = columns and all(
        i is not None and before[i] == last[i] and last[i] is not HIDDEN for i in columns
    )
    return "There is a tie at the limit, so other tied rows may be left out." if is_level else ""
