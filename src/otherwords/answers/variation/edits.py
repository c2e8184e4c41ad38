"""What one choice does to the cells of a sentence, and which other choices it can be made with.

A cell's word, its place and each of its variables are changed apart, so a synonym, a new person and a move
combine on one word. Two edits conflict when one changes something that the other changes or relies on.
"""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import NamedTuple

from otherwords.answers.variation.forms import Lexeme, Values
from otherwords.answers.variation.sentence import Sentence, Variable

WORD = "word"
BEFORE, AFTER = 0, 1


class Word(NamedTuple):
    """A word to write: `text` as it stands, or `lexeme` with the grammar of the cell `like` and `values`."""

    text: str
    lexeme: Lexeme | None = None
    like: int | None = None
    values: Values = MappingProxyType({})


Piece = Word | int  # an integer is a cell that has moved here


@dataclass
class Edit:
    sentence: Sentence
    words: dict[int, tuple[Word, ...]] = field(default_factory=dict)
    values: dict[Variable, frozenset[str]] = field(default_factory=dict)
    insertions: dict[tuple[int, int], list[Piece]] = field(default_factory=dict)  # by cell and side
    moved: set[int] = field(default_factory=set)
    changes: set[Hashable] = field(default_factory=set)
    relies_on: set[Hashable] = field(default_factory=set)

    @property
    def allowed(self) -> bool:
        changed = (
            (cell, variable[1]) for variable in self.values for cell in self.sentence.sharers(variable)
        )
        return self.sentence.fixed.isdisjoint(changed)

    def reword(self, cells: range, words: tuple[Word, ...], head: int | None = None) -> None:
        """Put `words` in place of the cells. They stand in the cell `head`, or else in the first."""
        head = cells[0] if head is None else head
        for cell in cells:
            self.words[cell] = words if cell == head else ()
            self.changes.add((cell, WORD))
        # The cells can no longer be parted, or have anything put between them.
        for cell in cells[1:]:
            self.changes.update([(cell, "gap"), (cell, "presence")])
        if len(words) > 1 and words[-1].lexeme is None:
            self.changes.add((cells[-1], "tail"))

    def delete(self, cells: Iterable[int]) -> None:
        for cell in cells:
            self.words[cell] = ()
            self.changes.update([(cell, WORD), (cell, "place"), (cell, "presence")])

    def keep(self, cells: Iterable[int], *, verbatim: bool = False) -> None:
        for cell in cells:
            self.relies_on.add((cell, WORD if verbatim else "presence"))

    def stay_put(self, cell: int) -> None:
        self.relies_on.add((cell, "place"))

    def hold(self, cells: Iterable[int], features: Iterable[str]) -> None:
        """Rely on the grammar of the cells staying as it is."""
        self.relies_on.update(self.sentence.variable(cell, feature) for feature in features for cell in cells)

    def set(self, cell: int, values: Values) -> None:
        for feature, value in values.items():
            variable = self.sentence.variable(cell, feature)
            if self.sentence.values.get(variable) == value:
                self.relies_on.add(variable)
            else:
                self.values[variable] = value
                self.changes.add(variable)

    def insert(self, cell: int, side: int, pieces: list[Piece], kind: str) -> None:
        self.insertions.setdefault((cell, side), []).extend(pieces)
        self.changes.add((cell + side, "gap", kind))
        self.relies_on.add((cell + side, "gap"))
        if side == AFTER:
            self.relies_on.update([(cell, "tail"), (cell, "place")])
        if moved := [piece for piece in pieces if isinstance(piece, int)]:
            self.moved.update(moved)
            self.changes.update((piece, "place") for piece in moved)
            self.relies_on.update([(cell, "place"), (moved[0], "gap"), (moved[-1] + 1, "gap")])

    def cells(self) -> list[int]:
        """The cells whose output this edit can alter."""
        agreeing = (cell for variable in self.values for cell in self.sentence.sharers(variable))
        return sorted({*self.words, *self.moved, *(cell for cell, _ in self.insertions), *agreeing})


def conflicts(edits: list[Edit]) -> list[int]:
    """For each edit, the bits of the edits that it cannot be made with."""
    changers: dict[Hashable, int] = {}
    reliers: dict[Hashable, int] = {}
    for index, edit in enumerate(edits):
        for users, keys in ((changers, edit.changes), (reliers, edit.relies_on)):
            for key in keys:
                users[key] = users.get(key, 0) | 1 << index
    masks = []
    for edit in edits:
        mask = 0
        for key in edit.changes:
            mask |= changers[key] | reliers.get(key, 0)
        for key in edit.relies_on:
            mask |= changers.get(key, 0)
        masks.append(mask)
    return masks
