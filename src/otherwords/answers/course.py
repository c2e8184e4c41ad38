"""Reading a course: its rows checked, joined to outside translations, and each given an id of its own."""

import hashlib
import json
import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from otherwords.answers.cells import clean
from otherwords.answers.entries import read_entries
from otherwords.answers.headers import Headers, Layout
from otherwords.answers.keys import answer_key, prompt_id
from otherwords.answers.rows import CourseRow, Entry, Texts, kind_names, make_row
from otherwords.answers.translations import with_translations
from otherwords.errors import InputError
from otherwords.files.lines import StrPath
from otherwords.text.languages import language_tag

MAX_ERRORS_SHOWN = 10

log = logging.getLogger(__name__)


def read_course(
    path: StrPath,
    *,
    source: str = "en",
    target: str = "pt",
    layout: Layout | None = None,
    without: Texts = (),
    translations: Sequence[StrPath] = (),
    n_staple_references: int = 0,
) -> list[CourseRow]:
    """The rows of a CSV, TSV, XLSX, JSONL, STAPLE or plain text file; `-` is standard input.

    `without` turns kinds of variation off for every row. A STAPLE file's translations are usually the gold
    that the result will be scored against, so only the `n_staple_references` heaviest become references.
    """
    headers = Headers(language_tag(source), language_tag(target), layout or Layout())
    rows = _rows(list(read_entries(str(path), headers, n_staple_references)), kind_names(without))
    if not rows:
        raise InputError("has no prompts. Give it one prompt a line, or rows under a `prompt` header.", path)
    rows = _with_distinct_ids(with_translations(rows, translations, source, target))
    bare = [row for row in rows if not row.references and not row.translations]
    if 0 < len(bare) < len(rows):
        log.warning("%s", bare[0].error(f"{bare[0].prompt!r} has no reference{_and_more(len(bare) - 1)}."))
    return rows


def _and_more(n_rows: int) -> str:
    return f" (and {n_rows} more like it)" if n_rows else ""


def _rows(entries: list[Entry], without: frozenset[str]) -> list[CourseRow]:
    """Every row's error is reported at once, so that an author can mend a course in one go."""
    rows: list[CourseRow] = []
    errors: list[InputError] = []
    ids = ["".join(entry.cells.get("id", ())) for entry in entries]
    if all(re.fullmatch(r"(\d+\.0)?", id) for id in ids):  # as data frames write whole numbers
        ids = [id.removesuffix(".0") for id in ids]
    for entry, id in zip(entries, ids, strict=True):
        try:
            rows += _row(entry, id, without)
        except InputError as error:
            errors.append(InputError(error.message, entry.place, entry.line))
    if errors:
        first, others = errors[0], [f"\n{error}" for error in errors[1:MAX_ERRORS_SHOWN]]
        rest = f"\n... and {len(errors) - MAX_ERRORS_SHOWN} more rows." if errors[MAX_ERRORS_SHOWN:] else ""
        raise InputError(first.message + "".join(others) + rest, first.path, first.line)
    return rows


def _row(entry: Entry, id: str, without: frozenset[str]) -> Iterable[CourseRow]:
    cells = defaultdict(tuple, entry.cells)
    if not any(clean(text) for role in entry.cells.keys() - {"id"} for text in cells[role]):
        log.warning("%s", InputError("skipped, since it has no prompt.", entry.place, entry.line))
        return
    row = make_row(
        "".join(cells["prompt"]),
        cells["reference"],
        id=id,
        keep=cells["keep"],
        wrong=cells["wrong"],
        without=[*cells["without"], *without],
        columns=entry.columns,
    )
    yield replace(row, path=entry.place, line=entry.line)


def _with_distinct_ids(rows: list[CourseRow]) -> list[CourseRow]:
    """Rows that repeat a prompt are one exercise, unless they disagree about a column."""
    exercises: list[list[CourseRow]] = []
    by_id: dict[str, list[list[CourseRow]]] = defaultdict(list)
    for row in rows:
        earlier = by_id[row.id]
        if earlier and _continues(earlier[-1][0], row):
            earlier[-1].append(row)
        elif earlier and row.id != prompt_id(row.prompt):
            first = earlier[0][0]
            raise row.error(
                f"the id {row.id!r} is also at {first.path}:{first.line}. "
                "Give each row its own, or empty the cell to have one made from the prompt."
            )
        else:
            exercises.append([row])
            earlier.append(exercises[-1])
    by_new_id: dict[str, list[CourseRow]] = defaultdict(list)
    telling = {id: _telling_columns([group[0] for group in groups]) for id, groups in by_id.items()}
    for group in exercises:
        by_new_id[_id_with(group[0], telling[group[0].id])] += group
    return [_merged(id, group) for id, group in by_new_id.items()]


def _continues(first: CourseRow, row: CourseRow) -> bool:
    agree = all(
        first.columns.get(name) == value for name, value in row.columns.items() if value not in ("", None)
    )
    return agree and prompt_id(first.prompt) == prompt_id(row.prompt)


def _telling_columns(rows: list[CourseRow]) -> list[str]:
    names = sorted({name for row in rows for name in row.columns})
    return [name for name in names if any(row.columns.get(name) != rows[0].columns.get(name) for row in rows)]


def _id_with(row: CourseRow, names: list[str]) -> str:
    """An id that tells exercises with one prompt apart by their contents, whatever their order."""
    values: list[Any] = [row.columns.get(name) for name in names]
    digest = hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:6]
    return f"{row.id}-{digest}" if names else row.id


def _merged(id: str, rows: list[CourseRow]) -> CourseRow:
    first = rows[0]
    if len(rows) > 1:
        log.info(
            "%s",
            rows[1].error(
                f"joined to line {first.line}, which has the same prompt{_and_more(len(rows) - 2)}."
            ),
        )
    translations: dict[str, dict[str, None]] = defaultdict(dict)
    for row in rows:
        for name, texts in row.translations.items():
            translations[name].update(dict.fromkeys(texts))
    references = tuple(dict.fromkeys(text for row in rows for text in row.references))
    for text in references if len(rows) > 1 else ():
        if answer_key(text) in map(answer_key, first.wrong):
            raise first.error(f"{text!r} is wrong here, but a reference in a later row. Take it out of one.")
    settled = frozenset.intersection(*(row.settled for row in rows))
    return replace(
        first,
        id=id,
        references=references,
        settled=settled,
        translations={name: tuple(texts) for name, texts in translations.items()},
    )
