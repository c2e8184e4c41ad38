"""The paper's Tables 5 and 6: what the paraphrasers learned from, and their BLEU."""

from otherwords.files.model_folder import read_manifest
from otherwords.files.staple import read_staple
from otherwords.metrics.bleu import bleu
from otherwords.models import load
from otherwords.recipes.adapt.rules import Texts, distinct, nbest_texts
from otherwords.recipes.blocks import Cell, Table
from otherwords.recipes.estimates import estimate
from otherwords.recipes.job import Job
from otherwords.recipes.stage import Input, Stage
from otherwords.training.paraphraser.train import COUNTS

_REFERENCES = 5
_SAMPLES = 4
_PAPER_PAIRS = {"PB-SMT": 3_091_264, "NMT": 12_523_886}
_PAPER_TABLE_PAIRS = 16_915_010
_PAPER_BLEU = {"PB-SMT": 72.30, "NMT": 40.73}


class ParaphraserTables(Stage):
    phrase: Input
    neural: Input
    gold: Input  # sets that neither saw

    headline = True

    def run(self, job: Job) -> None:
        models = {"PB-SMT": self.phrase, "NMT": self.neural}
        sets = [distinct(text for text, _ in one.heaviest()) for one in read_staple(self.gold)]
        sets = [texts for texts in sets if len(texts) > 1]
        sources = [texts[0] for texts in sets]
        lists = {
            name: nbest_texts(load(path, threads=job.threads), sources, _REFERENCES)
            for name, path in models.items()
        }
        samples: list[list[Cell]] = [
            list(row) for row in zip(sources[:_SAMPLES], *lists.values(), strict=False)
        ]
        job.show(
            _sizes(models),
            _scores(sets, lists),
            Table(caption="Some paraphrases", columns=["Input", *models], rows=samples),
        )


def _sizes(models: dict[str, str]) -> Table:
    rows: list[list[Cell]] = []
    for name, path in models.items():
        data = read_manifest(path)["data"]
        ours = [data[count] for count in ("max_variants", *COUNTS)]
        rows.append([name, *ours, _PAPER_PAIRS[name], _PAPER_TABLE_PAIRS])
    columns = ["System", "Variants of a set", "Pairs of variants", "Identity copies", "Table pairs"]
    columns += ["The paper's pairs of variants", "The paper's PPDB pairs"]
    return Table(caption="Table 5. The paraphrasers' training data", columns=columns, rows=rows)


def _scores(sets: list[Texts], lists: dict[str, list[Texts]]) -> Table:
    inputs, variants = [texts[:1] for texts in sets], [texts[1 : 1 + _REFERENCES] for texts in sets]
    rows: list[list[Cell]] = []
    for name, found in lists.items():
        # The first that is no copy, if there is one.
        reworded = [distinct([*given, *texts])[:2][-1] for given, texts in zip(inputs, found, strict=True)]
        copying = bleu(inputs, [texts[0] for texts in found], lowercase=True)
        rewording = bleu(variants, reworded, lowercase=True)
        rows.append([name, estimate(copying), estimate(rewording), _PAPER_BLEU[name]])
    return Table(
        caption="Table 6. The paraphrasers' BLEU",
        columns=["System", "Best output, against the input", "Best rewording, against variants", "The paper"],
        rows=rows,
        note="The inputs are the heaviest translations of prompts that no system saw. The first figure shows "
        "how much a system copies. The second scores its best output that is no copy against the next "
        f"{_REFERENCES} heaviest translations. The paper does not say what its references were.",
    )
