"""Fits the weights that choose among `describe`'s true wordings, on CoSQL's training set.

    python benchmarks/fit_wordings.py DATA

Each round words every example, then words it again with one choice changed at a time, and credits each option
with what it adds to corpus BLEU (to first order). The weights are the running mean over the rounds, which
keeps choices that all lengthen the text from overshooting together.
"""

import argparse
import json
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
from sacrebleu import BLEU
from sql_sets import parseable

from otherwords.sql.describing import STYLES, ranker_for, word
from otherwords.sql.meaning.reader import read
from otherwords.sql.wording.ranker import WEIGHTS_FILE, Ranker

PRIOR_EXAMPLES = 30
_SCORER = BLEU(lowercase=True, effective_order=True)


@cache
def statistics(text, reference):
    """Matches and totals for each order, then the two lengths."""
    score = _SCORER.sentence_score(text, [reference])
    return np.array([*score.counts, *score.totals, score.sys_len, score.ref_len], float)


def log_bleu(sums):
    return np.log(sums[:4] / sums[4:8]).mean() + min(0.0, 1 - sums[9] / sums[8])


def one_round(examples, style, weights):
    """The corpus statistics, and for each feature the gains of the option that has it."""

    def say(example, forced):
        statements, inputs, reference = example
        ranker = Ranker(ranker_for(statements, inputs, style).context, weights, forced)
        return statistics(word(statements, inputs, style, ranker).traced()[0], reference), ranker

    said = [say(example, {}) for example in examples]
    sums = sum(counts for counts, _ in said)
    gains = defaultdict(list)
    for example, (counts, ranker) in zip(examples, said, strict=True):
        for point, options in ranker.offered.items():
            others = [counts if o == ranker.chosen[point] else say(example, {point: o})[0] for o in options]
            scores = np.array([log_bleu(sums - counts + other) for other in others]) * len(examples)
            for option, gain in zip(options, scores - scores.mean(), strict=True):
                gains[tuple(ranker.features(point, option))].append(gain)
    return sums, gains


def shrunk(gains):
    """Each feature's mean gain beyond what the more general ones explain, shrunk towards zero."""
    weights = {}
    for level in range(len(next(iter(gains)))):
        residuals = defaultdict(list)
        for features, values in gains.items():
            explained = sum(weights[name] for name in features[:level])
            residuals[features[level]] += [value - explained for value in values]
        weights |= {
            name: sum(values) / (len(values) + PRIOR_EXAMPLES * (1 + 2 * level))
            for name, values in residuals.items()
        }
    return weights


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds cosql/")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--every", type=int, default=1, help="use every Nth example")
    arguments = parser.parse_args()
    examples = [
        (read(inputs.statements, inputs.schema, inputs.dialect), inputs, record["response"])
        for record, inputs in parseable(arguments.data, "cosql/train.jsonl.gz")
    ][:: arguments.every]
    weights = {}
    for n_done in range(arguments.rounds):
        gains = {}
        for style in STYLES:
            sums, found = one_round(examples, style, weights)
            gains |= found
            print(f"round {n_done}, {style}: BLEU {100 * np.exp(log_bleu(sums)):.2f}")
        fitted = shrunk(gains)
        weights = {
            name: (n_done * weights.get(name, 0) + fitted.get(name, 0)) / (n_done + 1)
            for name in weights | fitted
        }
    rounded = {name: round(float(weight), 4) for name, weight in sorted(weights.items())}
    WEIGHTS_FILE.write_text(json.dumps({k: v for k, v in rounded.items() if v}, indent=0) + "\n", "utf-8")


if __name__ == "__main__":
    main()
