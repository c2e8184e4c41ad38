"""Word forms from paradigms: every reading of a form, and the form of a word for given grammar.

Forms are never listed in advance. A word is cut into a stem and an ending that are looked up apart, so a
large vocabulary costs little to load.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from otherwords.errors import InputError

Values = Mapping[str, frozenset[str]]  # feature -> the values that it may have

GUESSED = "GUESSED"
_MIN_GUESSED_STEM = 2
_CACHED_WORDS = 1 << 16


class Slot(NamedTuple):
    """One cell of a paradigm. The first ending is written; the others are only recognised."""

    values: Values
    endings: tuple[str, ...]


@dataclass(eq=False)
class Paradigm:
    ending: str
    values: Values = field(default_factory=dict)
    rows: dict[str, list[Slot]] = field(default_factory=dict)


@dataclass(eq=False, slots=True)
class Lexeme:
    lemma: str
    part: str
    paradigm: Paradigm
    values: Values  # those that all its forms have, such as a noun's gender
    labels: frozenset[str] = frozenset()

    @property
    def stem(self) -> str:
        return self.lemma.removesuffix(self.paradigm.ending)


class Reading(NamedTuple):
    lexeme: Lexeme
    values: Values
    tags: frozenset[str]


UNINFLECTED = Paradigm("", rows={"": [Slot({}, ("",))]})


def exact(form: str) -> str:
    """The tag of a form as it is spelt, as distinct from a lemma."""
    return f'"{form}"'


class Morphology:
    def __init__(self) -> None:
        self.feature_of: dict[str, str] = {}
        self.parts: list[str] = []
        self.classes: dict[str, set[str]] = defaultdict(set)
        self.guesses: list[tuple[str, Paradigm]] = []
        self._by_ending: dict[str, dict[str, Paradigm]] = defaultdict(dict)
        self._by_lemma: dict[tuple[str, str], Paradigm] = {}
        self._lexemes: dict[tuple[str, str], Lexeme] = {}
        self._stems: dict[str, list[Lexeme]] = defaultdict(list)
        self.readings = lru_cache(_CACHED_WORDS)(self._readings)
        self._inflected = lru_cache(_CACHED_WORDS)(self._inflect)
        self._endings = lru_cache(None)(_index_endings)

    def values(self, tags: Iterable[str]) -> dict[str, frozenset[str]]:
        """The grammar among `tags`, by feature."""
        values: dict[str, frozenset[str]] = {}
        for tag in tags:
            if feature := self.feature_of.get(tag):
                values[feature] = values.get(feature, frozenset()) | {tag}
        return values

    def add_paradigm(self, family: str, paradigm: Paradigm, lemmas: Iterable[str]) -> None:
        """Use a paradigm for `lemmas` or, without any, for all words of the family that end as it does."""
        named = {(family, lemma): paradigm for lemma in lemmas}
        self._by_lemma.update(named)
        if not named:
            self._by_ending[family][paradigm.ending] = paradigm

    def paradigm(self, family: str, lemma: str) -> Paradigm | None:
        return self._by_lemma.get((family, lemma)) or self.regular_paradigm(family, lemma)

    def regular_paradigm(self, family: str, lemma: str) -> Paradigm | None:
        endings = self._by_ending.get(family, {})
        for cut in range(len(lemma) + 1):
            if paradigm := endings.get(lemma[cut:]):
                return paradigm
        return None

    def add_word(self, lemma: str, tags: list[str], family: str | None) -> Lexeme:
        """Declare a word, whose first tag is its part of speech. Its first declaration stands."""
        if known := self._lexemes.get((lemma, tags[0])):
            return known
        paradigm = self.paradigm(family, lemma) if family else UNINFLECTED
        if paradigm is None:
            raise InputError(f"no `paradigm {family}` fits {lemma!r}. Give its dictionary form, or add one.")
        values = {**paradigm.values, **self.values(tags)}
        labels = frozenset(tag for tag in tags if tag not in self.feature_of)
        lexeme = self._lexemes[lemma, tags[0]] = Lexeme(lemma, tags[0], paradigm, values, labels)
        self._stems[lexeme.stem].append(lexeme)
        return lexeme

    def lexeme(self, lemma: str, tags: Iterable[str] = ()) -> Lexeme | None:
        """The word with this lemma and the part of speech in `tags`, or else with the most forms."""
        parts = [tag for tag in tags if tag in self.parts] or self.parts
        found = filter(None, (self._lexemes.get((lemma, part)) for part in parts))
        return max(found, key=lambda lexeme: sum(map(len, lexeme.paradigm.rows.values())), default=None)

    def known(self, form: str) -> list[Reading]:
        """The readings of a form as a declared word, likeliest first."""
        ranked = [
            ((self.parts.index(lexeme.part), lexeme.lemma != form, row), self.reading(lexeme, form, values))
            for cut in range(len(form) + 1)
            for lexeme in self._stems.get(form[:cut], ())
            for row, values in self._endings(lexeme.paradigm).get(form[cut:], ())
        ]
        return [reading for _, reading in sorted(ranked, key=lambda pair: pair[0])]

    def _readings(self, form: str) -> tuple[Reading, ...]:
        plain = Lexeme(form, GUESSED, UNINFLECTED, {}, frozenset([GUESSED]))
        return tuple(self.known(form) or self.guess(form)) or (self.reading(plain, form, {}),)

    def guess(self, form: str) -> Iterator[Reading]:
        for part, paradigm in self.guesses:
            for cut in range(min(_MIN_GUESSED_STEM, len(form)), len(form) + 1):
                for _, values in self._endings(paradigm).get(form[cut:], ()):
                    labels = frozenset([part, GUESSED])
                    lexeme = Lexeme(form[:cut] + paradigm.ending, part, paradigm, paradigm.values, labels)
                    yield self.reading(lexeme, form, values)

    def reading(self, lexeme: Lexeme, form: str, values: Values) -> Reading:
        values = {**values, **lexeme.values}
        names = (form, exact(form), lexeme.lemma, *self.classes.get(lexeme.lemma, ()))
        return Reading(lexeme, values, lexeme.labels.union(names, *values.values()))

    def inflect(self, lexeme: Lexeme, values: Values) -> tuple[str, Reading] | None:
        """The one form that fits `values`. None if there is none, or if they leave the form open.

        A feature that `values` does not have is taken from the paradigm's first cell.
        """
        return self._inflected(lexeme, frozenset(values.items()))

    def _inflect(
        self, lexeme: Lexeme, items: frozenset[tuple[str, frozenset[str]]]
    ) -> tuple[str, Reading] | None:
        wanted = dict(items)
        slots = [
            slot
            for row in lexeme.paradigm.rows.values()
            for slot in row
            if slot.endings and _fits(slot.values, wanted)
        ]
        for name, first in slots[0].values.items() if slots else ():
            if name not in wanted:
                slots = [slot for slot in slots if slot.values.get(name, first) == first]
        if len({slot.endings[0] for slot in slots}) != 1 or not _fits(lexeme.values, wanted):
            return None
        form = lexeme.stem + slots[0].endings[0]
        values = {name: wanted.get(name, own) for name, own in slots[0].values.items()}
        return form, self.reading(lexeme, form, values)


def _fits(values: Values, wanted: Values) -> bool:
    return all(name not in wanted or not own.isdisjoint(wanted[name]) for name, own in values.items())


def _index_endings(paradigm: Paradigm) -> dict[str, list[tuple[int, Values]]]:
    """Each ending's rows. Cells of a row that are spelt alike make one reading with several values."""
    index: dict[str, list[tuple[int, Values]]] = defaultdict(list)
    for number, row in enumerate(paradigm.rows.values()):
        merged: dict[str, dict[str, frozenset[str]]] = {}
        for slot in row:
            for ending in slot.endings:
                seen = merged.setdefault(ending, dict(slot.values))
                merged[ending] = {
                    name: own | slot.values[name] for name, own in seen.items() if name in slot.values
                }
        for ending, values in merged.items():
            index[ending].append((number, values))
    return index
