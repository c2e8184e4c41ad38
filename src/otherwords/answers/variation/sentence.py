"""A sentence as cells: one for each word, with its readings and the grammar that it shares with others.

Words that agree share a variable, so a change of gender or person reaches all of them at once.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from otherwords.answers.variation.forms import (
    GUESSED,
    UNINFLECTED,
    Lexeme,
    Morphology,
    Reading,
    Values,
    exact,
)
from otherwords.answers.variation.joins import Joins
from otherwords.answers.variation.patterns import Span, Test
from otherwords.answers.variation.prompt import Prompt
from otherwords.answers.variation.tokens import ANY, END, PUNCT, START, TOKEN, is_word

CAPITAL, COPIED, DIGITS, CLEAR, AGREES = "CAPITAL", "COPIED", "DIGITS", "CLEAR", "AGREES"
BUILT_IN_TAGS = frozenset([START, END, PUNCT, ANY, CAPITAL, COPIED, DIGITS, CLEAR, AGREES, GUESSED])

# Stands where a sentence starts with a capital, until the words after it are settled.
CAPITALISE = "\0"
_OPENING_QUOTES = (' "', " “", " «", " '", " ‘", " „")
_SHORTEST_NAME = 4  # without a vocabulary, a shorter word may be in the prompt by chance
_NO_WORD = Lexeme("", "", UNINFLECTED, {})

Variable = tuple[int, str]  # a cell and a feature


@dataclass(slots=True)
class Cell:
    text: str
    readings: list[Reading]
    labels: set[str] = field(default_factory=set)
    tight_left: bool = False
    tight_right: bool = False


class Written(NamedTuple):
    """A word as the author wrote it, in lower case, and its cells."""

    form: str
    span: Span


class Sentence:
    def __init__(self, text: str, prompt: Prompt, morphology: Morphology, joins: Joins):
        self.text, self.prompt = text, prompt
        self._morphology, self._joins = morphology, joins
        self.shouted = text.isupper() and len(text.split()) > 1
        self.cells: list[Cell] = []
        self.written: list[Written] = []
        self._cut((text.lower() if self.shouted else text).replace(CAPITALISE, " "))
        self.size = len(self.cells)
        self.fixed: set[Variable] = set()
        self.values: dict[Variable, frozenset[str]] = {}
        self._classes: dict[Variable, list[int]] = {}
        self._index()

    def _cut(self, text: str) -> None:
        opening = True
        for token, start, end in self._tokens(text):
            tight_left, tight_right = bool(text[:start][-1:].strip()), bool(text[end : end + 1].strip())
            if is_word(token):
                opening = opening or (token[0].isupper() and text[:start].endswith(_OPENING_QUOTES))
                if opening:
                    self._add_mark(CAPITALISE if token[0].isupper() else "", {START}, False, True)
                following = TOKEN.search(text, end)
                self._add_word(
                    token, opening, following[0].lower() if following and is_word(following[0]) else ""
                )
                opening = False
            elif token[0] in ".!?…" and not opening and not text[end : end + 1].isalnum():
                self._add_mark(token, {PUNCT, END}, tight_left, tight_right)
                opening = True
            else:
                self._add_mark(token, {PUNCT, ANY}, tight_left, tight_right)
        if not opening:
            self._add_mark("", {END}, True, False)

    def _tokens(self, text: str) -> Iterator[tuple[str, int, int]]:
        """Tokens and their places. The full stop of a known abbreviation stays with it."""
        taken = 0
        for match in TOKEN.finditer(text):
            start, end = match.span()
            if start >= taken:
                short = text[end : end + 2] == ". " and self._morphology.known(f"{match[0].lower()}.")
                taken = end + bool(short)
                yield text[start:taken], start, taken

    def _add_mark(self, text: str, labels: set[str], tight_left: bool, tight_right: bool) -> None:
        reading = Reading(_NO_WORD, {}, frozenset([text, exact(text)]))
        self.cells.append(Cell(text, [reading], labels, tight_left, tight_right))

    def _add_word(self, text: str, opening: bool, following: str) -> None:
        form, start = text.lower(), len(self.cells)
        labels = {ANY, *self._word_labels(text, opening)}
        split = None if CAPITAL in labels else self._joins.split(form, self._morphology, following)
        if split is None:
            self.cells.append(Cell(form, [*self._morphology.readings(form)], labels))
        else:
            tests = (split.join.left_test, split.join.right_test) if split.join else (None, None)
            for part, test in zip((split.left, split.right), tests, strict=True):
                readings = self._morphology.readings(part)
                fitting = [reading for reading in readings if test and test.passes(reading.tags)]
                self.cells.append(Cell(part, fitting or [*readings], {ANY}, tight_left=part.startswith("-")))
        for cell in self.cells[start:]:
            if len({reading.lexeme.part for reading in cell.readings}) == 1:
                cell.labels.add(CLEAR)
        if CAPITAL in labels:  # it may be a name that is spelt like a word
            self.cells[start].text = text
            self.cells[start].readings += self._morphology.guess(form)
        self.written.append(Written(form, (start, len(self.cells))))

    def _word_labels(self, text: str, opening: bool) -> Iterator[str]:
        form = text.lower()
        if text[0].isdigit():
            yield DIGITS
        if exact(form) in self.prompt.masks:
            yield COPIED
        if text != form and (not opening or text[1:] != form[1:] or self._is_name(form)):
            yield CAPITAL

    def _is_name(self, form: str) -> bool:
        """Whether the first word would have its capital anywhere."""
        if self._joins.split(form, self._morphology):
            return False
        named = [CAPITAL in reading.tags for reading in self._morphology.known(form)]
        if (named and all(named)) or (form in self.prompt.inner_capitals and len(form) > 1):
            return True
        unknown = not named and (bool(self._morphology.parts) or len(form) >= _SHORTEST_NAME)
        return form in self.prompt.capitals and (unknown or any(named))

    def _index(self) -> None:
        """Bit `k * size + i` of a tag's mask is set if reading `k` of cell `i` has the tag."""
        masks: dict[str, int] = {}
        self._alive = 0
        for position, cell in enumerate(self.cells):
            for rank, reading in enumerate(cell.readings):
                bit = 1 << rank * self.size + position
                self._alive |= bit
                for tag in (*reading.tags, *cell.labels):
                    masks[tag] = masks.get(tag, 0) | bit
        self.masks = masks
        self._found: dict[Test, int] = {}

    def where(self, test: Test) -> int:
        found = self._found.get(test)
        if found is None:
            found, readings = 0, test.select(self.masks, self._alive)
            while readings:
                found |= readings
                readings >>= self.size
            found = self._found[test] = found & (1 << self.size) - 1
        return found

    def _reading_bits(self, position: int) -> int:
        return sum(1 << rank * self.size + position for rank in range(len(self.cells[position].readings)))

    def narrow(self, position: int, tests: list[Test]) -> None:
        """Keep only the readings of a cell that pass one of the tests, if any does."""
        own, passing = self._reading_bits(position) & self._alive, 0
        for test in tests:
            passing |= test.select(self.masks, own)
        if passing and passing != own:
            self._alive ^= own ^ passing
            self._found.clear()

    def settle(self) -> None:
        """Give each cell the first reading that it has left."""
        for position, cell in enumerate(self.cells):
            alive = self._alive >> position
            cell.readings = [next(r for rank, r in enumerate(cell.readings) if alive >> rank * self.size & 1)]
            self.values.update({(position, name): own for name, own in cell.readings[0].values.items()})
        self._index()

    def variable(self, position: int, feature: str) -> Variable:
        sharers = self._classes.get((position, feature))
        return (sharers[0] if sharers else position, feature)

    def sharers(self, variable: Variable) -> list[int]:
        return self._classes.get(variable) or [variable[0]]

    def values_at(self, position: int, features: list[str]) -> dict[str, frozenset[str]]:
        return {name: self.values[position, name] for name in features if (position, name) in self.values}

    def label(self, position: int, label: str) -> None:
        self.cells[position].labels.add(label)
        self.masks[label] = self.masks.get(label, 0) | 1 << position
        self._found.clear()

    def assume(self, position: int, values: Values) -> None:
        """Narrow the grammar of a cell, and of those that agree with it, as far as it allows."""
        for feature, wanted in values.items():
            if common := wanted & self.values.get((position, feature), wanted):
                self._assign(self.sharers((position, feature)), feature, common)

    def agree(self, positions: list[int], features: list[str]) -> None:
        """Make cells share the features, unless one of them rules it out."""
        common = {}
        for feature in features:
            known = [self.values[at, feature] for at in positions if (at, feature) in self.values]
            common[feature] = frozenset.intersection(*known) if known else frozenset()
            if known and not common[feature]:
                return
        for feature in features:
            sharers = sorted({sharer for at in positions for sharer in self.sharers((at, feature))})
            self._classes.update({(sharer, feature): sharers for sharer in sharers})
            if common[feature]:
                self._assign(sharers, feature, common[feature])
        for position in positions:
            self.label(position, AGREES)

    def _assign(self, positions: list[int], feature: str, values: frozenset[str]) -> None:
        for position in positions:
            for value in self.values.get((position, feature), frozenset()) ^ values:
                self.masks[value] = self.masks.get(value, 0) ^ 1 << position
            self.values[position, feature] = values
        self._found.clear()
