"""Training examples: prompts whose right answers are known, from STAPLE files or reviewed answer sets."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from otherwords.answers.cells import without_notes
from otherwords.answers.changes import Words, words_of
from otherwords.answers.forest import Floats
from otherwords.answers.keys import answer_key
from otherwords.answers.stored import read_sets
from otherwords.errors import InputError
from otherwords.files.lines import StrPath
from otherwords.files.staple import read_staple
from otherwords.text.languages import base_language

N_GROUPS = 12  # a multiple of the number of folds
N_REFERENCES = 3
_N_SEEDS = 7
_SEEDS_FROM = 100  # heaviest answers
_LEAST_SHARE = 1e-4


@dataclass(frozen=True)
class Example:
    """A prompt and its right answers, heaviest first. Any other sentence is wrong, unless `undecided`."""

    prompt: str
    texts: tuple[str, ...]
    weights: dict[str, float]  # by key, in the order of `texts`; they sum to 1
    undecided: frozenset[str] = frozenset()
    familiar: bool = False  # the pack was written with this set in view, so it misses less than usual

    @classmethod
    def of(
        cls, prompt: str, answers: Iterable[tuple[str, float]], undecided: Iterable[str] = ()
    ) -> "Example":
        best: dict[str, tuple[str, float]] = {}
        for text, weight in sorted(answers, key=lambda answer: -answer[1]):
            if key := answer_key(text):
                best.setdefault(key, (text, weight))
        top = max((weight for _, weight in best.values()), default=0) or 1
        weights = {key: max(weight / top, _LEAST_SHARE) for key, (_, weight) in best.items()}
        total = sum(weights.values())
        return cls(
            prompt,
            tuple(text for text, _ in best.values()),
            {key: weight / total for key, weight in weights.items()},
            frozenset(map(answer_key, undecided)).difference(best),
        )

    @cached_property
    def prompt_words(self) -> Words:
        return words_of(without_notes(self.prompt))

    @cached_property
    def group(self) -> int:
        """Examples of one group are left out of training together."""
        return zlib.crc32(self.prompt.encode()) % N_GROUPS

    def judge(self, keys: Sequence[str]) -> tuple[Floats, Floats]:
        """Each sentence's weight, which is 0 if it is wrong; and 1 for each that has been decided."""
        weights = np.array([self.weights.get(key, 0.0) for key in keys])
        return weights, np.array([key not in self.undecided for key in keys], float)

    def rng(self, purpose: str) -> np.random.Generator:
        """Random numbers that depend on neither the order nor the number of examples."""
        return np.random.default_rng(zlib.crc32(f"{purpose} {self.prompt}".encode()))

    def sample(self, n: int, rng: np.random.Generator) -> list[str]:
        """Up to `n` distinct answers, drawn by weight."""
        weights = np.array(list(self.weights.values()))
        return [
            self.texts[at] for at in rng.choice(len(weights), min(n, len(weights)), replace=False, p=weights)
        ]

    @cached_property
    def references(self) -> list[str]:
        """Answers that an author might have given: the heaviest, then some drawn by weight."""
        drawn = self.sample(N_REFERENCES, self.rng("references"))
        return list(dict.fromkeys([self.texts[0], *drawn]))[:N_REFERENCES]

    @cached_property
    def seeds(self) -> list[str]:
        """The references, then the answers that add most word pairs to them. Rules are tried on these."""
        pairs = {text: set(pairwise(["^", *words_of(text), "$"])) for text in self.texts[:_SEEDS_FROM]}
        seeds = list(self.references)
        covered = set().union(*(pairs.get(text, ()) for text in seeds))
        while len(seeds) < _N_SEEDS:
            best = max(pairs, key=lambda text: len(pairs[text] - covered))
            if pairs[best] <= covered:
                break
            seeds.append(best)
            covered |= pairs[best]
        return seeds


def read_examples(paths: Sequence[StrPath], source: str, target: str) -> list[Example]:
    """The examples in these files. Sets with one prompt are joined, so that no fold sees another's prompt."""
    found: dict[str, tuple[str, list[tuple[str, float]], list[str]]] = {}
    for path in paths:
        for prompt, answers, undecided in _read(path, source, target):
            _, all_answers, all_undecided = found.setdefault(answer_key(prompt), (prompt, [], []))
            all_answers += answers
            all_undecided += undecided
    examples = [Example.of(*parts) for parts in found.values()]
    return [example for example in examples if example.texts]


def _read(
    path: StrPath, source: str, target: str
) -> Iterator[tuple[str, list[tuple[str, float]], list[str]]]:
    if not str(path).lower().removesuffix(".gz").endswith((".jsonl", ".json", ".ndjson")):
        yield from ((block.prompt, block.translations, []) for block in read_staple(path))
        return
    for found in read_sets(path):
        if [*map(base_language, (found.source, found.target))] != [*map(base_language, (source, target))]:
            raise InputError(
                f"has sets for other languages. Pass --from {found.source} --to {found.target}.",
                path,
            )
        right = [(answer.text, answer.weight) for answer in found if answer.status == "accept"]
        yield found.prompt, right, found.texts("review")
