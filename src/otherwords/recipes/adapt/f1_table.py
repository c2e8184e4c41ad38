"""Precision, recall and F1 of sets, beside the paper's: its Tables 7 and 8, and ours beyond them."""

import json
from collections.abc import Mapping

from pydantic import Field, model_validator

from otherwords.files.atomic import write_text
from otherwords.files.lines import read_text
from otherwords.files.staple import WeightedSet, read_staple
from otherwords.metrics.score import Score, paired_bootstrap, ratio
from otherwords.metrics.staple import gold_weights, staple_key, staple_scores
from otherwords.recipes.adapt.combining import read_sets
from otherwords.recipes.adapt.rules import Texts, distinct
from otherwords.recipes.blocks import Bars, Cell, Estimate, Table
from otherwords.recipes.estimates import estimate
from otherwords.recipes.job import Job
from otherwords.recipes.stage import Input, Stage

_FIGURES = {
    "precision": "Precision",
    "weighted_recall": "Weighted recall",
    "weighted_macro_f1": "Weighted F1",
}
_F1 = "weighted_macro_f1"
_ANSWERS_SHOWN = 8


class F1Table(Stage):
    caption: str
    gold: Input
    systems: dict[str, Input] = Field(default={})  # STAPLE predictions, or a translate stage's nbest.jsonl
    steps: Input | None = None  # an ablation, whose rows follow
    baseline: str | None = None  # what gains are measured from; by default, the row above
    paper: dict[str, str] = Field(default={})
    samples: int = Field(0, ge=0)
    note: str = ""

    outputs = ("scores.json",)
    headline = True

    @model_validator(mode="after")
    def _names_rows(self) -> "F1Table":
        for name in {*self.paper, *filter(None, [self.baseline])} - self.systems.keys():
            raise ValueError(f"{name!r} is not one of the systems")
        return self

    def run(self, job: Job) -> None:
        gold = list(read_staple(self.gold))
        sets = {name: read_sets(path, gold) for name, path in self.systems.items()}
        sets |= json.loads(read_text(self.steps)) if self.steps else {}
        scores = {
            name: staple_scores([one.translations for one in gold], each) for name, each in sets.items()
        }
        with write_text(job.folder / "scores.json") as stream:
            figures = {
                name: {key: each[key].value / 100 for key in _FIGURES} for name, each in scores.items()
            }
            stream.write(json.dumps(figures, indent=2) + "\n")
        bars = {name: _share(estimate(each[_F1])) for name, each in scores.items()}
        job.show(self._table(sets, scores), Bars(caption=self.caption, axis=_FIGURES[_F1], bars=bars))
        if self.samples:
            job.show(_samples(gold[: self.samples], sets))

    def _table(self, sets: Mapping[str, list[Texts]], scores: Mapping[str, Mapping[str, Score]]) -> Table:
        rows: list[list[Cell]] = []
        for above, name in zip([None, *scores], scores, strict=False):
            base = self.baseline or above
            size = Estimate(
                value=sum(len(distinct(texts)) for texts in sets[name]) / len(sets[name]), layout=".1f"
            )
            gain = _gain(scores[name][_F1], scores[base][_F1]) if base and base != name else (None, None)
            figures = [_share(estimate(scores[name][key])) for key in _FIGURES]
            rows.append([name, size, *figures, *gain, *([self.paper.get(name)] if self.paper else [])])
        gains = f"Gain over {self.baseline or 'the row above'}", "Relative"
        columns = ["System", "Answers", *_FIGURES.values(), *gains, *(["The paper"] if self.paper else [])]
        return Table(caption=self.caption, columns=columns, rows=rows, note=self.note)


def _share(percent: Estimate, layout: str = ".3f") -> Estimate:
    """From 0 to 1, as in the paper."""
    interval = percent.interval and (percent.interval[0] / 100, percent.interval[1] / 100)
    return Estimate(value=percent.value / 100, interval=interval, layout=layout)


def _gain(system: Score, baseline: Score) -> tuple[Estimate, Estimate]:
    compared = paired_bootstrap(system, baseline)
    relative = Estimate(value=ratio(compared.difference, compared.baseline), layout="+.1%")
    return _share(Estimate(value=compared.difference, interval=compared.interval), "+.3f"), relative


def _samples(gold: list[WeightedSet], sets: Mapping[str, list[Texts]]) -> Table:
    def marked(texts: Texts, one: WeightedSet) -> Texts:
        right = gold_weights(one.translations)
        shown = [f"{'✓' if staple_key(text) in right else '✗'} {text}" for text in texts[:_ANSWERS_SHOWN]]
        return shown + [f"and {len(texts) - len(shown)} more"] * (len(texts) > len(shown))

    rows: list[list[Cell]] = [
        [one.prompt, *(marked(each[at], one) for each in sets.values())] for at, one in enumerate(gold)
    ]
    return Table(caption="Some sets", columns=["Prompt", *sets], rows=rows, note="✓: the gold set has it.")
