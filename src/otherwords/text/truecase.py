"""True-casing: each word's usual case, learned from where its case is not forced.

Unlike Moses's true-caser, it learns nothing from a line that is all lower case or mostly capitalised.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from otherwords.text.letter_case import letter_case
from otherwords.text.tokens import GLUE
from otherwords.text.vocabulary import Sentences, Vocabulary, offsets_of

_ADDRESS_MARKS = frozenset("@./_")
_SENTENCE_ENDS = frozenset(".?!")
_OPENING_QUOTES = frozenset(["«", *(quote + GLUE for quote in "\"'“‘«„")])
# After these a capital may or may not be forced, so it is no evidence.
_OPENERS = _OPENING_QUOTES | {":", "-", "--", "–", "—", "...", "…"}


class _ModelWriter(Protocol):
    def words(self, name: str, words: Iterable[str]) -> None: ...


class _ModelFolder(Protocol):
    def words(self, name: str) -> list[str]: ...


def lower_case(sentences: Sentences, vocabulary: Vocabulary, language: str) -> tuple[Sentences, Vocabulary]:
    """The same sentences over a new vocabulary of lower-case words."""
    lowered = Vocabulary()
    new_ids = lowered.encode([list(map(letter_case(language).lower, vocabulary))]).ids
    return Sentences(new_ids[sentences.ids], sentences.offsets), lowered


class Truecaser:
    """
    >>> Truecaser("pt", ["Brasil"]).restore(["o", "brasil", "de", "zia", "."], source=["Oh", ",", "Zia"])
    ['O', 'Brasil', 'de', 'Zia', '.']
    """

    def __init__(self, language: str, forms: Iterable[str] = ()):
        """`forms` are the usual spellings of the words that are not usually lower case."""
        self._lower, self._title = letter_case(language)
        self._forms = {self._lower(form): form for form in forms}

    @classmethod
    def train(cls, sentences: Sentences, vocabulary: Vocabulary, language: str) -> "Truecaser":
        words, lower = vocabulary.words, letter_case(language).lower
        informative, unforced = _evidence(sentences, words)
        counts = np.bincount(sentences.ids[informative & unforced], minlength=len(words)).astype(float)
        # Capitals past the first letter are never forced: they break ties, and settle words seen only first.
        seen = np.bincount(sentences.ids[informative], minlength=len(words)) > 0
        counts += 0.5 * (seen & np.array([word[1:] != word[1:].lower() for word in words], bool))
        best: dict[str, tuple[float, str]] = {}
        for index in np.flatnonzero(counts).tolist():
            word = words[index]
            best[lower(word)] = max(best.get(lower(word), (0.0, "")), (counts[index], word))
        return cls(language, (form for key, (_, form) in best.items() if form != key))

    def restore(
        self, tokens: Sequence[str], source: Sequence[str] = (), capitalize: bool = True
    ) -> list[str]:
        """Case lower-case tokens for reading. A word that is also in `source` keeps its capitals."""
        copied = _chosen_capitals(tuple(source), self._lower)
        result = [copied.get(token) or self._forms.get(token, token) for token in tokens]
        for index in _sentence_starts(result) if capitalize else ():
            if result[index].islower() and _ADDRESS_MARKS.isdisjoint(result[index][:-1]):
                result[index] = self._title(result[index][0]) + result[index][1:]
        return result

    @property
    def forms(self) -> list[str]:
        return list(self._forms.values())

    def save(self, writer: _ModelWriter, name: str) -> None:
        writer.words(name, self.forms)

    @classmethod
    def load(cls, folder: _ModelFolder, name: str, language: str) -> "Truecaser":
        return cls(language, folder.words(name))


def _sentence_starts(tokens: Sequence[str]) -> list[int]:
    starts, waiting = [], True
    for index, token in enumerate(tokens):
        if waiting and token[:1].isalnum():
            starts.append(index)
            waiting = False
        elif token in _SENTENCE_ENDS:
            waiting = True
        elif token == "," and starts:  # as in `"Why?", she asked`
            waiting = False
        elif token in _OPENING_QUOTES and index and tokens[index - 1] == ":":
            waiting = True
    return starts


@lru_cache(256)  # an n-best list has one source
def _chosen_capitals(tokens: tuple[str, ...], lower: Callable[[str], str]) -> dict[str, str]:
    """The words with a capital that their place did not force. Single letters mean too many things."""
    if sum(map(str.isupper, tokens)) > 2 and " ".join(tokens).isupper():  # no word's capitals are its own
        return {}
    starts = _sentence_starts(tokens)
    return {
        lower(token): token
        for index, token in enumerate(tokens)
        if len(token) > 1 and (free := token[1:] if index in starts else token) != free.lower()
    }


def _evidence(sentences: Sentences, words: list[str]) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """For each token: whether its line is cased as prose is, and whether its place leaves its case free."""
    ids, offsets = sentences

    def flags(values: Iterable[bool]) -> NDArray[np.bool_]:
        return np.fromiter(values, bool, len(words))[ids]

    def per_line(flagged: NDArray[np.bool_]) -> NDArray[np.int64]:
        return np.diff(offsets_of(flagged.view(np.int8))[offsets])

    is_word = flags(word[:1].isalnum() for word in words)
    resets = flags(word in _SENTENCE_ENDS or word in _OPENERS for word in words)
    # A word is unforced if a word comes before it in its line with no reset between them.
    positions = np.arange(1, len(ids) + 1, dtype=np.int32)
    barriers = positions * resets
    line_starts = offsets[:-1][sentences.lengths > 0]
    barriers[line_starts] = np.maximum(barriers[line_starts], line_starts)
    unforced = np.zeros(len(ids), bool)
    unforced[1:] = np.maximum.accumulate(positions * is_word)[:-1] > np.maximum.accumulate(barriers)[1:]

    capitalised = flags(word != word.lower() for word in words)
    n_lower = per_line(flags(word.islower() for word in words))
    prose = (per_line(capitalised) > 0) & (n_lower >= per_line(capitalised & unforced))
    return np.repeat(prose, sentences.lengths), unforced
