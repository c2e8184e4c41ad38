"""Scoring SQL responses: JSONL records, matched by id, or plain lines."""

import logging
from collections.abc import Callable, Sequence
from typing import NamedTuple

from otherwords.errors import InputError
from otherwords.files.jsonl import Record, parse_jsonl
from otherwords.files.lines import StrPath, read_lines
from otherwords.metrics.bleu import bleu, chrf
from otherwords.metrics.pairing import by_id, by_line, need_items, without_blank_end
from otherwords.metrics.report import Report
from otherwords.metrics.score import Score

_log = logging.getLogger(__name__)

# Further scores, from the gold's records and a text for each.
Judge = Callable[[Sequence[Record], Sequence[str]], list[Score]]


class _Responses(NamedTuple):
    texts: list[str]
    ids: list[str] | None  # if every record has its own
    records: Sequence[Record] = ()


def score_responses(
    gold_path: StrPath, systems: Sequence[StrPath], judge: Judge | None = None
) -> list[Report]:
    """A report for each file in `systems`: BLEU on 13a tokens and chrF, both lower-cased."""
    gold = _read(gold_path, ("response", "text"), may_fail=False)
    need_items(len(without_blank_end(gold.texts)), gold_path)
    return [_report(gold, gold_path, path, judge) for path in systems]


def _report(gold: _Responses, gold_path: StrPath, path: StrPath, judge: Judge | None) -> Report:
    found = _read(path, ("text", "response"), may_fail=True)
    references = [[text] for text in without_blank_end(gold.texts)]
    if gold.ids and found.ids:
        predicted = by_id(dict(zip(found.ids, found.texts, strict=True)), path, gold.ids, "")
    else:
        predicted = by_line(found.texts, path, len(references), gold_path)
    scores = {"bleu": bleu(references, predicted, lowercase=True), "chrf": chrf(references, predicted, True)}
    if judge and gold.records:
        scores |= {score.name: score for score in judge(gold.records, predicted)}
    return Report(scores, "bleu", {"responses": len(predicted), "missing": predicted.count("")})


def _read(path: StrPath, names: tuple[str, str], may_fail: bool) -> _Responses:
    lines = list(read_lines(path))
    first = next(filter(None, map(str.strip, lines)), "")
    if first != "[" and not first.startswith(("{", "[{")):
        return _Responses(lines, None)
    texts: list[str] = []
    first_lines: dict[str, int] = {}
    failed = 0
    numbered = list(parse_jsonl(lines, path))
    for number, record in numbered:
        text = next((record[name] for name in names if isinstance(record.get(name), str)), None)
        if may_fail and text is None and "error" in record:
            text, failed = "", failed + 1
        if text is None or not (may_fail or text.strip()):
            raise InputError(f"the record has no {names[0]!r}. Put the response in that field.", path, number)
        texts.append(text)
        if (id := record.get("id")) is not None and first_lines.setdefault(str(id), number) != number:
            raise InputError(
                f"the id {id!r} is also on line {first_lines[str(id)]}. Give each record its own.",
                path,
                number,
            )
    if failed:
        _log.warning("%s: records with an error, scored as empty: %d.", path, failed)
    ids = list(first_lines) if len(first_lines) == len(texts) else None
    return _Responses(texts, ids, [record for _, record in numbered])
