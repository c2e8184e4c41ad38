"""5-gram estimation against lmplz and build_binary, and scoring against KenLM's Python package.

The text is the Portuguese side of every corpus. To make it long enough, it is repeated with three in ten
neighbouring words swapped at random, so that the repeats bring new n-grams as real text would.
"""

import random
import subprocess
from functools import partial
from itertools import islice

import numpy as np
from harness import Comparison, Result

from otherwords.files.corpus import read_pairs

KENLM_SCORER = """
import kenlm, sys
score = kenlm.Model(sys.argv[1]).score
sys.stdout.writelines(f"{score(line)}\\n" for line in open(sys.argv[2], encoding="utf-8"))
"""


def compare(bench):
    text = bench.prepared("lm-train.txt", partial(write_text, bench, range(3)))
    queries = bench.prepared("lm-queries.txt", partial(write_text, bench, range(3, 11)))
    folder, threads = bench.fresh_folder("lm"), ("--threads", bench.threads)
    tiny = bench.data / "eval/flores200.devtest.tsv"
    bench.ours("lm", "build", "-i", tiny, "-o", folder / "tiny")
    bench.ours("lm", "score", folder / "tiny", "-i", tiny)

    building = bench.ours("lm", "build", "--order", 5, "-i", text, "-o", folder / "ours", *threads)
    scoring = bench.ours("lm", "score", folder / "ours", "-i", queries, *threads, stdout=folder / "ours.txt")
    builders, scorers, quality = [], [], ""
    if bench.found("lmplz", "build_binary"):
        script = f"lmplz -o 5 -S 2G -T . <'{text}' >peer.arpa; build_binary peer.arpa peer.bin"
        builders.append(Result("lmplz+binary", bench.shell(script, folder)))
        (folder / "peer.arpa").unlink()
        if python := python_with("kenlm"):
            usage = bench.run(
                python, "-c", KENLM_SCORER, folder / "peer.bin", queries, stdout=folder / "peer.txt"
            )
            scorers.append(Result("kenlm", usage))
            quality = agreement(queries, folder / "ours.txt", folder / "peer.txt")
    yield Comparison(f"5-gram model of {size(text)}", Result("otherwords", building, quality), builders)
    yield Comparison(f"Scoring {size(queries)}", Result("otherwords", scoring, quality), scorers)
    bench.fresh_folder("lm")


def write_text(bench, seeds, path):
    pairs = (pair for folder in ("conversational", "general") for pair in read_pairs(bench.data / folder))
    lines = [pair.target for pair in islice(pairs, 20_000 if bench.small else None)]
    with path.open("w", encoding="utf-8") as stream:
        for seed in seeds:
            chance = random.Random(seed).random
            for words in map(str.split, lines):
                for i in range(len(words) - 1 if seed else 0):
                    if chance() < 0.3:
                        words[i], words[i + 1] = words[i + 1], words[i]
                stream.write(" ".join(words) + "\n")


def python_with(module):
    """A Python on PATH that can import the module, so that a peer may live in its own environment."""
    for python in subprocess.getoutput("which -a python3").splitlines():
        if subprocess.run([python, "-c", f"import {module}"], capture_output=True).returncode == 0:
            return python
    print(f"No python3 on PATH can import {module}, so it is left out.")
    return None


def word_counts(path):
    with path.open("rb") as stream:
        return np.fromiter((len(line.split()) for line in stream), np.int64)


def size(path):
    return f"{word_counts(path).sum():,} words"


def agreement(text, ours, theirs):
    gaps = np.abs(np.loadtxt(ours) - np.loadtxt(theirs)) / (word_counts(text) + 1)
    return f"each line within {gaps.max():.1e} a word of the peer's log10 p"


CASES = {"lm": compare}
