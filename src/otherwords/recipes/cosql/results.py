"""The stage that scores every system, and sets the paper's figures and findings beside the run's."""

import json
from collections.abc import Mapping
from itertools import pairwise

from pydantic import Field

from otherwords.metrics.report import Report
from otherwords.metrics.score import Comparison, paired_bootstrap
from otherwords.recipes.blocks import Bars, Cell, Estimate, Table
from otherwords.recipes.cosql.findings import MODELS, PAPER_BLEU, compare_findings
from otherwords.recipes.estimates import estimate
from otherwords.recipes.job import Job
from otherwords.recipes.stage import Input, Stage
from otherwords.sql.scoring import score_with_consistency

_METRICS = {"bleu": "BLEU", "chrf": "chrF", "blec": "BLEC, %", "check": "check, %"}
_NUMBERED = [f"{number}. {name}" for number, name in enumerate(MODELS, 1)]


class Results(Stage):
    gold: Input
    tables: Input | None = None  # the schema
    models: list[Input] = Field(min_length=len(MODELS), max_length=len(MODELS))
    others: dict[str, Input] = Field(default={})
    samples: int = Field(2000, ge=100, le=1_000_000)

    outputs = ("scores.json",)
    headline = True

    def run(self, job: Job) -> None:
        files = dict(zip(_NUMBERED, self.models, strict=True)) | self.others | {"The references": self.gold}
        scored = score_with_consistency(self.gold, list(files.values()), schema=self.tables)
        reports = dict(zip(files, scored, strict=True))
        scores = {name: report.as_dict() for name, report in reports.items()}
        (job.folder / "scores.json").write_text(json.dumps(scores, indent=1), "utf-8")
        bars = {name: estimate(reports[name].scores["bleu"]) for name in [*_NUMBERED, *self.others]}
        job.show(self._scores(reports), self._findings(reports))
        if len(self.others) > 1:
            job.show(self._beyond(reports))
        job.show(Bars(caption="BLEU of each system", axis="BLEU", bars=bars))

    def _scores(self, reports: Mapping[str, Report]) -> Table:
        rows: list[list[Cell]] = []
        for number, (name, report) in enumerate(reports.items(), 1):
            paper = Estimate(value=PAPER_BLEU[number]) if number in PAPER_BLEU else None
            scores = [report.scores.get(metric) for metric in _METRICS]
            rows.append([name, paper, *(estimate(score) if score else None for score in scores)])
        rows[-1][2:4] = None, None  # the references against themselves
        return Table(
            caption="Responses to the development set",
            columns=["System", "The paper's BLEU", *_METRICS.values()],
            rows=rows,
            note="The paper's text gives BLEU for three models only. Longer means dropout 0.5 for 0.4, "
            "and 20 steps for every 12. BLEC and check are the shares of responses that pass each.",
        )

    def _findings(self, reports: Mapping[str, Report]) -> Table:
        bleu = [reports[name].scores["bleu"] for name in _NUMBERED]
        rows: list[list[Cell]] = []
        for finding, comparison in compare_findings(bleu, self.samples):
            paper = finding.paper_difference
            models = f"{finding.model} against {finding.against}"
            reported = None if paper is None else Estimate(value=paper, layout="+.2f")
            rows.append([finding.claim, models, reported, *_cells(comparison), finding.verdict(comparison)])
        return Table(
            caption="The paper's findings",
            columns=["Finding", "Models", "The paper's gain", "Gain in BLEU", "p", "Verdict"],
            rows=rows,
            note=f"By a paired bootstrap of {self.samples:,} resamples, at p < 0.05, uncorrected "
            "for the number of tests and for picking the best of the others on the same set. BLEU is "
            "lower-cased, so true-casing counts only through what a model learns. "
            "The test resamples the examples, and does not cover the chance in training. "
            "A finding of no gain holds unless there is a clear one.",
        )

    def _beyond(self, reports: Mapping[str, Report]) -> Table:
        bleu = {name: reports[name].scores["bleu"] for name in self.others}
        return Table(
            caption="The other systems, each against the one before",
            columns=["System", "Against", "Gain in BLEU", "p"],
            rows=[
                [name, before, *_cells(paired_bootstrap(bleu[name], bleu[before], self.samples))]
                for before, name in pairwise(bleu)
            ],
        )


def _cells(comparison: Comparison) -> list[Cell]:
    gain = Estimate(value=comparison.difference, interval=comparison.interval, layout="+.2f")
    return [gain, Estimate(value=comparison.p_value, layout=".4f")]
