"""The ranker's language model, from raw text."""

from pydantic import Field

from otherwords.corpus.clean import Cleaner
from otherwords.files.atomic import write_text
from otherwords.files.corpus import Pair, read_sentences
from otherwords.files.lines import read_lines
from otherwords.lm.storage import build_lm
from otherwords.recipes.job import Job
from otherwords.recipes.stage import Inputs, Language, OptionalInputs, Stage
from otherwords.text.tokens import Tokenizer
from otherwords.training.data import LENIENT


class LanguageModel(Stage):
    inputs: Inputs  # a sentence a line
    exclude: OptionalInputs = Field(default=[])
    target: Language
    order: int = Field(5, ge=1)

    outputs = ("model",)

    def run(self, job: Job) -> None:
        tokenizer, text = Tokenizer(self.target), job.scratch / "tokens.txt"
        cleaner = Cleaner(LENIENT, (sentence for name in self.exclude for sentence in read_sentences(name)))
        with write_text(text) as stream:
            for pair in cleaner.filter(Pair(line, line) for name in self.inputs for line in read_lines(name)):
                stream.write(tokenizer.lower(" ".join(tokenizer.tokenize(pair.target))) + "\n")
        build_lm([text], job.folder / "model", self.order, job.threads)
        job.count({"read": cleaner.report.read, "kept": cleaner.report.kept, **cleaner.report.dropped})
