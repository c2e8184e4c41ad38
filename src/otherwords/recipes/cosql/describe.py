"""`describe -i` as a stage: the grammar's responses, or with `model` a fine-tuned model's."""

from typing import Literal

from otherwords.files.atomic import write_text
from otherwords.files.jsonl import Record, write_record
from otherwords.recipes.job import Job
from otherwords.recipes.stage import Input, Stage
from otherwords.sql.batches import run_batch
from otherwords.sql.describing import describe_inputs, open_response_model
from otherwords.sql.inputs.prepare import Context, Inputs


class Describe(Stage):
    examples: Input
    tables: Input | None = None  # the schema
    style: Literal["answer", "caption"] | None = None
    model: Input | None = None

    outputs = ("responses.jsonl",)

    def run(self, job: Job) -> None:
        model = open_response_model(self.model)

        def respond(inputs: Inputs, _: Record) -> Record:
            described = describe_inputs(inputs, self.style, model)
            return {"text": described.text, "written_by": described.written_by or "grammar"}

        with Context(schema=self.tables) as context, write_text(job.folder / self.outputs[0]) as stream:
            for record in run_batch(self.examples, context, {}, respond):
                write_record(record, stream)
                job.count({"failed" if "error" in record else f"by the {record['written_by']}": 1})
