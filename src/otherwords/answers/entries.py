"""The entries of a course file, as written, whichever form the file has."""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

from otherwords.answers.brackets import escape
from otherwords.answers.headers import Headers, language_named, listed
from otherwords.answers.sets import SET_FIELDS
from otherwords.errors import InputError
from otherwords.files.delimited import NO_SEPARATOR, parse_delimited, without_formula_guard
from otherwords.files.jsonl import Record, parse_jsonl
from otherwords.files.lines import decode
from otherwords.files.sheet import Row, Sheet
from otherwords.files.staple import looks_like_staple, parse_staple
from otherwords.files.table import (
    choose_sheet,
    filled_sheets,
    guess_header,
    parse_sheets,
    read_whole,
    table_below,
    top_rows,
)
from otherwords.files.workbook import is_workbook

_SNIFFED_LINES = 200
# In prose a comma or semicolon has a space or a digit after it.
_BETWEEN_CELLS = re.compile(r"\S\s*[\t|]|[;,](?:[^\s\d]|$)")

log = logging.getLogger(__name__)


@dataclass
class Entry:
    """The cells of one row, by role, and its other columns."""

    place: str
    line: int
    cells: Mapping[str, Sequence[str]]
    columns: dict[str, Any] = field(default_factory=dict)


def read_entries(path: str, headers: Headers, n_staple_references: int) -> Iterator[Entry]:
    data, suffix = read_whole(path), PurePath(path.lower().removesuffix(".gz")).suffix
    if is_workbook(data) or suffix == ".xlsx" or headers.layout.sheets:
        return _from_sheets(parse_sheets(data, path), headers)
    text = decode(data, path)
    lines = re.split("[\r\n]", text)
    if suffix in (".jsonl", ".ndjson", ".json") or re.match(r'\s*(\[\s*)?\{\s*"', text):
        return _from_records(parse_jsonl(lines, path), path, headers)
    if (
        suffix != ".csv"
        and looks_like_staple(lines[:_SNIFFED_LINES])
        and not headers.is_header(lines[0].split("|"))
    ):
        return _from_staple(lines, path, n_staple_references)
    filled = [line for line in lines[:_SNIFFED_LINES] if line.strip()]
    has_columns = any("\t" in line.strip() for line in filled) or 2 * sum(
        bool(_BETWEEN_CELLS.search(line)) for line in filled
    ) > len(filled)
    if has_columns or suffix in (".csv", ".tsv") or headers.layout.prompt or headers.layout.references:
        return _from_text_table(data, path, headers, has_columns)
    if filled and headers.is_header(re.split("[,;]", filled[0])):
        return _from_text_table(data, path, headers, has_columns)
    prompts = [(n, line) for n, line in enumerate(lines, 1) if line.strip() and not line.startswith("```")]
    return (Entry(path, number, {"prompt": [line]}) for number, line in prompts)


def _from_text_table(data: bytes, path: str, headers: Headers, has_columns: bool) -> Iterator[Entry]:
    [sheet] = parse_sheets(data, path, headers.is_header)
    if not has_columns and not headers.layout.references and _header_of(sheet, headers) is None:
        sheet = parse_delimited(decode(data, path), path, separator=NO_SEPARATOR)
    return _from_sheets([sheet], headers)


def _from_staple(lines: list[str], path: str, n_references: int) -> Iterator[Entry]:
    n_unread = 0
    for block in parse_staple(lines, path):
        if not block.prompt:
            raise InputError(
                "expected `id|prompt`, but the prompt is empty. Remove the line.", path, block.line
            )
        references = [escape(text) for text, _ in block.heaviest(n_references)]
        n_unread += len(block.translations)
        yield Entry(path, block.line, {"id": [block.id], "prompt": [block.prompt], "reference": references})
    if n_unread and not n_references:
        log.info(
            "%s: only the prompts are read. --staple-references N takes the N heaviest translations.", path
        )


def _from_records(records: Iterator[tuple[int, Record]], path: str, headers: Headers) -> Iterator[Entry]:
    known: dict[tuple[str, ...], dict[str, list[int]]] = {}
    for line, record in records:
        names, values = list(record), list(record.values())
        try:
            if "version" in record and "answers" in record:
                raise InputError(
                    "holds answer sets, not a course. Pass the course that they were built from."
                )
            if tuple(names) not in known:
                known[tuple(names)] = headers.roles(names)
            roles = known[tuple(names)]
            cells = {
                role: [text for at in found for text in _texts(names[at], values[at], role)]
                for role, found in roles.items()
            }
        except InputError as error:
            raise InputError(error.message, path, line) from None
        yield Entry(path, line, cells, {name: values[at] for at, name in _carried(names, roles).items()})


def _texts(name: str, value: Any, role: str) -> list[str]:
    single = role in ("id", "prompt")
    items = [
        item for item in (value if isinstance(value, list) and not single else [value]) if item is not None
    ]
    if not all(type(item) in (str, int, float) for item in items):
        raise InputError(f"`{name}` must be text{'' if single else ' or a list of texts'}. Put it in quotes.")
    return list(map(str, items))


