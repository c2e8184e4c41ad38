"""What the word-class model and monolingual text add to a phrase-based model.

    python benchmarks/phrase_quality.py DATA

The test sentences are STAPLE training prompts that have no set, so the development prompts stay unused.
"""

import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import otherwords as ow
from otherwords.files.corpus import read_pairs
from otherwords.files.staple import read_staple
from otherwords.metrics.bleu import bleu
from otherwords.metrics.score import paired_bootstrap
from otherwords.metrics.staple import staple_key
from otherwords.training.phrase.settings import Settings
from otherwords.training.phrase.train import train_phrase

N_TEST = 2500


def main(data, work):
    sets, tops = data / "staple/en_pt.train.gold.txt.gz", data / "staple/en_pt.train.top1.tsv"
    with_sets = {staple_key(one.prompt) for one in read_staple(sets)}
    test = [pair for pair in read_pairs(tops) if staple_key(pair.source) not in with_sets]
    random.Random(0).shuffle(test)
    sources, references = zip(*test[:N_TEST], strict=True)
    (work / "test.txt").write_text("\n".join(sources + references), "utf-8")
    exclude = [work / "test.txt", data / "staple/en_pt.dev.gold.txt.gz"]
    systems = {
        "--class-order 0": {"settings": Settings(class_order=0)},
        "the defaults": {},
        "--monolingual": {"monolingual": sorted((data / "mono").glob("*.pt.txt.gz"))},
    }
    before = None
    for name, options in systems.items():
        train_phrase([data / "conversational", tops, sets], work / "model", exclude=exclude, **options)
        score = bleu(references, ow.load(work / "model").translate(sources), lowercase=True)
        print(
            f"{name}: BLEU {score.value:.1f}",
            f"p = {paired_bootstrap(score, before).p_value:.3f}" if before else "",
        )
        before = score


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
