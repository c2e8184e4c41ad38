"""`corpus rank` as a stage, which can also join the closest corpora."""

import json
from itertools import chain
from typing import Literal

from pydantic import Field

from otherwords.recipes.blocks import Cell, Estimate, Table
from otherwords.recipes.job import Job
from otherwords.recipes.stage import Inputs, Language, Stage


class Rank(Stage):
    inputs: Inputs
    in_domain: Inputs
    source: Language
    target: Language
    side: Literal["both", "source", "target"] = "both"
    order: int = Field(3, ge=1, le=12)
    keep: int | None = Field(None, ge=1)

    shows_names = True

    def output_names(self) -> tuple[str, ...]:
        return ("pairs.tsv", "ranking.json") if self.keep else ("ranking.json",)

    def run(self, job: Job) -> None:
        from otherwords.corpus.blocks import read_blocks
        from otherwords.corpus.output import write_pairs
        from otherwords.corpus.rank import rank_corpora
        from otherwords.files.corpus import find_corpora

        corpora, domain = (
            find_corpora(names, self.source, self.target) for names in (self.inputs, self.in_domain)
        )
        with job.sharing():
            ranking = rank_corpora(corpora, domain, self.side, self.order, job.threads)
        records = [ranked.as_dict() | {"corpus": job.label(ranked.corpus)} for ranked in ranking]
        (job.folder / "ranking.json").write_text(json.dumps(records) + "\n", "utf-8")
        job.count({"corpora": len(ranking), "pairs": sum(ranked.pairs for ranked in ranking)})
        if self.keep:
            by_name, kept = {corpus.name: corpus for corpus in corpora}, ranking[: self.keep]
            blocks = chain.from_iterable(read_blocks(by_name[ranked.corpus]) for ranked in kept)
            write_pairs(blocks, [str(job.folder / "pairs.tsv")])
            job.count({"kept": sum(ranked.pairs for ranked in kept)})
        columns, rows = ["Corpus", "Pairs"], list[list[Cell]]()
        for side in ranking[0].sides:
            columns += [f"{side.capitalize()} perplexity", "Unknown words"]
        for ranked in ranking:
            rows.append([job.label(ranked.corpus), ranked.pairs])
            for fit in ranked.sides.values():
                rows[-1] += [
                    Estimate(value=fit.perplexity, layout=",.1f"),
                    Estimate(value=fit.unknown, layout=".1%"),
                ]
        note = f"The first {self.keep} are kept." if self.keep else ""
        job.show(Table(caption="Corpora, closest to the domain first", columns=columns, rows=rows, note=note))
