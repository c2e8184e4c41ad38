"""`corpus select` as a stage."""

from typing import Literal, Self

from pydantic import Field, model_validator

from otherwords.recipes.blocks import Lines
from otherwords.recipes.job import Job
from otherwords.recipes.stage import Inputs, Language, OptionalInputs, Stage


class Select(Stage):
    inputs: Inputs
    in_domain: Inputs
    source: Language
    target: Language
    count: int | None = Field(None, ge=0)
    share: float | None = Field(None, ge=0, le=1)
    threshold: float | None = Field(None, allow_inf_nan=False)
    sweep: bool = False
    dev: OptionalInputs = Field(default=[])
    side: Literal["both", "source", "target"] = "both"
    order: int = Field(2, ge=1, le=12)

    outputs = ("pairs.tsv",)

    @model_validator(mode="after")
    def _has_one_size(self) -> Self:
        if sum(size is not None for size in (self.count, self.share, self.threshold)) > 1:
            raise ValueError("count, share and threshold each set the size. Give only one.")
        return self

    def run(self, job: Job) -> None:
        from otherwords.corpus.select import Size, select_pairs
        from otherwords.files.corpus import find_corpora

        corpora, domain, dev = (
            find_corpora(names, self.source, self.target) for names in (self.inputs, self.in_domain, self.dev)
        )
        with job.sharing():
            selection = select_pairs(
                corpora,
                domain,
                [str(job.folder / "pairs.tsv")],
                Size(self.count, self.share, self.threshold),
                with_sweep=self.sweep,
                dev=dev,
                side=self.side,
                order=self.order,
                threads=job.threads,
            )
        job.count({"read": len(selection.kept), "kept": selection.kept.sum()})
        if selection.sweep:
            job.show(
                Lines(
                    caption="How well each size of selection predicts held-out text",
                    x="Pairs selected, best first",
                    y="Perplexity",
                    series={"held out": [(point.pairs, point.perplexity) for point in selection.sweep]},
                    log_x=True,
                )
            )
