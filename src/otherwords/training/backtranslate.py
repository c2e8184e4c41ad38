"""Making training pairs from text in the target language alone (Sennrich et al. 2016).

Plain: the source is a reverse model's translation of the text. Cyclic (the SQL paper's): the target is then
replaced too, by a forward model's translation of that source. A tag (Caswell et al. 2019) lets a model tell
these pairs from real ones.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from otherwords.errors import InputError
from otherwords.files.corpus import Pair
from otherwords.parallel import batched
from otherwords.plurals import counted
from otherwords.text.languages import base_language
from otherwords.translator import Translator

_BLOCK_LINES = 2000
_SAMPLED_FROM = 20


@dataclass
class BackTranslator:
    """`reverse` translates from the text's language. With `forward`, the pairs are cyclic.

    Each round makes one more pair for each line: by the next-best translation, by a new sample, or, if
    cyclic, by going round again from the last target. `counts` has what became of them.
    """

    reverse: Translator
    forward: Translator | None = None
    temperature: float | None = None  # None for beam search
    rounds: int = 1
    tag: str = ""
    seed: int = 0
    counts: Counter[str] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        reverse, forward = self.reverse, self.forward
        if forward and _languages(forward) != _languages(reverse)[::-1]:
            raise InputError(
                f"the forward model translates from {forward.source} to {forward.target}. "
                f"Pass one from {reverse.target} to {reverse.source}."
            )
        if not 1 <= self.rounds <= 100:
            raise InputError(f"rounds is {self.rounds}. Give a number from 1 to 100.")
        if self.temperature is not None and not 0.01 <= self.temperature <= 100:
            raise InputError(f"the temperature is {self.temperature}. Give one from 0.01 to 100.")

    def pairs(self, lines: Iterable[str]) -> Iterator[Pair]:
        for number, block in enumerate(batched(map(_one_field, lines), _BLOCK_LINES)):
            self.counts["lines"] += len(block)
            rounds = self._rounds(block, np.random.default_rng([self.seed % 2**32, number]))
            for made in zip(*rounds, strict=True):
                yield from self._kept(made)

    def _rounds(self, targets: list[str], rng: np.random.Generator) -> Iterator[list[Pair]]:
        if self.forward is None and self.temperature is None:
            lists = self.reverse.nbest(targets, self.rounds)
            for rank in range(self.rounds):
                yield list(map(Pair, (found[min(rank, len(found) - 1)].text for found in lists), targets))
            return
        for _ in range(self.rounds):
            sources = (
                self.reverse.translate(targets) if self.temperature is None else self._sample(targets, rng)
            )
            if self.forward:
                targets = self.forward.translate(sources)
            yield list(map(Pair, sources, targets))

    def _sample(self, sentences: list[str], rng: np.random.Generator) -> list[str]:
        """From the model if it can sample; else from its n-best list, by the softmax of the scores."""
        if sample := getattr(self.reverse, "sample", None):
            seed = int(rng.integers(2**31))
            return [drawn.text for drawn in sample(sentences, temperature=self.temperature, seed=seed)]
        return [
            max(found, key=lambda each: each.score + rng.gumbel(scale=self.temperature or 0)).text
            for found in self.reverse.nbest(sentences, _SAMPLED_FROM)
        ]

    def _kept(self, made: tuple[Pair, ...]) -> Iterator[Pair]:
        for index, (source, target) in enumerate(made):
            verdict = "kept"
            if not (source and target):
                verdict = "blank"
            elif made[index] in made[:index]:
                verdict = "repeated"
            elif source == target:
                verdict = "untranslated"
            self.counts[verdict] += 1
            if verdict == "kept":
                yield Pair(_one_field(f"{self.tag} {source}"), _one_field(target))

    def summary(self) -> str:
        dropped = [f"{n:,} {reason}" for reason, n in self.counts.items() if reason not in ("lines", "kept")]
        made = f"Made {counted(self.counts['kept'], 'pair')} from {counted(self.counts['lines'], 'line')}."
        return f"{made} Dropped: {', '.join(dropped)}." if dropped else made


def _languages(translator: Translator) -> tuple[str, str]:
    return base_language(translator.source), base_language(translator.target)


def _one_field(text: str) -> str:
    return " ".join(text.split())
