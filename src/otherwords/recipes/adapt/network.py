"""The best paths through a confusion network of the systems' lists."""

from collections.abc import Sequence

import numpy as np

from otherwords.files.staple import WeightedSet, read_staple
from otherwords.metrics.staple import gold_weights, weighted_f1
from otherwords.recipes.adapt.combining import SystemLists, write_sets
from otherwords.recipes.adapt.confusion import confusion_network, votes_of
from otherwords.recipes.adapt.rules import Systems, Texts, distinct
from otherwords.recipes.blocks import Lines, Text
from otherwords.recipes.job import Job
from otherwords.recipes.stage import Input, Language, Stage

_BEST_WEIGHTS = 1, 2, 4, 8  # of the best system's votes; each other system has 1
_SIZES = range(1, 31)


class Network(Stage):
    """The best system's weight and the size of a set are those that do best on `tuning`."""

    prompts: Input
    systems: SystemLists
    tuning: Input  # gold sets of prompts that no system saw
    source: Language
    target: Language

    outputs = ("sets.txt",)

    def run(self, job: Job) -> None:
        systems, tuning = self.systems.open(self.source, self.target), list(read_staple(self.tuning))
        curves = {weight: _f1_by_size(tuning, _paths(systems, tuning, weight)) for weight in _BEST_WEIGHTS}
        weight = max(curves, key=lambda each: max(curves[each]))
        size = _SIZES[int(np.argmax(curves[weight]))]
        prompts = list(read_staple(self.prompts))
        write_sets(
            job.folder / "sets.txt", prompts, [texts[:size] for texts in _paths(systems, prompts, weight)]
        )
        series = {
            f"weight {each}": list(zip(map(float, _SIZES), curve, strict=True))
            for each, curve in curves.items()
        }
        job.show(
            Text(text=f"The best system's votes count {weight} times, and a set has {size} paths."),
            Lines(caption="Tuning the confusion network", x="Paths", y="Weighted F1", series=series),
        )


def _paths(systems: Systems, prompts: Sequence[WeightedSet], best_weight: float) -> list[Texts]:
    weights = [best_weight, 1, *(1 for _ in systems.others)]
    return [
        distinct(path.text for path in confusion_network(votes_of(lists, weights)).search(_SIZES[-1]))
        for lists in systems.lists([one.prompt for one in prompts])
    ]


def _f1_by_size(gold: Sequence[WeightedSet], found: Sequence[Texts]) -> list[float]:
    pairs = [(gold_weights(one.translations), texts) for one, texts in zip(gold, found, strict=True)]
    return [float(np.mean([weighted_f1(keys, texts[:size]) for keys, texts in pairs])) for size in _SIZES]
