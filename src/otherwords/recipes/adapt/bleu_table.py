"""The paper's Tables 2 to 4: each system's BLEU on the tuning pairs, and against Amazon Translate."""

from otherwords.files.corpus import Pair, find_corpora, read_corpus
from otherwords.metrics.bleu import bleu
from otherwords.recipes.adapt.recorded import read_recorded
from otherwords.recipes.blocks import Cell, Table
from otherwords.recipes.estimates import estimate
from otherwords.recipes.job import Job
from otherwords.recipes.stage import Input, Language, Stage


class BleuTable(Stage):
    caption: str
    systems: dict[str, Input]  # each the nbest.jsonl of a translate stage
    references: dict[str, Input]  # a column for each: pairs, or STAPLE sets, of which the heaviest counts
    note: str = ""
    source: Language
    target: Language

    headline = True

    def run(self, job: Job) -> None:
        columns = [_heaviest(path) for path in self.references.values()]
        rows: list[list[Cell]] = []
        for name, path in self.systems.items():
            system = read_recorded(path, self.source, self.target)
            scores = [
                bleu([[text] for text in pairs.values()], system.translate(list(pairs)), lowercase=True)
                for pairs in columns
            ]
            rows.append([name, *map(estimate, scores)])
        job.show(Table(caption=self.caption, columns=["System", *self.references], rows=rows, note=self.note))


def _heaviest(path: str) -> dict[str, str]:
    entries = (entry for corpus in find_corpora([path]) for entry in read_corpus(corpus))
    return dict(
        entry if isinstance(entry, Pair) else (entry.prompt, entry.heaviest(1)[0][0]) for entry in entries
    )
