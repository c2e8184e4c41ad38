"""The ranker's sets: from the prompt alone, part by part; with an outside system; and with a reference."""

import json
from typing import Any

from otherwords.answers.builder import AnswerBuilder
from otherwords.answers.learning.ablation import ablate
from otherwords.answers.rows import CourseRow
from otherwords.answers.sets import AnswerSet
from otherwords.files.atomic import write_text
from otherwords.files.staple import read_staple
from otherwords.recipes.adapt.combining import read_sets, write_sets
from otherwords.recipes.adapt.panel import Panel
from otherwords.recipes.adapt.rules import Texts
from otherwords.recipes.job import Job
from otherwords.recipes.stage import Input, Language, Stage

_SHARD_PROMPTS = 50

_Prompt = tuple[str, Texts, str]  # with the outside system's translations, and the reference


class Ranked(Stage):
    prompts: Input  # gold sets, of which only the heaviest sentence is used, as the reference
    ranker: Input
    panel: Panel
    translations: Input  # STAPLE predictions
    source: Language
    target: Language

    outputs = ("prompt.txt", "translations.txt", "reference.txt", "steps.json")

    def run(self, job: Job) -> None:
        gold = list(read_staple(self.prompts))
        outside = read_sets(self.translations, gold)
        prompts = [
            (one.prompt, texts, one.heaviest(1)[0][0]) for one, texts in zip(gold, outside, strict=True)
        ]
        steps, with_outside, with_reference = zip(*job.map(self._shard, prompts, _SHARD_PROMPTS), strict=True)
        by_step = {name: [each[name] for each in steps] for name in steps[0]}
        write_sets(job.folder / "prompt.txt", gold, [*by_step.values()][-1])
        write_sets(job.folder / "translations.txt", gold, with_outside)
        write_sets(job.folder / "reference.txt", gold, with_reference)
        with write_text(job.folder / "steps.json") as stream:
            json.dump(by_step, stream, ensure_ascii=False)

    def _shard(self, prompts: list[_Prompt]) -> list[tuple[dict[str, Texts], Texts, Texts]]:
        models = [self.ranker, *self.panel.open(threads=1)]
        options: dict[str, Any] = {"source": self.source, "target": self.target, "threads": 1}
        steps = dict(ablate([CourseRow("", prompt) for prompt, _, _ in prompts], models, **options))
        builder = AnswerBuilder(models=models, **options)
        outside = builder.build(CourseRow("", p, translations={"outside": tuple(t)}) for p, t, _ in prompts)
        referenced = builder.build(CourseRow("", prompt, (reference,)) for prompt, _, reference in prompts)
        return [
            ({name: _texts(sets[at]) for name, sets in steps.items()}, _texts(first), _texts(second))
            for at, (first, second) in enumerate(zip(outside, referenced, strict=True))
        ]


def _texts(found: AnswerSet) -> Texts:
    return [answer.text for answer in found.answers if answer.status != "reject"]
