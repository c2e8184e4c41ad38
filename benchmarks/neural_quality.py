"""BLEU of a neural English-to-Portuguese model, in 8 bits and in float32.

python benchmarks/neural_quality.py DATA [MODEL]
"""

import sys
from pathlib import Path

import sacrebleu

from otherwords import load
from otherwords.files.corpus import read_pairs
from otherwords.files.staple import read_staple


def heaviest(path):
    return [(one.prompt, one.heaviest(1)[0][0]) for one in read_staple(path)]


def main(data, model="builtin"):
    staple = Path(data) / "staple"
    sets = {
        "STAPLE development": heaviest(staple / "en_pt.dev.gold.txt.gz"),
        "STAPLE training sets": heaviest(staple / "en_pt.train.gold.txt.gz"),
        "FLORES-200, every fourth": list(read_pairs(Path(data) / "eval/flores200.devtest.tsv"))[::4],
    }
    translators = {"int8": load(model, threads=1), "float32": load(model, threads=1, exact=True)}
    for name, pairs in sets.items():
        sources, references = zip(*pairs, strict=True)
        for precision, translator in translators.items():
            bleu = sacrebleu.corpus_bleu(translator.translate(sources), [references], lowercase=True)
            print(f"{name} ({len(pairs):,}), {precision}: {bleu.score:.2f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
