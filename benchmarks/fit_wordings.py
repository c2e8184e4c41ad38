"""Fits the weights that choose among `describe`'s true wordings, on CoSQL's training set.

    python benchmarks/fit_wordings.py DATA [--hold-out]

Each example is worded with the first option at every point, then again with one choice changed at a time.
That shows what each option adds to the n-gram precisions and to the length, and ridge regression from the
cues predicts both. Length counts for nothing unless the texts would be short enough for the brevity penalty.
`--hold-out` scores a fifth of the databases, fitted on the rest, and writes nothing.
"""

import argparse
import json
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import numpy as np
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a
from sql_sets import parseable

from otherwords.sql.drafting import STYLES, ranker_for, word
from otherwords.sql.meaning.reader import read
from otherwords.sql.wording.ranker import WEIGHTS_FILE, Ranker

# An answer stands alone, so it should be worded alike from one query to the next.
RIDGE = {"answer": 400, "caption": 150}
RIDGE_FOR_ALWAYS = 5
SMALLEST_WEIGHT = 0.003
_tokenise = Tokenizer13a()


def ngrams(text):
    words = _tokenise(text.lower()).split()
    return [Counter(zip(*(words[i:] for i in range(n)), strict=False)) for n in (1, 2, 3, 4)]


reference_ngrams = cache(ngrams)


@cache
def statistics(text, reference):
    """Matches and totals for each order, then the reference's length."""
    found, wanted = ngrams(text), reference_ngrams(reference)
    matches = [(ours & theirs).total() for ours, theirs in zip(found, wanted, strict=True)]
    return np.array([*matches, *(ours.total() for ours in found), wanted[0].total()], float)


def summary(sums):
    bleu = 100 * np.exp(np.log(sums[:4] / sums[4:8]).mean() + min(0.0, 1 - sums[8] / sums[4]))
    return f"BLEU {bleu:.2f}, length {sums[4] / sums[8]:.2f}"


def say(example, style, weights, forced=None):
    statements, inputs, reference = example
    ranker = Ranker(weights, ranker_for(statements, inputs, style).cues, forced or {})
    return statistics(word(statements, inputs, style, ranker).traced()[0], reference), ranker.choices


def trials(examples, style):
    """The corpus statistics, and each choice made, with how each of its options would change them."""
    sums, found = np.zeros(9), []
    for example in examples:
        counts, choices = say(example, style, {})
        sums += counts
        for point, choice in choices.items():
            others = [
                counts if option == choice.chosen else say(example, style, {}, {point: option})[0]
                for option in choice.options
            ]
            found.append((point, choice, np.array(others) - counts))
    return sums, found


def regressions(found, sums, n_examples, penalty):
    """For each point, option and cue, what it adds to the log precisions and to the log length."""
    slopes = np.zeros((9, 2))
    slopes[:8, 0] = np.concatenate([1 / sums[:4], -1 / sums[4:8]]) / 4
    slopes[4, 1] = 1 / sums[4]
    cases = defaultdict(list)
    for point, choice, changes in found:
        gains = changes @ slopes * n_examples
        for option, gain in zip(choice.options, gains - gains[0], strict=True):
            cases[point, option].append((choice.cues, gain))
    fitted = defaultdict(dict)
    for (point, option), rows in cases.items():
        names = sorted({cue for cues, _ in rows for cue in cues})
        present = np.array([[name in cues for name in names] for cues, _ in rows], float)
        ridge = np.diag([RIDGE_FOR_ALWAYS if name == "always" else penalty for name in names])
        solved = np.linalg.solve(
            present.T @ present + ridge, present.T @ np.array([gain for _, gain in rows])
        )
        fitted[point][option] = dict(zip(names, solved.tolist(), strict=True))
    return fitted


def priced(fitted, price):
    """Weights under which a word is worth `price`, from 0 (the text is too long) to 1 (too short)."""
    return {
        point: {
            option: {
                cue: round(weight, 3)
                for cue, (precision, length) in by_cue.items()
                if abs(weight := precision + price * length) >= SMALLEST_WEIGHT
            }
            for option, by_cue in sorted(options.items())
        }
        for point, options in sorted(fitted.items())
    }


def fit(examples, style):
    sums, found = trials(examples, style)
    fitted, low, high = regressions(found, sums, len(examples), RIDGE[style]), 0.0, 1.0
    for _ in range(6):
        price = (low + high) / 2
        weights = priced(fitted, price)
        length = sums[4] + sum(
            changes[choice.options.index(Ranker(weights).pick(point, choice.options, choice.cues[1:])), 4]
            for point, choice, changes in found
        )
        low, high = (price, high) if length < sums[8] else (low, price)
    return priced(fitted, low)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds cosql/")
    parser.add_argument("--every", type=int, default=1, help="fit on every Nth example")
    parser.add_argument("--hold-out", action="store_true")
    arguments = parser.parse_args()
    by_database = defaultdict(list)
    for record, inputs in parseable(arguments.data, "cosql/train.jsonl.gz"):
        statements = read(inputs.statements, inputs.schema, inputs.dialect)
        by_database[record["db_id"]].append((statements, inputs, record["response"]))
    held = sorted(by_database)[::5] if arguments.hold_out else []
    examples = [e for name, found in by_database.items() if name not in held for e in found][
        :: arguments.every
    ]
    scored = [example for name in held for example in by_database[name]] or examples
    weights = {style: fit(examples, style) for style in STYLES}
    for style in STYLES:
        print(f"{style}: {summary(sum(say(example, style, weights[style])[0] for example in scored))}")
    if not held:
        WEIGHTS_FILE.write_text(json.dumps(weights, indent=0) + "\n", "utf-8")


if __name__ == "__main__":
    main()
