"""Logic consistency: the share of responses that are true to their query, by BLEC and by `check`."""

import logging
from collections.abc import Sequence
from importlib.metadata import version

import numpy as np

from otherwords.errors import InputError
from otherwords.files.jsonl import Record
from otherwords.files.lines import StrPath
from otherwords.metrics import blec
from otherwords.metrics.report import Report
from otherwords.metrics.response_files import score_responses
from otherwords.metrics.score import Score, ratio
from otherwords.sql.batches import prepare_record, with_known_names
from otherwords.sql.checking.judging import check_inputs
from otherwords.sql.inputs.prepare import Context, Inputs
from otherwords.sql.parsing import dialect_name

log = logging.getLogger(__name__)


def score_with_consistency(
    gold: StrPath,
    systems: Sequence[StrPath],
    *,
    schema: StrPath | None = None,
    glossary: StrPath | None = None,
    dialect: str | None = None,
) -> list[Report]:
    """A report for each file in `systems`. It has the two rates if `gold` has queries."""
    given = [name for name, path in (("schema", schema), ("glossary", glossary)) if path]
    signature = "|".join(["check", *given, f"version:{version('otherwords')}"])
    with Context(schema=schema, glossary=glossary, dialect=dialect) as context:
        return score_responses(gold, systems, _Consistency(gold, context, dialect, signature))


class _Consistency:
    """A record that cannot be read is left out of both rates, for every system. An empty response fails."""

    def __init__(self, gold: StrPath, context: Context, dialect: str | None, signature: str):
        self._gold, self._context, self._dialect, self._signature = gold, context, dialect, signature
        self._cases: dict[int, tuple[Record, Inputs]] | None = None

    def __call__(self, records: Sequence[Record], texts: Sequence[str]) -> list[Score]:
        if self._cases is None:
            self._cases = self._read(list(map(with_known_names, records)))
        if not self._cases:
            return []
        counts = np.zeros((2, len(records), 2))  # for each rate and record: passed, judged
        for index, (record, inputs) in self._cases.items():
            dialect = dialect_name(record.get("dialect") or self._dialect)
            counts[0, index] = blec.passes_blec(record["query"], texts[index], dialect), 1
            counts[1, index] = _passes_check(inputs, texts[index]), 1
        return [
            Score(label.lower(), label, signature, rows, lambda sums: 100 * ratio(*sums))
            for label, signature, rows in zip(
                ("BLEC", "Check"), (blec.SIGNATURE, self._signature), counts, strict=True
            )
        ]

    def _read(self, records: list[Record]) -> dict[int, tuple[Record, Inputs]]:
        cases, problems = {}, []
        for index, record in enumerate(records):
            try:
                cases[index] = record, prepare_record(record, self._context, {})
            except InputError as error:
                problems.append(f"Record {index + 1}: {error}")
        if problems and any("query" in record for record in records):
            left_out = f"records left out of the consistency rates: {len(problems)}"
            log.warning("%s: %s. %s", self._gold, left_out, problems[0])
        return cases


def _passes_check(inputs: Inputs, text: str) -> bool:
    try:
        return check_inputs(inputs, text).ok
    except InputError:  # it is empty, or too long to check
        return False
