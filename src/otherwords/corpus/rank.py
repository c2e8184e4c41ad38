"""Ordering corpora by their perplexity under language models of in-domain text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from statistics import geometric_mean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from otherwords.corpus.blocks import Block, read_blocks
from otherwords.corpus.domain import SIDES, Lexicon, read_domain
from otherwords.corpus.words import words_of
from otherwords.errors import InputError
from otherwords.files.corpus import Corpus, Pair
from otherwords.lm.model import score_sentences
from otherwords.lm.tables import Tables
from otherwords.parallel import shard_map
from otherwords.progress import step


@dataclass(frozen=True)
class Fit:
    """How well one side of a corpus fits the domain."""

    perplexity: float
    unknown: float  # the share of words that the in-domain text lacks


@dataclass(frozen=True)
class Ranked:
    corpus: str
    pairs: int
    sides: dict[str, Fit]

    @property
    def perplexity(self) -> float:
        return geometric_mean(fit.perplexity for fit in self.sides.values())

    def as_dict(self) -> dict[str, Any]:
        fits = {side: vars(fit) for side, fit in self.sides.items()}
        return {"corpus": self.corpus, "pairs": self.pairs, "perplexity": self.perplexity, **fits}


def rank_corpora(
    corpora: Sequence[Corpus],
    in_domain: Sequence[Corpus],
    side: str = "both",
    order: int = 3,
    threads: int | None = None,
) -> list[Ranked]:
    """Closest first, by the geometric mean of the sides' perplexities. Case is ignored."""
    domain = read_domain(in_domain, SIDES[side])
    models = {}
    for index in SIDES[side]:
        words = words_of(domain, index)
        lexicon = Lexicon([words], min_count=1)
        models[index] = lexicon, lexicon.estimate(words, order)
    ranking = []
    with step("Scoring corpora", len(corpora)) as advance:
        for corpus in corpora:
            totals = sum(shard_map(partial(_totals, models), read_blocks(corpus), threads), np.zeros((2, 5)))
            ranking.append(_ranked(corpus, totals, SIDES[side]))
            advance(1)
    return sorted(ranking, key=lambda ranked: ranked.perplexity)


def _totals(models: dict[int, tuple[Lexicon, Tables]], block: Block) -> NDArray[np.float64]:
    """For each side: pairs, sentences with words, words, unknown words and log10 probability."""
    totals = np.zeros((2, 5))
    for side, (lexicon, tables) in models.items():
        sentences = lexicon.encode(words_of(block, side))
        filled = sentences.lengths > 0
        log10p = score_sentences(tables, sentences)[filled].sum()
        totals[side] = block.n_pairs, filled.sum(), len(sentences.ids), (sentences.ids == 0).sum(), log10p
    return totals


def _ranked(corpus: Corpus, totals: NDArray[np.float64], sides: Sequence[int]) -> Ranked:
    fits = {}
    for side in sides:
        n_pairs, n_sentences, n_words, n_unknown, log10p = totals[side].tolist()
        if not n_words:
            raise InputError(f"has no {Pair._fields[side]} text. Leave it out.", corpus.name)
        fits[Pair._fields[side]] = Fit(10 ** (-log10p / (n_words + n_sentences)), n_unknown / n_words)
    return Ranked(corpus.name, int(n_pairs), fits)


def format_ranking(ranking: Sequence[Ranked]) -> str:
    heading = "".join(f"{side + ' perplexity':>19}{'unknown':>9}" for side in ranking[0].sides)
    lines = [f"rank{heading}{'pairs':>12}  corpus"]
    for place, ranked in enumerate(ranking, 1):
        fits = "".join(f"{fit.perplexity:19,.1f}{fit.unknown:9.1%}" for fit in ranked.sides.values())
        lines.append(f"{place:4}{fits}{ranked.pairs:12,}  {ranked.corpus}")
    return "\n".join(lines) + "\n"
