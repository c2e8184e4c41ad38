"""Sharing out STAPLE's data between the systems, their tuning and the ranker (the paper's section 3.2)."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np
from pydantic import Field

from otherwords.corpus.clean import Cleaner
from otherwords.errors import InputError
from otherwords.files.atomic import write_text
from otherwords.files.corpus import Pair, pairs_of, read_pairs, read_sentences
from otherwords.files.staple import WeightedSet, read_staple, write_staple
from otherwords.recipes.blocks import Table
from otherwords.recipes.job import Job
from otherwords.recipes.stage import Input, OptionalInputs, Stage
from otherwords.training.data import LENIENT, clean_sets, sample_by_weight, sentences_of


class Split(Stage):
    sets: Input
    best: Input  # pairs of a prompt and its heaviest translation, for more prompts than have sets
    test: Input
    exclude: OptionalInputs = Field(default=[])
    unseen: list[int] = Field([3, 4, 9], min_length=1, max_length=9)  # the ranker's, of every ten sets
    tuning: int = Field(ge=1)
    draws_per_set: int = Field(16, ge=1, le=1000)

    outputs = (
        *("sets.txt", "drawn.tsv", "best.tsv", "tuning.tsv"),
        *("unseen.txt", "test.txt", "kept_out.txt", "prompts.txt"),
    )

    def run(self, job: Job) -> None:
        test, every_set = list(read_staple(self.test)), list(read_staple(self.sets))
        kept_out = [*sentences_of(test), *(text for name in self.exclude for text in read_sentences(name))]
        unseen = _apart_from(kept_out, [one for at, one in enumerate(every_set) if at % 10 in self.unseen])
        kept_out += sentences_of(unseen)
        every_best = list(read_pairs(self.best))
        tuning = self._choose_tuning(every_best, [*kept_out, *sentences_of(every_set)])
        kept_out += [side for pair in tuning for side in pair]
        cleaner = Cleaner(LENIENT, kept_out)
        sets = clean_sets([one for at, one in enumerate(every_set) if at % 10 not in self.unseen], cleaner)
        best = list(cleaner.filter(every_best))

        prompts = [*(one.prompt for one in [*test, *unseen]), *(pair.source for pair in tuning)]
        _write_sets(job.folder / "sets.txt", sets)
        _write_sets(job.folder / "unseen.txt", unseen)
        _write_sets(job.folder / "test.txt", test)
        _write_lines(job.folder / "drawn.tsv", map("\t".join, sample_by_weight(sets, self.draws_per_set)))
        _write_lines(job.folder / "best.tsv", map("\t".join, best))
        _write_lines(job.folder / "tuning.tsv", map("\t".join, tuning))
        _write_lines(job.folder / "kept_out.txt", dict.fromkeys(kept_out))
        _write_lines(job.folder / "prompts.txt", dict.fromkeys(prompts))
        job.count({"sets read": len(every_set), "best pairs read": len(every_best)})
        job.show(_statistics(sets, best, tuning, unseen, test))

    def _choose_tuning(self, best: list[Pair], taken: list[str]) -> list[Pair]:
        """Prompts that have no set, since sets are scarce."""
        free = list(Cleaner(replace(LENIENT, duplicates=True), taken).filter(best))
        if len(free) < self.tuning:
            raise InputError(f"has {len(free)} prompts to spare, not {self.tuning}. Lower tuning.", self.best)
        return [free[at] for at in sorted(np.random.default_rng(0).permutation(len(free))[: self.tuning])]


def _apart_from(sentences: list[str], sets: list[WeightedSet]) -> list[WeightedSet]:
    """Whole sets go, because the ranker takes an answer that a set lacks to be wrong."""
    cleaned = {one.id: len(one.translations) for one in clean_sets(sets, Cleaner(LENIENT, sentences))}
    return list(compress(sets, (cleaned.get(one.id) == len(one.translations) for one in sets)))


def _write_sets(path: Path, sets: Iterable[WeightedSet]) -> None:
    with write_text(path) as stream:
        write_staple(sets, stream)


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    with write_text(path) as stream:
        stream.writelines(f"{line}\n" for line in lines)


def _statistics(
    sets: list[WeightedSet],
    best: list[Pair],
    tuning: list[Pair],
    unseen: list[WeightedSet],
    test: list[WeightedSet],
) -> Table:
    def sizes(entries: Sequence[Pair | WeightedSet]) -> tuple[int, int]:
        pairs = set(pairs_of(entries))
        return len({pair.source for pair in pairs}), len(pairs)

    return Table(
        caption="Table 1. The shared task's data, after removing overlaps",
        columns=["Part", "Prompts", "Pairs", "The paper's pairs"],
        rows=[
            ["Training", *sizes([*sets, *best]), 258_306],
            ["Training: the prompts that have a whole set", *sizes(sets), None],
            ["Tuning (the paper's development set)", *sizes(tuning), 2_000],
            ["Unseen by the systems, for the ranker", *sizes(unseen), None],
            ["Test (STAPLE's development set)", *sizes(test), 500],
        ],
        note="The paper's test pairs are its 500 prompts with Amazon Translate's output.",
    )
