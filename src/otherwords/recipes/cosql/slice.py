"""The stage that makes the paper's "monolingual" data: pairs of which only the response is then used."""

from pathlib import Path

import numpy as np
from pydantic import Field

from otherwords.recipes.cosql.examples import read_text_pairs, write_text_pairs
from otherwords.recipes.cosql.prepare import PAIRS
from otherwords.recipes.job import Job
from otherwords.recipes.stage import Input, Stage


class Slice(Stage):
    prepared: Input
    share: float = Field(0.2, gt=0, lt=1)
    shuffle: bool = False
    seed: int = Field(1, ge=0)

    outputs = ("pairs.tsv", "monolingual.tsv")

    def run(self, job: Job) -> None:
        pairs = read_text_pairs(Path(self.prepared, PAIRS))
        if self.shuffle:
            pairs = [pairs[index] for index in np.random.default_rng(self.seed).permutation(len(pairs))]
        n_parallel = max(1, int(len(pairs) * (1 - self.share)))
        write_text_pairs(job.folder / "pairs.tsv", pairs[:n_parallel])
        write_text_pairs(job.folder / "monolingual.tsv", pairs[n_parallel:])
        job.count({"parallel": n_parallel, "monolingual": len(pairs) - n_parallel})
