"""`answers` as a stage."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from pydantic import Field

from otherwords.files.jsonl import read_jsonl
from otherwords.recipes.job import Job
from otherwords.recipes.stage import Input, Language, Models, OptionalInputs, Stage
from otherwords.recipes.workers import reopen

if TYPE_CHECKING:
    from otherwords.answers.rows import CourseRow
    from otherwords.answers.sets import AnswerSet

_SHARD_PROMPTS = 64


class Answers(Stage):
    input: Input
    source: Language
    target: Language
    models: Models = Field(default=[])
    translations: OptionalInputs = Field(default=[])
    rules: OptionalInputs = Field(default=[])
    without: list[str] = Field(default=[])
    staple_references: int = Field(0, ge=0)
    language_check: bool = True
    accepted_only: bool = False

    outputs = ("sets.txt", "sets.jsonl")
    shows_names = True

    def _build(self, rows: list["CourseRow"]) -> Iterator[dict[str, Any]]:
        from otherwords.answers.builder import AnswerBuilder

        builder = reopen(
            AnswerBuilder, self.source, self.target, models=self.models, rules=self.rules, threads=1
        )
        for found in builder.build(rows):
            answers = tuple(one for one in found.answers if one.status == "accept" or not self.accepted_only)
            yield replace(found, answers=answers).to_dict()

    def run(self, job: Job) -> None:
        from otherwords.answers.checks import check_languages
        from otherwords.answers.course import read_course
        from otherwords.answers.output import write_sets
        from otherwords.answers.stored import set_from_dict

        rows = read_course(
            self.input,
            source=self.source,
            target=self.target,
            without=self.without,
            translations=self.translations,
            n_staple_references=self.staple_references,
        )
        if self.language_check:
            check_languages(rows, self.source, self.target)
        rows = [_relabelled(row, job) for row in rows]

        def counted(found: "AnswerSet") -> "AnswerSet":
            n_to_review = len(found.texts("review"))
            job.count({"prompts": 1, "accepted": len(found.accepted), "to review": n_to_review})
            return found

        built = map(set_from_dict, job.map(self._build, rows, _SHARD_PROMPTS))
        write_sets(map(counted, built), job.folder / "sets.jsonl", "jsonl")
        written = (set_from_dict(record) for _, record in read_jsonl(job.folder / "sets.jsonl"))
        write_sets(written, job.folder / "sets.txt", "staple")


def _relabelled(row: "CourseRow", job: Job) -> "CourseRow":
    """Files of one name, as all stages' `best.txt` are, would be credited by their paths in the store."""
    named = {job.labels.get(name, name): texts for name, texts in row.translations.items()}
    return replace(row, translations=named)
