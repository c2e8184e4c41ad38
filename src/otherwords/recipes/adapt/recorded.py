"""n-best lists that were made once, as a Translator, so that many combinations cost one search."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Self

from otherwords.errors import InputError
from otherwords.files.jsonl import read_jsonl
from otherwords.translator import Candidate, Translator

Lists = Mapping[str, list[Candidate]]


class Recorded(Translator):
    def __init__(self, name: str, source: str, target: str, lists: Lists):
        self.name, self.source, self.target, self._lists = name, source, target, lists

    @classmethod
    def of(cls, translator: Translator, sentences: Iterable[str], n: int) -> Self:
        distinct = list(dict.fromkeys(sentences))
        lists = dict(zip(distinct, translator.nbest(distinct, n), strict=True))
        return cls(type(translator).__name__, translator.source, translator.target, lists)

    def nbest(self, sentences: Sequence[str], n: int = 1) -> list[list[Candidate]]:
        for sentence in sentences:
            if sentence not in self._lists:
                raise InputError(
                    f"has no translation of {sentence!r}. Translate the same prompts.", self.name
                )
        return [self._lists[sentence][:n] for sentence in sentences]


def read_lists(path: str) -> Lists:
    """What `translate --format jsonl` wrote, by source sentence."""
    try:
        return {
            record["source"]: [Candidate(**fields) for fields in record["candidates"]]
            for _, record in read_jsonl(path)
        }
    except (KeyError, TypeError):
        raise InputError("has no n-best lists. Name a translate stage's nbest.jsonl.", path) from None


def read_recorded(path: str, source: str, target: str) -> Recorded:
    return Recorded(path, source, target, read_lists(path))
