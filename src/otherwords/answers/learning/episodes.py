"""What the ranker is fitted on: references, files of translations and translators, alone and mixed.

Training sets come with no outside system's output, so files of translations are simulated: right answers
drawn by weight, mixed with wrong sentences, and translators' lists with their scores hidden.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from otherwords.answers.keys import answer_key
from otherwords.answers.learning.examples import Example
from otherwords.answers.seeds import Listing
from otherwords.translator import Candidate

HEAVIEST = "the heaviest answer"
_FILE_PRECISION = 0.75
_FILE_LENGTHS = (1, 1, 1, 2, 5, 10)


class Episode(NamedTuple):
    name: str
    references: Sequence[str]
    listings: Sequence[Listing]


def episodes(example: Example, translated: Sequence[Listing], near_misses: Sequence[str]) -> list[Episode]:
    """`translated` has each translator's list; `near_misses`, wrong sentences that rules made."""
    rng = example.rng("episodes")
    errors = [
        c.text for listing in translated for c in listing.candidates[:3] if not _is_right(c.text, example)
    ]
    wrong = errors or near_misses

    def file(length: int | None = None) -> Listing:
        return _simulated_file(example, wrong, length or int(rng.choice(_FILE_LENGTHS)), rng)

    references = example.references
    usual = [Episode(HEAVIEST, references[:1], [])]
    usual += [Episode(listing.name, [], [listing]) for listing in translated]
    rare = [
        Episode("a drawn answer", references[-1:], []),
        Episode("a simulated file", [], [file(1)]),
        Episode("several references", references, []),
        Episode("several files", [], [file(), file()]),
        Episode("a longer file", [], [file(int(rng.integers(2, 13)))]),
        Episode("a reference and a file", references[-1:], [file()]),
    ]
    if not translated:
        return usual + _some(rare, 2, rng)
    one = translated[int(rng.integers(len(translated)))]
    hidden = Listing.from_file(one.name, [c.text for c in one.candidates[: rng.choice(_FILE_LENGTHS)]])
    mixed = [
        Episode("a reference and a translator", references[-1:], [one]),
        Episode("a file and translators", [], [file(), *translated]),
        Episode("a translator's file", [], [hidden, *(other for other in translated if other is not one)]),
        Episode("an unknown translator", [], [_disguised(one, rng)]),
    ]
    if len(translated) > 1:
        usual.append(Episode("all translators", [], translated))
    return usual + _some(rare, 2, rng) + _some(mixed, 1, rng)


def _some(choices: list[Episode], n: int, rng: np.random.Generator) -> list[Episode]:
    return [choices[at] for at in rng.permutation(len(choices))[:n]]


def _is_right(text: str, example: Example) -> bool:
    return answer_key(text) in example.weights


def _simulated_file(example: Example, wrong: Sequence[str], length: int, rng: np.random.Generator) -> Listing:
    texts = []
    for rank, text in enumerate(example.sample(length, rng)):
        slips = len(wrong) > 0 and rng.random() > _FILE_PRECISION / (1 + rank) ** 0.25
        texts.append(wrong[int(rng.integers(len(wrong)))] if slips else text)
    return Listing.from_file("file", list(dict.fromkeys(texts)))


def _disguised(listing: Listing, rng: np.random.Generator) -> Listing:
    """The list as a translator that names no features would give it."""
    length = int(rng.integers(1, len(listing.candidates) + 1))
    return Listing(listing.name, [Candidate(c.text, c.score) for c in listing.candidates[:length]])