def _from_sheets(sheets: list[Sheet], headers: Headers) -> Iterator[Entry]:
    chosen = [choose_sheet(sheets, name) for name in headers.layout.sheets]
    candidates = chosen or filled_sheets(sheets)
    headed = [sheet for sheet in candidates if _header_of(sheet, headers)]
    read = chosen or headed or [sheet for sheet in candidates if _width(sheet) > 1] or candidates
    for sheet in sheets:
        if not chosen and not any(sheet is other for other in read) and top_rows(sheet):
            why = "is hidden" if sheet.hidden else "has no header for prompts"
            log.warning("%s: skipped, since it %s. Use --sheet to read it.", sheet.place, why)
    for sheet in read:
        for entry in _from_sheet(sheet, headers):
            if len(read) > 1 or chosen:
                entry.columns.setdefault("sheet", sheet.name)
            yield entry


def _width(sheet: Sheet) -> int:
    return max((row.n_filled for row in top_rows(sheet)), default=0)


def _header_of(sheet: Sheet, headers: Headers) -> Row | None:
    """The fullest row that names the prompts. Under rows as full as itself, `question` is only a word."""
    top = top_rows(sheet) if headers.layout.header else []
    ranked = []
    for at, row in enumerate(top):
        in_data = any(above.n_filled >= row.n_filled and not above.is_caption for above in top[:at])
        own_name = "prompt" in map(str.casefold, row.texts)
        if in_data and not (own_name and (row.n_filled > 1 or (at == 1 and top[0].line < row.line - 1))):
            continue
        if headers.is_header(row.texts):
            ranked.append((row.n_filled, own_name and at < 3, -at))
    return top[-max(ranked)[-1]] if ranked else None


def _from_sheet(sheet: Sheet, headers: Headers) -> Iterator[Entry]:
    if not top_rows(sheet):
        return
    header = _header_of(sheet, headers)
    if header is None and (not headers.layout.header or _starts_with_data(sheet)):
        header = Row(
            0, [""] * max(len(row.cells) for row in top_rows(sheet)[: 1 if sheet.separator else None])
        )
    table = table_below(sheet, header or guess_header(sheet))
    # Columns are numbered as in the file, empty ones included.
    names = [
        dict(zip(table.positions, table.names, strict=True)).get(at, "")
        for at in range(table.positions[-1] + 1)
    ]
    try:
        roles = headers.roles(names if any(names) else _assumed_names(table.positions, headers))
    except InputError as error:
        raise sheet.error(error.message, table.header.line or None) from None
    carried = {at: name for at, name in _carried(names, roles).items() if at in table.positions}
    _report(sheet, names, roles, carried)
    for row in table.rows:
        if list(map(str.casefold, row.texts)) != list(map(str.casefold, table.names)):
            texts = dict(zip(table.positions, map(without_formula_guard, row.texts), strict=True))
            cells = {role: [texts.get(at, "") for at in found] for role, found in roles.items()}
            yield Entry(sheet.place, row.line, cells, {name: texts[at] for at, name in carried.items()})


def _starts_with_data(sheet: Sheet) -> bool:
    first = [text for text in top_rows(sheet)[0].texts if text]
    sentences = sum(text.endswith((".", "!", "?")) or len(text.split()) > 3 for text in first)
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


def _carried(names: list[str], roles: dict[str, list[int]]) -> dict[int, str]:
    """The names, all different, under which the other columns are kept."""
    taken = {at for found in roles.values() for at in found}
    carried: dict[int, str] = {}
    for at, written in enumerate(names):
        if at not in taken:
            name = (
                "lesson"
                if written.casefold() == "lesson"
                else " ".join(written.split()) or f"column {at + 1}"
            )
            name = f"course {name}" if name in (*SET_FIELDS, *roles) else name
            carried[at] = f"{name} {at + 1}" if name in carried.values() else name
    return carried


def _report(sheet: Sheet, names: list[str], roles: dict[str, list[int]], carried: dict[int, str]) -> None:
    prompt, references = (
        listed([names[at] or f"column {at + 1}" for at in roles[role]]) for role in ("prompt", "reference")
    )
    if references and not (prompt.lower() == "'prompt'" and references.lower().startswith("'reference")):
        log.info("%s: prompts from %s, references from %s", sheet.place, prompt, references)
    if not references and prompt.lower() not in ("'prompt'", "'column 1'"):
        log.info("%s: prompts from under the header %s (--no-header reads it too)", sheet.place, prompt)
    if not references and set(carried.values()) - {"lesson"}:
        others = listed(list(carried.values()))
        log.warning("%s: no references. If they are in %s, pass --reference-column.", sheet.place, others)
    for at in carried:
        if references and not names[at]:
            log.warning(
                "%s: column %d has no name. If it holds answers, head it `reference`.", sheet.place, at + 1
            )
