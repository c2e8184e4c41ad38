"""Scoring files of `i-j` links. A line is links alone, or `source TAB target TAB links`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from otherwords.errors import InputError
from otherwords.files.lines import StrPath, read_lines
from otherwords.metrics.aer import GoldLinks, Link, alignment_scores
from otherwords.metrics.pairing import by_line, need_items, without_blank_end
from otherwords.metrics.report import Report

_LINK = re.compile(r"([0-9]{1,9})([-pP?])([0-9]{1,9})")
_EXTRA_PAIRS = "Give one line for each gold pair; `align --learn-from` adds pairs that it does not print."


class _Line(NamedTuple):
    links: GoldLinks
    lengths: tuple[int, int] | None  # in tokens, if the line has the sentences


def score_alignment(gold_path: StrPath, systems: Sequence[StrPath]) -> list[Report]:
    """A report for each file in `systems`."""
    lines = list(read_lines(gold_path))
    need_items(len(without_blank_end(lines)), gold_path)
    return [_report(lines, gold_path, path) for path in systems]


def _report(gold_lines: list[str], gold_path: StrPath, path: StrPath) -> Report:
    lines = list(read_lines(path))
    gold_lines = without_blank_end(gold_lines, keep=len(lines))
    lines = by_line(lines, path, len(gold_lines), gold_path, _EXTRA_PAIRS)
    gold, predicted = [], []
    for number, (gold_line, line) in enumerate(zip(gold_lines, lines, strict=True), 1):
        links, lengths = _parse(gold_line, gold_path, number)
        sure, possible = _parse(line, path, number).links
        if lengths:
            _check_positions(links, lengths, gold_path, number)
            _check_positions(GoldLinks(sure, possible), lengths, path, number)
        gold.append(links)
        predicted.append(sure | possible)
    return Report(alignment_scores(gold, predicted), "aer", {"pairs": len(gold)})


def _parse(line: str, path: StrPath, number: int) -> _Line:
    fields = line.split("\t")
    with_sentences = len(fields) >= 3 and not all(map(_LINK.fullmatch, line.split()))
    sure: set[Link] = set()
    possible: set[Link] = set()
    for text in (fields[2] if with_sentences else line).split():
        if not (link := _LINK.fullmatch(text)):
            raise InputError(
                f"expected links such as 3-4 (sure) or 3p4 (possible), found {text[:40]!r}. "
                "Give links alone, or source, target and links with tabs between them.",
                path,
                number,
            )
        (sure if link[2] == "-" else possible).add((int(link[1]), int(link[3])))
    lengths = (len(fields[0].split()), len(fields[1].split())) if with_sentences else None
    return _Line(GoldLinks(sure, possible), lengths)


def _check_positions(links: GoldLinks, lengths: tuple[int, int], path: StrPath, number: int) -> None:
    for i, j in sorted(links.sure | links.possible):
        if i >= lengths[0] or j >= lengths[1]:
            raise InputError(
                f"the link {i}-{j} is outside the gold pair, which has {lengths[0]} and {lengths[1]} tokens. "
                "Count the gold's own tokens from 0, source first.",
                path,
                number,
            )
