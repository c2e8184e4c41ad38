"""The raw corpus and tuning set that the training and decoding benchmarks share."""

import random
from functools import partial

from otherwords.files.corpus import Pair, read_pairs
from otherwords.files.staple import WeightedSet, read_staple, write_staple
from otherwords.metrics.staple import staple_key

N_REFERENCES = 5
TEST_SETS = "staple/en_pt.dev.gold.txt.gz"


def phrase_corpus(bench):
    """A folder with `train.tsv`, and `tune.staple`, which Moses reads as `tune.en` and `tune.ref0` and on."""
    return bench.prepared("phrase-corpus", partial(_write, bench))


def write_lines(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")


def _write(bench, folder):
    folder.mkdir()
    sets = list(read_staple(bench.data / "staple/en_pt.train.gold.txt.gz"))
    random.Random(1).shuffle(sets)
    tuning = sets[: 50 if bench.small else 200]
    pairs = [
        *read_pairs(bench.data / "conversational"),
        *read_pairs(bench.data / "staple/en_pt.train.top1.tsv"),
    ]
    pairs += [Pair(one.prompt, text) for one in sets for text, _ in one.heaviest(10)]
    held_out = {staple_key(one.prompt) for one in (*tuning, *read_staple(bench.data / TEST_SETS))}
    pairs = [pair for pair in pairs if staple_key(pair.source) not in held_out][:: 40 if bench.small else 1]
    write_lines(folder / "train.tsv", map("\t".join, pairs))
    references = [WeightedSet(one.id, one.prompt, one.heaviest(N_REFERENCES), True) for one in tuning]
    with (folder / "tune.staple").open("w", encoding="utf-8") as stream:
        write_staple(references, stream)
    write_lines(folder / "tune.en", (one.prompt for one in references))
    for rank in range(N_REFERENCES):
        texts = (one.translations[rank % len(one.translations)][0] for one in references)
        write_lines(folder / f"tune.ref{rank}", texts)
