"""What a translator asks of whatever runs the network: token ids in, token ids and scores out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from otherwords.errors import InputError

Ids = Sequence[int]

MAX_BEAM = 1000


@dataclass(frozen=True)
class Search:
    beam: int = 5  # widened to the number of translations asked for
    exact: bool = False  # float32 in torch, not 8 bits in CTranslate2

    def __post_init__(self) -> None:
        if not 1 <= self.beam <= MAX_BEAM:
            raise InputError(f"the beam is {self.beam}. Give one from 1 to {MAX_BEAM}.")


class Hypothesis(NamedTuple):
    ids: list[int]  # without the end token
    logp: float  # natural log, summed, the end token included


class Engine(Protocol):
    """Hypotheses come best first. One that has not ended by `length_limit` is left out, never cut short."""

    def search(self, sources: Sequence[Ids], beam: int) -> list[list[Hypothesis]]: ...

    def sample(self, sources: Sequence[Ids], temperature: float, seed: int) -> list[list[Hypothesis]]: ...

    def score(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[float]: ...


def length_limit(source: Ids, growth: float) -> int:
    """The most tokens that a translation may have; `growth` is the most target tokens per source token."""
    return min(int(growth * len(source)) + 12, 500)


def by_length(sources: Sequence[Ids], tokens: int) -> Iterator[list[int]]:
    """The indices of `sources`, in batches of similar length and at most `tokens` padded tokens.

    >>> list(by_length([[1, 1, 1], [1], [1, 1]], tokens=6))
    [[1, 2], [0]]
    """
    batch: list[int] = []
    for index in sorted(range(len(sources)), key=lambda index: len(sources[index])):
        if batch and (len(batch) + 1) * (len(sources[index]) + 1) > tokens:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
