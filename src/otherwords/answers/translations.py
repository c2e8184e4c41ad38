"""Translations made elsewhere, matched to the rows of a course by id, by prompt or by line."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath
from statistics import fmean
from typing import Any, NamedTuple

from rapidfuzz import fuzz

from otherwords.answers.headers import Headers, Layout
from otherwords.answers.keys import answer_key, prompt_id
from otherwords.answers.rows import CourseRow, plain_texts
from otherwords.errors import InputError
from otherwords.files.jsonl import Record, parse_jsonl
from otherwords.files.lines import StrPath, decode
from otherwords.files.nbest import looks_like_moses, parse_moses
from otherwords.files.sheet import Sheet
from otherwords.files.staple import looks_like_staple, parse_staple
from otherwords.files.table import Table, filled_sheets, find_header, parse_sheets, read_whole, table_below
from otherwords.files.workbook import is_workbook

_ID_HEADER = re.compile(rb'(\xef\xbb\xbf)?"?id"?[,;]', re.IGNORECASE)
_SCORE = re.compile(r"[-+]?[\d.,]*(?:e[-+]?\d+)?")
_TEXT_FIELDS = ("candidates", "translations", "translation", "text")
_SNIFFED_LINES = 200
_LEAST_LIKENESS = 35  # of 100

log = logging.getLogger(__name__)


class _Item(NamedTuple):
    """Translations of one prompt. With neither `id` nor `prompt`, they go by `position`, from 0."""

    line: int
    texts: Sequence[str]
    id: str | None = None
    prompt: str | None = None
    position: int = 0


def with_translations(
    rows: list[CourseRow], paths: Sequence[StrPath], source: str, target: str
) -> list[CourseRow]:
    """`rows`, each with what every file has for it, under the file's name."""
    names = ["standard input" if str(path) == "-" else PurePath(path).name for path in paths]
    for path, name in zip(map(str, paths), names, strict=True):
        items = list(_read(path, rows, Headers(source, target, Layout())))
        if not any(any(map(str.strip, item.texts)) for item in items):
            raise InputError("has no translations. Check that the program that wrote it finished.", path)
        keyed = any(item.id is not None or item.prompt is not None for item in items)
        found = _match_by_key(items, rows, path) if keyed else _match_by_position(items, rows, path)
        label = name if names.count(name) == 1 else path
        rows = [_with(row, label, found[at], path) for at, row in enumerate(rows)]
    return rows


def _with(row: CourseRow, label: str, items: list[_Item], path: str) -> CourseRow:
    try:
        texts = plain_texts(text for item in items for text in item.texts)
    except InputError as error:
        raise InputError(error.message, path, items[0].line) from None
    return replace(row, translations={**row.translations, label: texts}) if texts else row


def _read(path: str, rows: list[CourseRow], headers: Headers) -> Iterator[_Item]:
    data = read_whole(path)
    if is_workbook(data) or path.lower().endswith((".csv", ".xlsx")) or _ID_HEADER.match(data):
        return _from_table(data, path, rows, headers)
    lines = decode(data, path).removesuffix("\n").split("\n")
    filled = [line for line in lines[:_SNIFFED_LINES] if line.strip()]
    if any(re.match(r'\s*\[?\{\s*("|$)', line) for line in filled):
        return (_from_record(record, path, line) for line, record in parse_jsonl(lines, path))
    if looks_like_moses(filled):
        return (_Item(line, [text], position=at) for line, at, text in parse_moses(lines, path))
    # One block with a plain id looks like sentences, but here its prompt is known.
    names_a_prompt = len(filled) > 1 and filled[0].partition("|")[2] in {row.prompt for row in rows}
    if looks_like_staple(lines[:_SNIFFED_LINES]) or (names_a_prompt and "|" not in filled[1]):
        blocks = parse_staple(lines, path)
        return (_Item(b.line, [text for text, _ in b.heaviest()], b.id, b.prompt) for b in blocks)
    openings = tuple(row.prompt + separator for row in rows[:_SNIFFED_LINES] for separator in ",;")
    if any("\t" in line.strip() or line.replace('"', "").startswith(openings) for line in filled):
        return _from_table(data, path, rows, headers)
    if len(lines) == 1 and "\r" in lines[0].strip():
        raise InputError("has lines that end in CR alone. Save it with LF or CRLF line ends.", path)
    return (_Item(at + 1, [text], position=at if len(rows) > 1 else 0) for at, text in enumerate(lines))


def _from_record(record: Record, path: str, line: int) -> _Item:
    found: Any = next((record[name] for name in _TEXT_FIELDS if name in record), None)
    listed = found if isinstance(found, list) else [found]
    texts = [text.get("text") if isinstance(text, dict) else text for text in listed]
    if not all(isinstance(text, str) for text in texts):
        raise InputError("has no translation. Give it `text`, or a list of `candidates`.", path, line)
    keys = record.get("id"), record.get("prompt", record.get("source"))
    id, prompt = (None if key is None else str(key).strip() for key in keys)
    return _Item(line, list(map(str, texts)), id, prompt, line - 1)


