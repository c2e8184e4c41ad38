"""The entries of a course file, as written, whichever form the file has."""

import logging
import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from otherwords.answers.brackets import escape
from otherwords.answers.headers import Headers, carried_names, warn_of_no_references
from otherwords.answers.rows import Entry
from otherwords.answers.spreadsheets import header_of, sheet_entries
from otherwords.errors import InputError
from otherwords.files.delimited import NO_SEPARATOR, parse_delimited
from otherwords.files.jsonl import Record, parse_jsonl
from otherwords.files.lines import decode
from otherwords.files.staple import looks_like_staple, parse_staple
from otherwords.files.table import parse_sheets, read_whole
from otherwords.files.workbook import is_workbook

_SNIFFED_LINES = 200
# In prose a comma or semicolon has a space or a digit after it.
_BETWEEN_CELLS = re.compile(r"\S\s*[\t|]|[;,](?:[^\s\d]|$)")
# An id and a prompt, then a translation and its weight, as a spreadsheet saves them.
_RESAVED_STAPLE = re.compile(
    r'\s*"?\w*\d\w*"?([,;\t]).+[\r\n]+.*[^\W\d].*\1"?[01][.,]\d+(e-\d+)?"?\s*$', re.I | re.M
)

log = logging.getLogger(__name__)


def read_entries(path: str, headers: Headers, n_staple_references: int) -> Iterator[Entry]:
    data, suffix = read_whole(path), PurePath(path.lower().removesuffix(".gz")).suffix
    if is_workbook(data) or suffix == ".xlsx" or headers.layout.sheets:
        return sheet_entries(parse_sheets(data, path), headers)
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
    laid_out = headers.layout.prompt or headers.is_header(re.split("[,;\t]", lines[0]))
    if not laid_out and _RESAVED_STAPLE.match(text):
        raise InputError(
            "looks like a STAPLE file whose | has become another separator. Pass the original file.", path, 1
        )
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
    if not has_columns and not headers.layout.references and header_of(sheet, headers) is None:
        sheet = parse_delimited(decode(data, path), path, separator=NO_SEPARATOR)
    return sheet_entries([sheet], headers)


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
                warn_of_no_references(f"{path}:{line}", names, known[tuple(names)])
            roles = known[tuple(names)]
            cells = {
                role: [text for at in found for text in _texts(names[at], values[at], role)]
                for role, found in roles.items()
            }
        except InputError as error:
            raise InputError(error.message, path, line) from None
        yield Entry(path, line, cells, {name: values[at] for at, name in carried_names(names, roles).items()})


def _texts(name: str, value: Any, role: str) -> list[str]:
    single = role in ("id", "prompt")
    items = [
        item for item in (value if isinstance(value, list) and not single else [value]) if item is not None
    ]
    if not all(type(item) in (str, int, float) for item in items):
        raise InputError(f"`{name}` must be text{'' if single else ' or a list of texts'}. Put it in quotes.")
    return list(map(str, items))
