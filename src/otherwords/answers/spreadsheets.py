"""Finding a course's table in the sheets of a workbook or a text file."""

import logging
from collections.abc import Iterator

from otherwords.answers.headers import Headers, carried_names, language_named, listed, warn_of_no_references
from otherwords.answers.rows import Entry
from otherwords.errors import InputError
from otherwords.files.delimited import without_formula_guard
from otherwords.files.sheet import Row, Sheet
from otherwords.files.table import Table, choose_sheet, filled_sheets, guess_header, table_below, top_rows

_SENTENCE_ENDS = (".", "!", "?")

log = logging.getLogger(__name__)


def sheet_entries(sheets: list[Sheet], headers: Headers) -> Iterator[Entry]:
    chosen = [choose_sheet(sheets, name) for name in headers.layout.sheets]
    candidates = chosen or filled_sheets(sheets)
    wide = [sheet for sheet in candidates if _width(sheet) > 1]
    headed = [[sheet for sheet in some if header_of(sheet, headers)] for some in (wide, candidates)]
    read = chosen or headed[0] or headed[1] or wide or candidates
    for sheet in sheets:
        if not chosen and not any(sheet is other for other in read) and top_rows(sheet):
            why = "is hidden" if sheet.hidden else "is not laid out like a course"
            log.warning("%s: skipped, since it %s. Use --sheet to read it.", sheet.place, why)
    for sheet in filter(top_rows, read):
        for entry in _entries(_table(sheet, headers), headers):
            if len(read) > 1 or chosen:
                entry.columns.setdefault("sheet", sheet.name)
            yield entry


def _width(sheet: Sheet) -> int:
    return max((row.n_filled for row in top_rows(sheet)), default=0)


def header_of(sheet: Sheet, headers: Headers) -> Row | None:
    """The fullest row that names the prompts. Under rows as full as itself, `question` is only a word."""
    top = top_rows(sheet) if headers.layout.header else []
    ranked = []
    for at, row in enumerate(top):
        in_data = any(above.n_filled >= row.n_filled and not above.is_caption for above in top[:at])
        names = {text.casefold() for text in row.texts}
        under_title = at == 1 and top[0].line < row.line - 1
        unmistakable = "prompt" in names and (under_title or "reference" in names)
        if (unmistakable or not in_data) and headers.is_header(row.texts):
            # A header that is repeated further down does not start the table.
            ranked.append((row.n_filled, unmistakable and at < 3, -at))
    return top[-max(ranked)[-1]] if ranked else None


def _table(sheet: Sheet, headers: Headers) -> Table:
    header = header_of(sheet, headers)
    if header is None and (not headers.layout.header or _starts_with_data(sheet)):
        width = len(top_rows(sheet)[0].cells) if sheet.separator else 0
        header = Row(0, [""] * width)
    return table_below(sheet, header or guess_header(sheet))


def _entries(table: Table, headers: Headers) -> Iterator[Entry]:
    sheet = table.sheet
    # Columns are numbered as in the file, empty ones included.
    named = dict(zip(table.positions, table.names, strict=True))
    names = [named.get(at, "") for at in range(table.positions[-1] + 1)]
    try:
        roles = headers.roles(names if any(names) else _assumed_names(table.positions, headers))
    except InputError as error:
        raise sheet.error(error.message, table.header.line or None) from None
    carried = {at: name for at, name in carried_names(names, roles).items() if at in named}
    _report(sheet, names, roles, carried)
    folded_names = [name.casefold() for name in table.names]
    for row in table.rows:
        folded = [text.casefold() for text in row.texts]
        if folded == folded_names:
            continue
        if sorted(folded) == sorted(folded_names):
            raise sheet.error("has the header again in another order. Keep to one order.", row.line)
        if sheet.separator == "," and not table.header.spaced:
            _refuse_split_sentence(dict(zip(table.positions, row.cells, strict=True)), roles, sheet, row.line)
        texts = dict(zip(table.positions, map(without_formula_guard, row.texts), strict=True))
        cells = {role: [texts.get(at, "") for at in found] for role, found in roles.items()}
        yield Entry(sheet.place, row.line, cells, {name: texts[at] for at, name in carried.items()})


def _refuse_split_sentence(
    cells: dict[int, str], roles: dict[str, list[int]], sheet: Sheet, line: int
) -> None:
    """A comma typed without quotes can leave a row with just the right number of cells."""
    for at in roles["prompt"] + roles["reference"]:
        start, rest = cells.get(at, ""), cells.get(at + 1, "")
        if start[-1:].isalnum() and rest.startswith(" ") and rest.endswith(_SENTENCE_ENDS):
            raise sheet.error(
                f"{start + ',' + rest!r} is split at its comma. "
                'If it is one sentence, put "quotes" around it; '
                "if not, remove the space after the comma.",
                line,
            )


def _starts_with_data(sheet: Sheet) -> bool:
    first = [text for text in top_rows(sheet)[0].texts if text]
    sentences = sum(text.endswith(_SENTENCE_ENDS) or len(text.split()) > 3 for text in first)
    return (_width(sheet) == 1 and not language_named(first[0])) or sentences >= 2


def _assumed_names(used: list[int], headers: Headers) -> list[str]:
    """With no header, one column holds prompts, and two hold prompts and references."""
    names = [""] * (used[-1] + 1)
    if headers.layout.prompt is None:
        if len(used) > 2:
            raise InputError(
                f"has {len(used)} columns and no header. Add a first row with `prompt` and `reference`, "
                "or give their numbers with --prompt-column and --reference-column."
            )
        for at, name in zip(used, ("prompt", "reference"), strict=False):
            names[at] = name
    return names


def _report(sheet: Sheet, names: list[str], roles: dict[str, list[int]], carried: dict[int, str]) -> None:
    prompt, references = (
        listed([names[at] or f"column {at + 1}" for at in roles[role]]) for role in ("prompt", "reference")
    )
    if references and not (prompt.lower() == "'prompt'" and references.lower().startswith("'reference")):
        # With headers of their own, authors cannot know which of the others were understood.
        limits = {role: listed([names[at] for at in roles[role]]) for role in ("keep", "wrong", "without")}
        others = "".join(f", `{role}` from {found}" for role, found in limits.items() if found)
        copied = f"; only copied: {listed(list(carried.values()))}" if carried else ""
        log.info(
            "%s: prompts from %s, references from %s%s", sheet.place, prompt, references, others + copied
        )
    if not references and prompt.lower() not in ("'prompt'", "'column 1'"):
        log.info("%s: prompts from under the header %s (--no-header reads it too)", sheet.place, prompt)
    warn_of_no_references(sheet.place, names, roles)
    for at in carried:
        if references and not names[at]:
            log.warning(
                "%s: column %d has no name. If it holds answers, head it `reference`.", sheet.place, at + 1
            )
