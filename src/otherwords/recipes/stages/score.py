"""`score` as a stage: several systems in one table, with intervals and tests against a baseline."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from otherwords.errors import InputError
from otherwords.files.corpus import Corpus, Pair, find_corpora, open_corpus, read_corpus
from otherwords.files.lines import read_lines
from otherwords.files.staple import WeightedSet, read_staple
from otherwords.metrics.report import Report
from otherwords.recipes.blocks import Bars, Cell, Estimate, Table
from otherwords.recipes.estimates import estimate, layout_of
from otherwords.recipes.job import Job
from otherwords.recipes.stage import Input, Language, Stage

_STAPLE_COLUMNS = ("precision", "weighted_recall", "macro_f1", "weighted_macro_f1")
_SAMPLES, _SAMPLE_ANSWERS = 3, 3
_ONLY_FOR = {
    "top": "staple",
    "heaviest": "bleu",
    "lowercase": "bleu",
    "tokenize": "bleu",
    "tables": "responses",
}


class Score(Stage):
    metric: Literal["bleu", "staple", "responses"]
    gold: Input
    systems: dict[str, Input] = Field(min_length=1)
    source: Language = "en"
    target: Language = "pt"
    baseline: str | None = None
    samples: int = Field(1000, ge=10, le=100_000)
    top: int | None = Field(None, ge=1)
    heaviest: int | None = Field(None, ge=1)
    lowercase: bool | None = None
    tokenize: Literal["13a", "intl", "zh", "char", "none"] | None = None
    tables: Input | None = None  # the schema; pydantic keeps that name for itself

    outputs = ("scores.json",)
    headline = True

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.baseline is not None and self.baseline not in self.systems:
            raise ValueError(f"the baseline is not one of the systems: {', '.join(self.systems)}.")
        for name, metric in _ONLY_FOR.items():
            if getattr(self, name) is not None and self.metric != metric:
                raise ValueError(f"{name} is only for the metric {metric}. Leave it out.")
        return self

    def _reports(self) -> list[Report]:
        paths = list(self.systems.values())
        if self.metric == "staple":
            from otherwords.metrics.staple_files import score_staple

            for path in paths:
                if Path(path).name == "best.txt" and Path(path).with_name("sets.txt").exists():
                    raise InputError("has lines, not sets. Name the stage's sets, as @STAGE/sets.txt.", path)
            return score_staple(self.gold, paths, self.top)
        if self.metric == "responses":
            from otherwords.sql.scoring import score_with_consistency

            return score_with_consistency(self.gold, paths, schema=self.tables)
        from otherwords.metrics.translation_files import Settings, score_translations

        settings = Settings(self.lowercase, self.tokenize, self.heaviest or 1, (self.source, self.target))
        return score_translations([self.gold], paths, settings)

    def run(self, job: Job) -> None:
        reports = dict(zip(self.systems, self._reports(), strict=True))
        first = next(iter(reports.values()))
        names = _STAPLE_COLUMNS if self.metric == "staple" else tuple(first.scores)
        estimates = {
            system: {name: estimate(report.scores[name], self.samples) for name in names}
            for system, report in reports.items()
        }
        if self.baseline:
            for system in [system for system in reports if system != self.baseline]:
                reports[system] = reports[system].against(reports[self.baseline], self.samples)
        records = {
            system: report.as_dict() | {"intervals": {n: e.interval for n, e in estimates[system].items()}}
            for system, report in reports.items()
        }
        (job.folder / "scores.json").write_text(json.dumps(records, indent=1) + "\n", "utf-8")
        job.count({"systems": len(reports), **dict(islice(first.counts.items(), 1))})
        job.show(self._table(reports, estimates))
        if len(reports) > 1:
            label = first.scores[first.main].label
            bars = {system: figures[first.main] for system, figures in estimates.items()}
            job.show(Bars(caption=f"{label}, with 95% intervals", axis=label, bars=bars))
        if self.metric != "responses":
            job.show(*self._samples())

    def _table(self, reports: dict[str, Report], estimates: dict[str, dict[str, Estimate]]) -> Table:
        first = next(iter(reports.values()))
        main = first.scores[first.main]
        columns = ["System", *(first.scores[name].label for name in next(iter(estimates.values())))]
        note = f"Under each figure is its 95% interval, from {self.samples:,} bootstrap resamples."
        if self.baseline:
            columns += [f"{main.label} against {self.baseline}", "p"]
            note += " The difference and its p-value are by paired bootstrap."
        rows: list[list[Cell]] = []
        for system, report in reports.items():
            rows.append([system, *estimates[system].values()])
            if compared := report.comparisons.get(report.main):
                layout = "+" + layout_of(main)
                rows[-1] += [
                    Estimate(value=compared.difference, interval=compared.interval, layout=layout),
                    Estimate(value=compared.p_value, layout=".3f"),
                ]
            elif self.baseline:
                rows[-1] += [None, None]
        return Table(caption="Scores", columns=columns, rows=rows, note=f"{note} Signature: {main.signature}")

    def _samples(self) -> list[Table]:
        corpus = find_corpora([self.gold], self.source, self.target)[0]
        tables = []
        for number, entry in enumerate(islice(_gold_entries(corpus), _SAMPLES)):
            rows: list[list[Cell]] = [["Reference", [text for text, _ in entry.heaviest(_SAMPLE_ANSWERS)]]]
            rows += [[name, _outputs_for(path, number, entry.id)] for name, path in self.systems.items()]
            caption = f"Sample {number + 1}" + (f": {entry.prompt}" if entry.prompt else "")
            tables.append(Table(caption=caption, columns=["System", "Output"], rows=rows))
        return tables


def _gold_entries(corpus: Corpus) -> Iterator[WeightedSet]:
    try:
        for entry in read_corpus(corpus, plain_lines=True):
            if isinstance(entry, Pair):
                entry = WeightedSet(
                    "", entry.source if entry.source != entry.target else "", [(entry.target, 1)]
                )
            yield entry
    except InputError:  # several references in columns, which only the scorer reads
        return


def _outputs_for(path: str, number: int, id: str) -> list[str]:
    if open_corpus(path)[0] == "staple":
        blocks = read_staple(path)
        found = (block for block in blocks if block.id == id) if id else islice(blocks, number, None)
        return [text for block in islice(found, 1) for text, _ in block.translations[:_SAMPLE_ANSWERS]]
    lines = islice(read_lines(path), number, number + 1)
    return [
        json.loads(line)["text"] if line.startswith('{"') and path.endswith(".jsonl") else line
        for line in lines
    ]
