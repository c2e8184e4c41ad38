"""The one interface that every translation model offers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Candidate:
    """One translation. A higher `score` is better; scores compare only within one model and sentence."""

    text: str
    score: float
    features: Mapping[str, float] = field(default_factory=dict)


class Translator(ABC):
    """Takes and returns ordinary text, from language `source` to language `target`."""

    source: str
    target: str

    @abstractmethod
    def nbest(self, sentences: Sequence[str], n: int = 1) -> list[list[Candidate]]:
        """Between 1 and `n` distinct candidates for each sentence, best first. A blank one gives `""`."""

    def translate(self, sentences: Sequence[str]) -> list[str]:
        """The best translation of each sentence."""
        return [candidates[0].text for candidates in self.nbest(sentences, 1)]
