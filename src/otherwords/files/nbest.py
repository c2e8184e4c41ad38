"""Translating a file, and the forms in which translations are written."""

import io
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from pathlib import Path
from typing import Literal

from otherwords import progress
from otherwords.errors import InputError
from otherwords.files.atomic import write_text
from otherwords.files.corpus import warn_if_parallel
from otherwords.files.jsonl import write_record
from otherwords.files.lines import StrPath, read_line_blocks
from otherwords.translator import Candidate, Translator

NbestFormat = Literal["text", "jsonl", "moses"]

_MOSES_LINE = re.compile(r"\s*(\d{1,9})\s\|\|\|(.*?)(?:\|\|\|.*)?")
_BATCH_LINES, _BATCH_CANDIDATES = 512, 20_000


def translate_file(
    translator: Translator, input: StrPath, output: StrPath, n: int, form: NbestFormat
) -> None:
    """Streams: lines from a pipe are answered as they arrive."""
    if form == "text" and n > 1:
        raise InputError("--format text has one line for each input line. Use jsonl or moses with --nbest.")
    warn_if_parallel(input)
    batch_size, number = min(_BATCH_LINES, 1 + _BATCH_CANDIDATES // n), 0
    with write_text(output) as stream, _progress(input, output) as advance:
        for block in read_line_blocks(input):
            for first in range(0, len(block), batch_size):
                lines = block[first : first + batch_size]
                for line, candidates in zip(lines, translator.nbest(lines, n), strict=True):
                    stream.write(format_nbest(form, number, line, candidates))
                    number += 1
                stream.flush()
                advance(len(lines))


def _progress(input: StrPath, output: StrPath) -> AbstractContextManager[Callable[[float], None]]:
    """A bar would garble translations that are printed to the same terminal."""
    if not progress.is_shown() or (str(output) == "-" and sys.stdout.isatty()):
        return nullcontext(lambda amount: None)
    n_lines = sum(map(len, read_line_blocks(input))) if Path(input).is_file() else None
    return progress.step("Translating", n_lines)


def format_nbest(form: NbestFormat, number: int, source: str, candidates: Sequence[Candidate]) -> str:
    """The lines for input line `number`, counted from 0.

    >>> print(format_nbest("moses", 0, "Hi!", [Candidate("Oi!", -1.5, {"lm": -3.0})]), end="")
    0 ||| Oi! ||| lm= -3 ||| -1.5
    """
    if form == "text":
        return candidates[0].text + "\n"
    if form == "jsonl":
        listed = [
            {
                "text": one.text,
                "score": round(one.score, 4),
                "features": {name: round(value, 4) for name, value in one.features.items()},
            }
            for one in candidates
        ]
        record = {"source": source, "text": candidates[0].text, "candidates": listed}
        write_record(record, line := io.StringIO())
        return line.getvalue()
    lines = []
    for one in candidates:
        # Moses's own escape, so that the text cannot end its field.
        text = one.text.replace("&#", "&amp;#").replace("|||", "&#124;" * 3)
        features = _feature_template(tuple(one.features)) % tuple(one.features.values())
        lines.append(f"{number} ||| {text} ||| {features} ||| {one.score:.7g}\n")
    return "".join(lines)


def looks_like_moses(lines: Sequence[str]) -> bool:
    return _MOSES_LINE.fullmatch(next(filter(str.strip, lines), "")) is not None


def parse_moses(lines: Sequence[str], path: StrPath) -> Iterator[tuple[int, int, str]]:
    """For each entry of an n-best list: its line, the number of its sentence, and its text.

    >>> list(parse_moses(format_nbest("moses", 4, "", [Candidate("a ||| &#1", 0.0)]).splitlines(), "-"))
    [(1, 4, 'a ||| &#1')]
    """
    for number, line in enumerate(lines, 1):
        if found := _MOSES_LINE.fullmatch(line):
            yield number, int(found[1]), found[2].strip().replace("&#124;", "|").replace("&amp;#", "&#")
        elif line.strip():
            raise InputError(
                "expected `number ||| translation`, as on the first line. Mend or remove it.", path, number
            )


@cache
def _feature_template(names: tuple[str, ...]) -> str:
    return " ".join(f"{name.replace('%', '%%')}= %.6g" for name in names)
