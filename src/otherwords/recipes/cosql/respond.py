"""The stage that has the paper's models respond to examples."""

from pydantic import Field

from otherwords.files.atomic import write_text
from otherwords.files.jsonl import write_record
from otherwords.neural.engine import MAX_BEAM
from otherwords.recipes.cosql.examples import read_examples
from otherwords.recipes.cosql.responder import Responder
from otherwords.recipes.job import Job
from otherwords.recipes.stage import Input, Inputs, Stage


class Respond(Stage):
    """The first model's responses go to `1.jsonl`, and so on."""

    examples: Input
    models: Inputs
    beam: int = Field(1, ge=1, le=MAX_BEAM)

    def output_names(self) -> tuple[str, ...]:
        return tuple(f"{number}.jsonl" for number in range(1, len(self.models) + 1))

    def run(self, job: Job) -> None:
        examples = read_examples(self.examples)
        for model, name in zip(self.models, self.output_names(), strict=True):
            texts = Responder(model, self.beam, job.threads).respond(examples)
            with write_text(job.folder / name) as stream:
                for example, text in zip(examples, texts, strict=True):
                    write_record({"id": example["id"], "text": text}, stream)
        job.count({"examples": len(examples)})