def _from_table(data: bytes, path: str, rows: list[CourseRow], headers: Headers) -> Iterator[_Item]:
    """With no header, a row has an id, a prompt or both, then translations and perhaps their scores."""
    ids, prompts = {row.id for row in rows}, {answer_key(row.prompt) for row in rows}

    def is_header(names: list[str]) -> bool:
        return headers.is_header(names) or "id" in map(str.casefold, names)

    for sheet in filled_sheets(parse_sheets(data, path, is_header)):
        header = find_header(sheet, is_header)
        if header is not None and prompts.isdisjoint(map(answer_key, header.texts)):
            yield from _from_headed_table(table_below(sheet, header), headers)
            continue
        table = [(row.line, row.texts) for row in sheet.rows if not row.blank]
        has_prompts = [
            any(texts[at:] and answer_key(texts[at]) in prompts for _, texts in table) for at in (0, 1)
        ]
        has_ids = not has_prompts[0] and (has_prompts[1] or any(texts[0] in ids for _, texts in table))
        if has_ids and all(len(texts) == 2 for _, texts in table) and has_prompts[1]:
            raise sheet.error("has the prompts in its last column. Put the translations after them.")
        with_prompts = has_prompts[1] or not has_ids
        _refuse_other_columns([texts for _, texts in table], has_ids + with_prompts, sheet)
        for line, texts in table:
            id = texts.pop(0) if has_ids else None
            prompt = texts.pop(0) if texts and with_prompts else None
            yield _Item(line, [text for text in texts if not _SCORE.fullmatch(text)] or texts[:1], id, prompt)


def _refuse_other_columns(table: list[list[str]], start: int, sheet: Sheet) -> None:
    """Translations of one prompt resemble each other. A column of notes or names resembles none of them."""
    likeness: dict[int, list[float]] = defaultdict(list)
    for texts in table[:_SNIFFED_LINES]:
        cells = {at: t.lower() for at, t in enumerate(texts) if at >= start and not _SCORE.fullmatch(t)}
        for at, text in cells.items() if len(cells) > 1 else ():
            likeness[at].append(max(fuzz.ratio(text, other) for n, other in cells.items() if n != at))
    unlike = [at for at, ratios in likeness.items() if len(ratios) > 1 and fmean(ratios) < _LEAST_LIKENESS]
    if unlike:
        raise sheet.error(
            f"has no header, and column {max(unlike) + 1} is unlike the other translations. Remove what is "
            "not a translation, or add a first row with `prompt` (or `id`) and `translation`."
        )


def _from_headed_table(table: Table, headers: Headers) -> Iterator[_Item]:
    roles = headers.guess(table.names)
    keys = [roles[role][0] if roles[role] else None for role in ("id", "prompt")]
    others = [at for at in range(len(table.names)) if at not in keys]
    named = [at for at in others if table.names[at].casefold() in _TEXT_FIELDS]
    columns = named or roles["reference"] or others
    if columns is others and len(others) != 1:
        raise table.sheet.error("has no column named `translation`. Give it one.", table.header.line)
    for row in table.rows:
        texts = row.texts
        id, prompt = (None if at is None else texts[at] for at in keys)
        yield _Item(row.line, [texts[at] for at in columns], id, prompt)


def _match_by_key(items: list[_Item], rows: list[CourseRow], path: str) -> dict[int, list[_Item]]:
    index: dict[tuple[str, str], list[int]] = defaultdict(list)
    for at, row in enumerate(rows):
        for key in ("id", row.id), ("prompt", prompt_id(row.prompt)), ("words", answer_key(row.prompt)):
            index[key].append(at)
    found: dict[int, list[_Item]] = defaultdict(list)
    strays = []
    for item in items:
        matches = _rows_of(item, index, rows, path)
        for at in matches:
            found[at].append(item)
        if not matches and any(map(str.strip, item.texts)):
            strays.append(item)
    missing = [row for at, row in enumerate(rows) if at not in found]
    if strays and missing:
        stray = strays[0].prompt or strays[0].id or ""
        raise InputError(
            f"{stray!r} is not in the course, and {missing[0].prompt!r} is "
            f"not in this file ({len(found)} of {len(rows)} match). Translate the course as it is now.",
            path,
            strays[0].line,
        )
    if missing:
        log.warning(
            "%s: nothing for %d of %d prompts, such as %r", path, len(missing), len(rows), missing[0].prompt
        )
    if strays:
        log.info("%s: %d entries are for prompts that the course does not have", path, len(strays))
    return found


def _rows_of(
    item: _Item, index: dict[tuple[str, str], list[int]], rows: list[CourseRow], path: str
) -> list[int]:
    id = item.id or ""
    by_id = index.get(("id", id)) or index.get(("id", id.removesuffix(".0")), [])  # as data frames write 1
    if not item.prompt:
        return by_id
    if by_id and answer_key(item.prompt) != answer_key(rows[by_id[0]].prompt):
        raise InputError(
            f"the id {item.id!r} is for {item.prompt!r} here, but for {rows[by_id[0]].prompt!r} "
            "in the course. Translate the course as it is now.",
            path,
            item.line,
        )
    alike = index.get(("words", answer_key(item.prompt)), [])
    # A question and a statement can have the same words.
    alike = [at for at in alike if ("?" in rows[at].prompt) == ("?" in item.prompt)]
    return by_id or index.get(("prompt", prompt_id(item.prompt))) or alike


def _match_by_position(items: list[_Item], rows: list[CourseRow], path: str) -> dict[int, list[_Item]]:
    filled = sorted({item.position for item in items if any(map(str.strip, item.texts))})
    n_positions = max(item.position for item in items) + 1
    if filled[-1] < len(rows) <= n_positions:
        row_at = {position: position for position in filled}
    elif (
        len(filled) == len(rows) and len(items) >= n_positions
    ):  # the blank lines stand for blank lines of the course
        row_at = {position: at for at, position in enumerate(filled)}
    else:
        raise InputError(
            f"has translations for {filled[-1] + 1} lines, but the course has {len(rows)} prompts. "
            "Give one line for each, or use a form that names the prompt: JSONL, STAPLE or TSV.",
            path,
        )
    found: dict[int, list[_Item]] = defaultdict(list)
    for item in items:
        if item.position in row_at:
            found[row_at[item.position]].append(item)
    return found
