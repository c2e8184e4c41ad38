"""STAPLE files: blocks of `id|prompt`, then `translation|weight` lines (predictions have no weights)."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TextIO

from otherwords.errors import InputError
from otherwords.files.lines import StrPath, read_lines

_MAX_WEIGHT = 1e100  # so that sums stay finite
_HEADER = re.compile(r"([^|\t]+)\|(.*)")
_OFFICIAL_HEADER = re.compile(r"prompt_[0-9a-f]{32}\|")
_PLAINLY_AN_ID = re.compile(r"(?=[\w.:-]*?[\d_])[\w.:-]*+\|")
_WEIGHTED = re.compile(r"(.*)\|\s*([-+]?(?:\d++[.,]?\d*+|\.\d++)(?:[eE][-+]?\d+)?)")


@dataclass
class WeightedSet:
    """A prompt and its translations, in file order. `weighted` is false if the file gave no weights."""

    id: str
    prompt: str
    translations: list[tuple[str, float]] = field(default_factory=list)
    weighted: bool = False
    line: int = 0

    def heaviest(self, n: int | None = None) -> list[tuple[str, float]]:
        return sorted(self.translations, key=lambda translation: -translation[1])[:n]


def looks_like_staple(first_lines: Iterable[str]) -> bool:
    """Whether a file that starts with these lines is STAPLE, not a table or plain sentences."""
    lines = [line.strip() for line in first_lines]
    starts = [line for before, line in zip(["", *lines], lines, strict=False) if line and not before]
    if not starts or any("\t" in line or "|||" in line for line in lines):
        return False
    if _OFFICIAL_HEADER.match(starts[0]):
        return True
    if not all((header := _HEADER.fullmatch(line)) and header[2] for line in starts):
        return False
    if any(map(_WEIGHTED.fullmatch, lines)):
        return True
    table = all("|" in line for line in lines if line)
    # With no weights and no blank line, only its id tells a block from sentences whose first has a bar.
    return not table and ("" in lines or bool(_PLAINLY_AN_ID.match(starts[0])))


def read_staple(path: StrPath) -> Iterator[WeightedSet]:
    return parse_staple(read_lines(path), path)


def parse_staple(lines: Iterable[str], path: StrPath) -> Iterator[WeightedSet]:
    """
    >>> [block.translations for block in parse_staple(["a|Hi!", "Oi!|0.75", "Olá!|0.25"], "gold.txt")]
    [[('Oi!', 0.75), ('Olá!', 0.25)]]
    """
    block: WeightedSet | None = None
    first_lines: dict[str, int] = {}
    after_blank = True
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line:
            after_blank = True
            continue
        if block is None or after_blank or _OFFICIAL_HEADER.match(line):
            if block is not None:
                yield block
            block = _start_block(line, path, number)
            if first_lines.setdefault(block.id, number) != number:
                raise InputError(
                    f"the id {block.id!r} is also on line {first_lines[block.id]}. Give each prompt its own.",
                    path,
                    number,
                )
        else:
            _add_translation(block, line, path, number)
        after_blank = False
    if block is not None:
        yield block


def _start_block(line: str, path: StrPath, number: int) -> WeightedSet:
    header = _HEADER.fullmatch(line)
    if header is None or (_WEIGHTED.fullmatch(line) and 0 < _weight(header[2].rpartition("|")[2]) < 1):
        raise InputError(
            "expected `id|prompt` at the start of a block. Keep blank lines between blocks only.",
            path,
            number,
        )
    return WeightedSet(header[1].strip(), header[2].strip(), line=number)


def _weight(text: str) -> float:
    return float(text.replace(",", "."))


def _add_translation(block: WeightedSet, line: str, path: StrPath, number: int) -> None:
    weighted = _WEIGHTED.fullmatch(line)
    if not block.translations:
        block.weighted = weighted is not None
    if not block.weighted:
        block.translations.append((line, 1.0))
    elif weighted is None or not 0 <= _weight(weighted[2]) <= _MAX_WEIGHT:
        raise InputError(
            "expected `translation|weight`, with a weight of 0 or more. If a new prompt starts here, "
            "put a blank line above it.",
            path,
            number,
        )
    else:
        block.translations.append((weighted[1].strip(), _weight(weighted[2])))


def write_staple(sets: Iterable[WeightedSet], stream: TextIO) -> None:
    for block in sets:
        stream.write(f"{block.id}|{_one_line(block.prompt)}\n")
        for text, weight in block.translations:
            stream.write(f"{_one_line(text)}|{weight!r}\n" if block.weighted else f"{_one_line(text)}\n")
        stream.write("\n")


def _one_line(text: str) -> str:
    return text.replace("\n", " ")
