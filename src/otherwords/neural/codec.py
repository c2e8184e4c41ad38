"""From ordinary text to token ids, and back."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from otherwords.neural.casing import TITLE, UPPER, first_word_start, fold, mark_case, restore_case
from otherwords.neural.engine import Ids
from otherwords.neural.spans import FAMILIAR, PLACEHOLDERS, SPAN, Span, WordCounts, is_literal, replace_span
from otherwords.text.subwords import Subwords

_RARE = 5
_SHORTEST_STEM = 4
_CHARACTERS_A_SUBWORD = 2.6
_INNER_CAPITAL = re.compile("[a-z][A-Z]")
_LATIN = re.compile("[A-Za-zÀ-ɏḀ-ỿ]+")
_RESERVED = re.compile("[\ue000-\ue01f▁]")
_PLACEHOLDER = re.compile("[\ue010-\ue01f]")
_OPENING = re.compile(r"""(?<!\S)[(\[{"“‘«\ue010-\ue01f]+(?=[^\W\d_])""")


@dataclass(frozen=True)
class Source:
    """A piece of text as a network reads it."""

    text: str
    ids: list[int]
    copied: list[tuple[int, int]] = field(default_factory=list)  # the spans of `text` that must come through
    hidden: list[str] = field(default_factory=list)  # those of them that the network reads as placeholders
    doubts: dict[str, float] = field(default_factory=dict)
    openings: frozenset[str] = frozenset()  # brackets and the like, which it reads apart from the next word


class Codec(Protocol):
    def source(self, text: str) -> Source: ...

    def target(self, text: str, source: Source) -> list[int]:
        """The ids that `decode` turns into `text`."""

    def decode(self, ids: Ids, source: Source) -> str | None:
        """None if `ids` lose, repeat or invent a placeholder."""


class SubwordCodec:
    """For prose, it folds case and hides what must be copied. Verbatim text is only cut into subwords."""

    def __init__(self, subwords: Subwords, counts: WordCounts, prose: bool):
        self.subwords, self.counts, self.prose = subwords, counts, prose

    @classmethod
    def learn(
        cls, pairs: Iterable[tuple[str, str]], size: int, counts: WordCounts, prose: bool
    ) -> "SubwordCodec":
        lines = (side for pair in pairs for side in _as_read(*pair, prose))
        return cls(Subwords.learn(lines, size, [TITLE, UPPER, *PLACEHOLDERS]), counts, prose)

    def training_pair(self, source: str, target: str) -> tuple[list[int], list[int]]:
        """Any placeholders are in the pair already."""
        source, target = _as_read(source, target, self.prose)
        return self.subwords.encode(source), self.subwords.encode(target)

    def source(self, text: str) -> Source:
        spans = list(SPAN.finditer(text))
        counts = [self.counts[span[0]] for span in spans if span.lastgroup == "word"]
        doubts = {"unknown": float(counts.count(0)), "rare": float(sum(0 < n < _RARE for n in counts))}
        if not self.prose:
            return Source(text, self.subwords.encode(text), doubts=doubts)
        names_show = _capitals_mean_names(text)
        hidden = [span for span in spans if self._must_hide(span, names_show)]
        copied = {span.span() for span in hidden} | {span.span() for span in spans if is_literal(span)}
        read, hidden = text, hidden[: len(PLACEHOLDERS)]
        for span, placeholder in reversed(list(zip(hidden, PLACEHOLDERS, strict=False))):
            read = read[: span.start()] + placeholder + read[span.end() :]
        # A tag or a symbol opens a word as a bracket does. The number in `3rd` does not.
        marks = [mark for span, mark in zip(hidden, PLACEHOLDERS, strict=False) if not span[0][-1].isalnum()]
        openings = _openings(read, marks)
        ids = self.subwords.encode(_spaced(fold(read), openings))
        return Source(text, ids, sorted(copied), [span[0] for span in hidden], doubts, openings)

    def _must_hide(self, span: Span, names_show: bool) -> bool:
        word, count = span[0], self.counts[span[0]]
        if span.lastgroup != "word" or _INNER_CAPITAL.search(word):
            return count < FAMILIAR or bool(_RESERVED.search(word))
        if count:
            return False
        inner = word[span.start() == first_word_start(span.string) :]
        if (names_show and inner != inner.lower()) or not any(map(self.subwords.can_spell, fold(word))):
            return True
        return bool(_LATIN.fullmatch(word)) and self._looks_foreign(fold(word))

    def _looks_foreign(self, word: str) -> bool:
        """Where case says nothing, a name shows by having no known stem, and by needing many subwords."""
        stems = (word[:length] for length in range(max(_SHORTEST_STEM, min(len(word) - 3, 6)), len(word)))
        if any(map(self.counts.__getitem__, stems)):
            return False
        return 1 < len(word) < _CHARACTERS_A_SUBWORD * len(self.subwords.encode(word))

    def target(self, text: str, source: Source) -> list[int]:
        for span, placeholder in zip(source.hidden, PLACEHOLDERS, strict=False):
            text = replace_span(text, span, placeholder)
        if self.prose:
            text = fold(text) if text.isupper() and source.text.isupper() else mark_case(text)
        return self.subwords.encode(_spaced(text, source.openings))

    def decode(self, ids: Ids, source: Source) -> str | None:
        text = " ".join(self.subwords.decode(ids).split())
        if not self.prose:
            return text
        spans = dict(zip(PLACEHOLDERS, source.hidden, strict=False))
        if sorted(_PLACEHOLDER.findall(text)) != list(spans):
            return None
        for opening in source.openings:
            text = re.sub(rf"(?<!\S){re.escape(opening)} ", opening, text)
        return _PLACEHOLDER.sub(lambda found: spans[found[0]], restore_case(text, source.text))


def _capitals_mean_names(text: str) -> bool:
    """They do not in a heading Where Every Word Has One, OR IN SHOUTING."""
    words: Sequence[str] = [word for word in text.split() if word[0].isalpha()]
    return any(word[0].islower() for word in words) or (len(words) < 4 and not text.isupper())


def without_reserved(text: str) -> str:
    """Training text, less the private-use characters that stand for case and placeholders."""
    return _RESERVED.sub("", text)


def _openings(text: str, placeholders: Sequence[str] = ()) -> frozenset[str]:
    return frozenset(
        found for found in _OPENING.findall(text) if set(_PLACEHOLDER.findall(found)) <= set(placeholders)
    )


def _spaced(text: str, openings: frozenset[str]) -> str:
    """A word that has no space before it is cut into other subwords, which a network seldom knows.

    >>> _spaced('a "cat" (or two)', frozenset('"('))
    'a " cat" ( or two)'
    """
    return _OPENING.sub(lambda found: found[0] + " " * (found[0] in openings), text) if openings else text


def _as_read(source: str, target: str, prose: bool) -> tuple[str, str]:
    if not prose:
        return source, target
    openings = _openings(source)
    return _spaced(fold(source), openings), _spaced(mark_case(target), openings)
