"""The stage that turns examples into pairs, and holds whole databases out for validation."""

import numpy as np
from pydantic import Field

from otherwords.errors import InputError
from otherwords.files.jsonl import Record
from otherwords.recipes.cosql.examples import read_examples, write_text_pairs
from otherwords.recipes.cosql.preparation import Preparation
from otherwords.recipes.job import Job
from otherwords.recipes.stage import Input, Stage

PAIRS, VALIDATION = "pairs.tsv", "validation.tsv"


class Prepare(Stage):
    examples: Input
    validation_databases: int = Field(7, ge=1)
    seed: int = Field(1, ge=0)
    max_words: int = Field(60, ge=1, le=200)
    generalise: bool = False
    truecase: bool = False
    tokenise: bool = False
    factors: bool = False

    outputs = ("prepared",)

    def run(self, job: Job) -> None:
        training, validation = self._split(read_examples(self.examples))
        options = self.model_dump(include=set(Preparation.__dataclass_fields__))
        preparation = Preparation(**options).fitted(training)
        folder = job.folder / "prepared"
        for name, examples in (PAIRS, training), (VALIDATION, validation):
            pairs = ((preparation.source(each), preparation.target(each["response"])) for each in examples)
            write_text_pairs(folder / name, pairs)
        preparation.save(folder)
        job.count({"for training": len(training), "for validation": len(validation)})

    def _split(self, examples: list[Record]) -> tuple[list[Record], list[Record]]:
        """Like the development set, the validation set has only databases that training lacks."""
        databases = sorted({str(example.get("db_id")) for example in examples})
        if len(databases) <= self.validation_databases:
            raise InputError(
                f"has too few databases ({len(databases)}) to hold {self.validation_databases} out. "
                'Give each record its "db_id", or lower validation_databases.',
                self.examples,
            )
        held_out = set(np.random.default_rng(self.seed).permutation(databases)[: self.validation_databases])
        training = [example for example in examples if str(example.get("db_id")) not in held_out]
        return training, [example for example in examples if str(example.get("db_id")) in held_out]
