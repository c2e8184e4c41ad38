"""Answer sets as tables for people to read.

The lines are laid out here because Rich's tables take minutes over a whole course.
"""

import json
import os
import re
import shutil
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TextIO

from rich.cells import cell_len

from otherwords.answers.keys import answer_key
from otherwords.answers.sets import Answer, AnswerSet

_BOLD, _DIM = "1", "2"
_COLOURS = {"accept": "32", "review": "33", "reject": "31"}
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_LEFT = "  {:<6}  {:>6}  {:>4}  "
_INDENT = len(_LEFT.format("", "", ""))
_NARROWEST_WHY = 10


@dataclass(frozen=True)
class _Page:
    width: int
    coloured: bool

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.coloured and text else text


def column_text(value: Any) -> str:
    """A value of a course's column, as one cell."""
    if isinstance(value, list):
        return " | ".join(map(column_text, value))
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)


def write_tables(sets: Iterable[AnswerSet], stream: TextIO, n_shown: int | None = None) -> None:
    live = stream.isatty()
    coloured = live and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    page = _Page(shutil.get_terminal_size().columns if live else 1000, coloured)
    for number, found in enumerate(sets):
        stream.write("\n" * bool(number) + "".join(f"{line}\n" for line in _table(found, page, n_shown)))
        if live:
            stream.flush()


def inert(text: str) -> str:
    return _CONTROL.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def _table(found: AnswerSet, page: _Page, n_shown: int | None) -> Iterator[str]:
    yield page.paint(inert(found.prompt), _BOLD)
    details = [f"{name}: {text}" for name, value in found.columns.items() if (text := column_text(value))]
    yield page.paint(inert("  " + " · ".join([found.summary, *details])), _DIM)
    shown = found.answers[:n_shown]
    if not shown:
        return
    widest = max(len("answer"), *(cell_len(inert(answer.text)) for answer in shown))
    width = min(widest, page.width - _INDENT - 2 - _NARROWEST_WHY)
    yield page.paint(_LEFT.format("status", "weight", "sure") + "answer".ljust(width) + "  why", _DIM)
    first_words = set(map(answer_key, shown[0].text.split()))
    for answer in shown:
        yield from _answer_lines(answer, width, first_words, page)
    if len(found) > len(shown):
        yield page.paint(f"  … and {len(found) - len(shown)} more (--all shows them)", _DIM)


def _answer_lines(answer: Answer, width: int, first_words: set[str], page: _Page) -> Iterator[str]:
    """An answer is never broken. Its reasons go beside it where they fit, and otherwise below."""
    text, why = inert(answer.text), inert(answer.why)
    line = _figures(answer, page) + _with_changes_marked(text, first_words, page)
    width = max(width, cell_len(text))
    if _INDENT + width + 2 + cell_len(why) <= page.width:
        yield line + " " * (width - cell_len(text) + 2) + page.paint(why, _DIM)
        return
    yield line
    for part in textwrap.wrap(why, max(page.width - _INDENT - 2, _NARROWEST_WHY)):
        yield " " * (_INDENT + 2) + page.paint(part, _DIM)


def _figures(answer: Answer, page: _Page) -> str:
    weight = "<0.1%" if 0 < answer.weight < 0.001 else f"{answer.weight:.1%}"
    sure = "99%" if 0.99 < answer.confidence < 1 else f"{answer.confidence:.0%}"
    line = _LEFT.format(answer.status, weight, sure)
    return line.replace(answer.status, page.paint(answer.status, _COLOURS[answer.status]))


def _with_changes_marked(text: str, first_words: set[str], page: _Page) -> str:
    if not page.coloured:
        return text
    return " ".join(
        word if answer_key(word) in first_words else page.paint(word, _BOLD) for word in text.split(" ")
    )
