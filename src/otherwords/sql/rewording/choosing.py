"""Choosing among a model's wordings: of those that pass a strict check, the one most like all the others.

That is minimum Bayes risk, with the linear approximation to BLEU of Tromble et al. (2008).
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from otherwords.sql.description import Draft
from otherwords.sql.rewording.gate import Gate
from otherwords.sql.rewording.prompts import Prompt

# Chosen on held-out training databases.
_SHARPNESS = 0.2
_GRAMMAR_VOTE = 0.15
_GAINS = (0.42, 0.78, 1.28, 2.17)  # of a matched word, pair of words, and so on: the rarer, the more
_WORD_COST = 1.6
_LOGP_GAIN = 0.4

_WORD = re.compile(r"\d+(?:[.,]\d+)+|\w+|\S")

Ngram = tuple[str | int, ...]


class Candidate(NamedTuple):
    text: str  # with stand-ins
    logp: float


def choose(beams: Sequence[Sequence[Candidate]], gate: Gate) -> Draft | None:
    expected: defaultdict[Ngram, float] = defaultdict(float)
    for draft, vote in _votes(beams, gate.prompt):
        for ngram in _ngrams(draft):
            expected[ngram] += vote * _GAINS[len(ngram) - 2]

    def gain(draft: Draft) -> float:
        return sum(expected.get(ngram, 0) - _WORD_COST * (len(ngram) == 2) for ngram in _ngrams(draft))

    likeliest_last = sorted((candidate for beam in beams for candidate in beam), key=lambda c: c.logp)
    logps = {option: logp for text, logp in dict(likeliest_last).items() for option in gate.options(text)}
    return gate.first_true(sorted(logps, key=lambda option: -gain(option.whole) - _LOGP_GAIN * logps[option]))


def _votes(beams: Sequence[Sequence[Candidate]], prompt: Prompt) -> Iterator[tuple[Draft, float]]:
    """The beams have equal votes. The grammar has a small one, which keeps close calls from going astray."""
    for beam in filter(None, beams):
        weights = [math.exp(_SHARPNESS * (candidate.logp - beam[0].logp)) for candidate in beam]
        for candidate, weight in zip(beam, weights, strict=True):
            if draft := prompt.restore(candidate.text):
                yield draft, (1 - _GRAMMAR_VOTE) / len(beams) * weight / sum(weights)
    if draft := prompt.restore(prompt.wording):
        yield draft, _GRAMMAR_VOTE


def _ngrams(draft: Draft) -> Iterator[Ngram]:
    """A repeated n-gram is numbered, so that it matches only where it is repeated too."""
    words = _WORD.findall(draft.traced()[0].lower())
    seen: Counter[tuple[str, ...]] = Counter()
    for n in range(1, len(_GAINS) + 1):
        for start in range(len(words) - n + 1):
            seen[ngram := tuple(words[start : start + n])] += 1
            yield seen[ngram], *ngram
