"""Sets of words and phrases that stand for each other when the prompt has a given word, in any form."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from otherwords.answers.variation.edits import WORD, Edit, Word
from otherwords.answers.variation.forms import Lexeme, Morphology, exact
from otherwords.answers.variation.joins import Joins
from otherwords.answers.variation.lattice import Choice
from otherwords.answers.variation.patterns import Pattern, Test
from otherwords.answers.variation.prompt import Prompt
from otherwords.answers.variation.rules import Proposal
from otherwords.answers.variation.sentence import CAPITAL, Sentence

AGREEING = "+"
_LONG_SHOT = 0.5  # members marked ?? or ???


class Member(NamedTuple):
    """One way to say it. `words[head]` and words marked `+` inflect. With prior 0 it is only read."""

    words: list[str]
    head: int
    lexeme: Lexeme
    prior: float
    variety: str

    @property
    def name(self) -> str:
        return " ".join(word.removeprefix(AGREEING) for word in self.words)


class SynonymSet(NamedTuple):
    kind: str
    test: Test | None  # for the head
    cues: list[list[str]]  # the prompt must have one of these phrases, if there are any
    vetoes: list[list[str]]  # and none of these
    context: tuple[Pattern | None, Pattern | None]  # what must come just before and just after
    members: list[Member]
    authored: bool

    def suits(self, prompt: Prompt) -> bool:
        cued = not self.cues or any(map(prompt.has_words, self.cues))
        return cued and not any(map(prompt.has_words, self.vetoes))


@dataclass
class Thesaurus:
    morphology: Morphology
    joins: Joins
    _by_head: dict[str, list[tuple[SynonymSet, Member]]] = field(default_factory=dict)

    def add(self, synonyms: SynonymSet) -> None:
        vars(self).pop("names", None)
        for member in synonyms.members:
            head = self._parts(member.lexeme.lemma)[0] if member.lexeme.part == "" else member.lexeme.lemma
            self._by_head.setdefault(head, []).append((synonyms, member))

    @cached_property
    def names(self) -> set[str]:
        """`KIND:FROM` and `KIND:FROM>TO` for each swap, as `trust`, `review` and `disable` name it."""
        swaps = (
            _name(synonyms, member, other)
            for entries in self._by_head.values()
            for synonyms, member in entries
            for other in synonyms.members
        )
        return {name for swap in swaps for name in (swap, swap.partition(">")[0])}

    def propose(self, sentence: Sentence) -> Iterator[Proposal]:
        found: dict[int, list[tuple[SynonymSet, Member, int, range]]] = {}
        for position, cell in enumerate(sentence.cells):
            for key in dict.fromkeys((cell.readings[0].lexeme.lemma, cell.text.lower())):
                for synonyms, member in self._by_head.get(key, ()):
                    cued = synonyms.suits(sentence.prompt)
                    if cued and (cells := self._match(sentence, position, synonyms, member)):
                        found.setdefault(id(synonyms), []).append((synonyms, member, position, cells))
        for matches in found.values():
            for synonyms, member, head, cells in matches:
                if not any(len(other) > len(cells) and head in other for *_, other in matches):
                    yield from self._swaps(sentence, synonyms, member, head, cells)

    def _parts(self, word: str) -> list[str]:
        split = self.joins.split(word, self.morphology) if word.islower() else None
        return [split.left, split.right] if split else [word]

    def _match(self, sentence: Sentence, head: int, synonyms: SynonymSet, member: Member) -> range | None:
        cell = sentence.cells[head]
        if member.lexeme.part and cell.readings[0].lexeme is not member.lexeme:
            return None
        if synonyms.test and not sentence.where(synonyms.test) >> head & 1:
            return None
        if CAPITAL in cell.labels and member.name.islower() and member.name.replace(" ", "").isalpha():
            return None
        before, after = member.words[: member.head], member.words[member.head + 1 :]
        # An agreeing word, such as a reflexive pronoun, may stand on either side.
        for left, right in ((before, after), ([], before + after)):
            words = [
                *left,
                *([AGREEING + member.lexeme.lemma] if member.lexeme.part else [member.lexeme.lemma]),
                *right,
            ]
            tags = [tag for word in words for tag in self._tags(word)]
            cells = range(head - len(left), head - len(left) + len(tags))
            if cells[0] > 0 and all(
                sentence.masks.get(tag, 0) >> at & 1 for at, tag in zip(cells, tags, strict=True)
            ):
                free = len(cells) > 1 or (head, WORD) not in sentence.fixed
                whole = free and self._governs(sentence, cells[-1], member)
                return cells if whole and _in_context(sentence, cells, synonyms) else None
        return None

    def _governs(self, sentence: Sentence, last: int, member: Member) -> bool:
        """A phrase that ends in a preposition (the first of the `parts`) does not match its homograph."""
        likeliest = self.morphology.readings(member.words[-1])[0].lexeme
        particle = len(member.words) > 1 and likeliest.part in self.morphology.parts[:1]
        return not particle or sentence.cells[last].readings[0].lexeme is likeliest

    def _tags(self, word: str) -> list[str]:
        return (
            [word[1:].lower()] if word[0] == AGREEING else [exact(part.lower()) for part in self._parts(word)]
        )

    def _swaps(
        self, sentence: Sentence, synonyms: SynonymSet, found: Member, head: int, cells: range
    ) -> Iterator[Proposal]:
        for member in synonyms.members:
            if member is not found and member.prior:
                edit = Edit(sentence)
                edit.reword(cells, tuple(self._words(member, head)), head)
                edit.set(head, member.lexeme.values)
                if any(synonyms.context):
                    edit.stay_put(head)
                name = _name(synonyms, found, member)
                choice = Choice(name, synonyms.kind, member.prior, member.variety, authored=synonyms.authored)
                choice.long_shot = member.prior < _LONG_SHOT
                yield choice, edit

    def _words(self, member: Member, head: int) -> Iterator[Word]:
        for index, word in enumerate(member.words):
            if index == member.head and member.lexeme.part:
                yield Word(word, member.lexeme, head)
            elif word[0] == AGREEING:
                yield Word(word[1:], self.morphology.lexeme(word[1:].lower()), head)
            else:
                yield from map(Word, self._parts(word))


def _name(synonyms: SynonymSet, old: Member, new: Member) -> str:
    return f"{synonyms.kind}:{old.name}>{new.name}".lower()


def _in_context(sentence: Sentence, cells: range, synonyms: SynonymSet) -> bool:
    before, after = synonyms.context
    return (not before or bool(before.ends(sentence, (1 << sentence.size) - 1) >> cells.start & 1)) and (
        not after or bool(after.ends(sentence, 1 << cells.stop))
    )
