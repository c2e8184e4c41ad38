"""Patterns over tagged words: the regular expressions of rule files.

Sets of positions are the bits of an integer, so one pass over a pattern tries every start at once, and
most rules are turned away before any backtracking.
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from otherwords.errors import InputError

Span = tuple[int, int]

_PIECE = re.compile(r'[\[(/]|[\])]|\*\?|[?*+]|(?:"[^"]+"|[^\s\[\]()/?*+"])+|"')
_ATOM = re.compile(r'(!?)("[^"]+"|[^.|!"]+)([.|]|$)')
_MAX_DEPTH = 20
_MAX_PIECES = 300
# With its defined names written out. A repeated sequence counts for several, since it is tried many times.
_MAX_WORK, _WORK_OF_A_REPEAT = 5_000, 4


def is_tag(name: str) -> bool:
    return name.isupper() and not name.startswith('"')


class Size(NamedTuple):
    """How much a part of a pattern stands for. Names can make a short pattern vast."""

    work: int = 1
    depth: int = 0

    @classmethod
    def around(cls, parts: "list[Size]", times: int = 1) -> "Size":
        size = cls(times * sum(part.work for part in parts), 1 + max(part.depth for part in parts))
        if size.work > _MAX_WORK or size.depth > 2 * _MAX_DEPTH:
            raise InputError(
                "this pattern is too large, with its names and repeats written out. Simplify it."
            )
        return size


@dataclass(frozen=True, eq=False)
class Test:
    """What one word must be: any of `options`, each a list of (wanted, tag or nested test)."""

    options: tuple[tuple[tuple[bool, "str | Test"], ...], ...]
    size: Size

    def passes(self, tags: Collection[str]) -> bool:
        return any(
            all(
                (atom in tags if isinstance(atom, str) else atom.passes(tags)) == wanted
                for wanted, atom in option
            )
            for option in self.options
        )

    def select(self, masks: Mapping[str, int], everything: int) -> int:
        """The bits that pass, given the bits that have each tag."""
        found = 0
        for option in self.options:
            bits = everything
            for wanted, atom in option:
                mask = masks.get(atom, 0) if isinstance(atom, str) else atom.select(masks, everything)
                bits &= mask if wanted else ~mask
                if not bits:
                    break
            found |= bits
        return found

    def clues(self) -> list[frozenset[str]]:
        """Sets of tags such that a word that passes has a tag from each."""
        each = [
            [
                clue
                for wanted, atom in option
                if wanted
                for clue in ([frozenset([atom])] if isinstance(atom, str) else atom.clues())
            ]
            for option in self.options
        ]
        if len(each) == 1:
            return each[0]
        return [frozenset().union(*(clues[0] for clues in each))] if all(each) else []


class Words(Protocol):
    """What a pattern runs over."""

    size: int
    masks: dict[str, int]

    def where(self, test: Test) -> int: ...


@dataclass(frozen=True, slots=True)
class Item:
    """A test or a choice of sequences, perhaps repeated. A `group` is a bracket of the pattern."""

    body: "Test | tuple[tuple[Item, ...], ...]"
    repeat: str = ""
    group: bool = False

    @property
    def size(self) -> Size:
        if isinstance(self.body, Test):
            return self.body.size
        parts = [item.size for sequence in self.body for item in sequence]
        return Size.around(parts, _WORK_OF_A_REPEAT if self.repeat not in ("", "?") else 1)

    def advance(self, words: Words, starts: int) -> int:
        """Where this item can end, given where it can start."""
        ends = self._step(words, starts)
        if not self.repeat:
            return ends
        fresh = 0 if self.repeat == "?" else ends
        while fresh:
            fresh = self._step(words, fresh) & ~ends
            ends |= fresh
        return ends if self.repeat == "+" else ends | starts

    def _step(self, words: Words, starts: int) -> int:
        if isinstance(self.body, Test):
            return (starts & words.where(self.body)) << 1
        ends = 0
        for sequence in self.body:
            ends |= _advance(sequence, words, starts)
        return ends

    def tests(self) -> Iterator[Test]:
        if isinstance(self.body, Test):
            yield self.body
        else:
            yield from (test for sequence in self.body for item in sequence for test in item.tests())

    def clues(self) -> list[frozenset[str]]:
        if self.repeat not in ("", "+"):
            return []
        if isinstance(self.body, Test):
            return self.body.clues()
        return [clue for item in self.body[0] for clue in item.clues()] if len(self.body) == 1 else []


def _advance(items: tuple[Item, ...], words: Words, positions: int) -> int:
    for item in items:
        if not (positions := item.advance(words, positions)):
            break
    return positions


def bits_of(mask: int) -> Iterator[int]:
    """
    >>> list(bits_of(0b1010))
    [1, 3]
    """
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


class Pattern:
    def __init__(self, items: tuple[Item, ...]):
        self.items = items
        self.groups = [item for item in items if item.group]
        # Words are rarer than tags, so they turn a sentence away sooner.
        clues = dict.fromkeys(clue for item in items for clue in item.clues())
        self._clues = sorted(clues, key=lambda clue: any(map(is_tag, clue)))

    def occurs(self, words: Words) -> bool:
        tags = words.masks.keys()
        for clue in self._clues:
            if tags.isdisjoint(clue):
                return False
        return bool(self.ends(words, (1 << words.size) - 1))

    def ends(self, words: Words, starts: int) -> int:
        return _advance(self.items, words, starts)

    def find(self, words: Words) -> list[tuple[Span, ...]]:
        """The spans of the groups, for the first match from each start, without repeats."""
        if not self.occurs(words):
            return []
        dead_ends: set[tuple[int, int]] = set()
        first = self.items[0]
        plain = isinstance(first.body, Test) and not first.repeat
        starts = bits_of(first.advance(words, (1 << words.size) - 1) >> 1) if plain else range(words.size)
        matches = (self._match(words, 0, start, dead_ends) for start in starts)
        return list(dict.fromkeys(match for match in matches if match is not None))

    def _match(
        self, words: Words, index: int, start: int, dead_ends: set[tuple[int, int]]
    ) -> tuple[Span, ...] | None:
        if index == len(self.items):
            return ()
        if (index, start) in dead_ends:
            return None
        item = self.items[index]
        ends = item.advance(words, 1 << start)
        while ends:
            end = (ends & -ends if item.repeat == "*?" else ends).bit_length() - 1
            rest = self._match(words, index + 1, end, dead_ends)
            if rest is not None:
                return ((start, end), *rest) if item.group else rest
            ends ^= 1 << end
        dead_ends.add((index, start))
        return None


def _pieces(text: str) -> list[str]:
    """A stack of the pieces of a pattern, with a closing bracket at the bottom."""
    pieces = _PIECE.findall(text)
    if len(pieces) > _MAX_PIECES:
        raise InputError(f"this pattern has over {_MAX_PIECES} parts. Split it into several rules.")
    return [")", *reversed(pieces)]


class PatternParser:
    """Reads patterns. `check_tag` refuses a tag that nothing declares."""

    def __init__(self, check_tag: Callable[[str], None]):
        self._check_tag = check_tag
        self._tests: dict[str, Test] = {}
        self._phrases: dict[str, Item] = {}

    def define(self, name: str, text: str) -> None:
        if not is_tag(name) or name in self._tests or name in self._phrases:
            raise InputError(f"{name!r} cannot be defined. Choose a new name, in capitals.")
        item = Item(self._choices(_pieces(text), ")", 1))
        if len(text.split()) == 1 and text[-1] not in "?*+)":
            self._tests[name] = next(item.tests())
        else:
            self._phrases[name] = item

    def test(self, text: str) -> Test:
        if text not in self._tests:
            atoms = _ATOM.findall(text)
            if "".join(map("".join, atoms)) != text or not atoms or atoms[-1][2]:
                raise InputError(f"cannot read {text!r}. Write a word or TAG, or join them with . | and !")
            options: list[list[tuple[bool, str | Test]]] = [[]]
            for negated, name, separator in atoms:
                options[-1].append((not negated, self._atom(name)))
                if separator == "|":
                    options.append([])
            sizes = [
                atom.size if isinstance(atom, Test) else Size() for option in options for _, atom in option
            ]
            self._tests[text] = Test(tuple(map(tuple, options)), Size.around(sizes))
        return self._tests[text]

    def _atom(self, name: str) -> str | Test:
        if not is_tag(name):
            return name.lower()
        if name in self._tests:
            return self._tests[name]
        self._check_tag(name)
        return name

    def pattern(self, text: str) -> Pattern:
        choices = self._choices(_pieces(text), ")", 0)
        if len(choices) == 1:
            return Pattern(choices[0])
        if any(item.group for sequence in choices for item in sequence):
            raise InputError("a / cannot stand between [groups]. Put the choice in (parentheses).")
        return Pattern((Item(choices),))

    def _choices(self, pieces: list[str], closer: str, depth: int) -> tuple[tuple[Item, ...], ...]:
        choices: list[list[Item]] = [[]]
        while pieces and pieces[-1] not in ")]":
            if pieces[-1] == "/":
                pieces.pop()
                choices.append([])
            else:
                choices[-1].append(self._item(pieces, depth))
        if not pieces or pieces.pop() != closer or (depth == 0 and pieces):
            raise InputError("the brackets of this pattern do not pair up. Close each one that is opened.")
        if not all(choices):
            raise InputError("a pattern, or a part of one, is empty. Give it at least one word.")
        Size.around([item.size for sequence in choices for item in sequence])
        return tuple(map(tuple, choices))

    def _item(self, pieces: list[str], depth: int) -> Item:
        piece = pieces.pop()
        if (piece == "[" and depth) or depth > _MAX_DEPTH:
            raise InputError("brackets are nested too deeply. A [group] cannot be inside other brackets.")
        if piece[0] in "?*+":
            raise InputError(f"{piece} follows nothing. Put it after a word, or in quotes to mean itself.")
        if piece in "[(":
            body = self._choices(pieces, "]" if piece == "[" else ")", depth + 1)
            only = body[0][0] if len(body) == len(body[0]) == 1 and not body[0][0].repeat else None
            item = Item(only.body if only else body, group=piece == "[")
        else:
            item = self._phrases.get(piece) or Item(self.test(piece))
        return Item(item.body, pieces.pop(), item.group) if pieces and pieces[-1][0] in "?*+" else item
