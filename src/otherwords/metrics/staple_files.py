"""Scoring a STAPLE file of predictions against one of gold sets."""

import logging
from collections.abc import Iterable, Sequence

from otherwords.errors import InputError
from otherwords.files.lines import StrPath
from otherwords.files.staple import WeightedSet, read_staple
from otherwords.metrics.pairing import by_id, need_items
from otherwords.metrics.report import Report
from otherwords.metrics.staple import staple_scores

_log = logging.getLogger(__name__)


def checked_gold(blocks: Iterable[WeightedSet], path: StrPath) -> list[WeightedSet]:
    gold = list(blocks)
    need_items(len(gold), path)
    for block in gold:
        if not any(weight for _, weight in block.translations):
            raise InputError(
                f"the prompt {block.id!r} has no translation that weighs over 0. Add one, or remove it.",
                path,
                block.line,
            )
    return gold


def score_staple(gold_path: StrPath, systems: Sequence[StrPath], top: int | None = None) -> list[Report]:
    """A report for each file in `systems`, on the first `top` predictions for each prompt (default: all)."""
    gold = checked_gold(read_staple(gold_path), gold_path)
    if not any(block.weighted for block in gold):
        _log.warning("%s has no weights, so all weigh the same. The gold file comes first.", gold_path)
    return [_report(gold, path, top) for path in systems]


def _report(gold: list[WeightedSet], path: StrPath, top: int | None) -> Report:
    found = {block.id: [text for text, _ in block.translations[:top]] for block in read_staple(path)}
    predicted = by_id(found, path, [block.id for block in gold], [])
    scores = staple_scores([block.translations for block in gold], predicted)
    return Report(scores, "weighted_macro_f1", {"prompts": len(gold), "missing": predicted.count([])})
