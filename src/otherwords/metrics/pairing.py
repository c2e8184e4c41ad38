"""Putting each prediction beside its gold item: by line, or by id."""

import logging
from collections.abc import Collection, Mapping
from itertools import islice
from typing import TypeVar

from otherwords.errors import InputError
from otherwords.files.lines import StrPath
from otherwords.plurals import counted

T = TypeVar("T")

_log = logging.getLogger(__name__)


def by_line(lines: list[str], path: StrPath, n_gold: int, gold_path: StrPath, fix: str = "") -> list[str]:
    """Exactly `n_gold` lines. Blank lines after those are dropped; any other mismatch is refused."""
    if len(lines) < n_gold or any(map(str.strip, lines[n_gold:])):
        raise InputError(
            f"has {counted(len(lines), 'line')}, but {gold_path} has {n_gold:,}. "
            + (fix or "Give one line for each gold line, in the same order."),
            path,
        )
    return lines[:n_gold]


def without_blank_end(lines: list[str], keep: int = 0) -> list[str]:
    """Drop blank lines from the end, but leave the first `keep` lines."""
    end = len(lines)
    while end > keep and not lines[end - 1].strip():
        end -= 1
    return lines[:end]


def by_id(predicted: Mapping[str, T], path: StrPath, gold_ids: Collection[str], missing: T) -> list[T]:
    """The predictions in gold order. What is not there counts as `missing`, and never as skipped."""
    known = set(gold_ids)
    if predicted and known.isdisjoint(predicted):
        raise InputError(
            f"shares no id with the gold file: it starts with {next(iter(predicted))!r}, and the gold with "
            f"{next(iter(gold_ids))!r}. Give each prediction its gold item's id.",
            path,
        )
    _warn(
        path, [id for id in gold_ids if id not in predicted], "gold ids with no prediction, scored as empty"
    )
    _warn(path, [id for id in predicted if id not in known], "ids that the gold lacks, not scored")
    return [predicted.get(id, missing) for id in gold_ids]


def _warn(path: StrPath, ids: list[str], what: str) -> None:
    if ids:
        _log.warning("%s: %s: %d (such as %s).", path, what, len(ids), ", ".join(islice(ids, 3)))


def need_items(count: int, gold_path: StrPath) -> None:
    if not count:
        raise InputError("is empty, so there is nothing to score. Check the path.", gold_path)
