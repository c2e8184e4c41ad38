"""`corpus clean` as a stage."""

from pydantic import Field

from otherwords.recipes.blocks import Table
from otherwords.recipes.job import Job
from otherwords.recipes.stage import Inputs, Language, OptionalInputs, Stage


class Clean(Stage):
    inputs: Inputs
    source: Language
    target: Language
    exclude: OptionalInputs = Field(default=[])
    max_words: int = Field(100, ge=1)
    max_ratio: float = Field(3.0, ge=1)
    keep_duplicates: bool = False
    keep_copies: bool = False
    any_language: bool = False
    max_drop: float = Field(0.3, ge=0, le=1)

    outputs = ("pairs.tsv",)

    def run(self, job: Job) -> None:
        from otherwords.corpus.clean import REASONS, Cleaner, Rules
        from otherwords.files.corpus import find_corpora, read_sentences

        languages = self.source, self.target
        cleaner = Cleaner(
            Rules(self.max_words, self.max_ratio, not self.keep_duplicates, not self.keep_copies),
            excluded=(sentence for name in self.exclude for sentence in read_sentences(name, *languages)),
            languages=None if self.any_language else languages,
        )
        with job.sharing():
            output = str(job.folder / "pairs.tsv")
            cleaner.clean_files(find_corpora(self.inputs, *languages), [output], self.max_drop, job.threads)
        report = cleaner.report
        job.count({"read": report.read, "kept": report.kept, "dropped": report.dropped.total()})
        if report.dropped:
            job.show(
                Table(
                    caption="Pairs dropped",
                    columns=["Because", "Pairs", "For example"],
                    rows=[
                        [REASONS[reason], n, [" | ".join(pair) for pair in report.examples[reason]]]
                        for reason, n in report.dropped.most_common()
                    ],
                )
            )
