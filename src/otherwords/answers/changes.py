"""The single changes that rules offer for one sentence, described in words that need no grammar."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from otherwords.answers.keys import answer_key
from otherwords.answers.variation import BORROWED, Choice, Lattice
from otherwords.answers.variation.substitutions import shared_ends

Words = tuple[str, ...]

# The kinds of the rules that `train answers` writes. Unlike a pack's, they do not say what is being varied.
MINED, PARAPHRASE = "learned", "paraphrase"
UNLABELLED = frozenset([MINED, PARAPHRASE, BORROWED])  # nor do words taken from a system's sentence


class Change(NamedTuple):
    """A lattice's choice: `old` gives way to `new` in words `start` to `end`, between `left` and `right`.

    `offers` has every rule that makes this change, and `key` is the key of the sentence that results.
    """

    choice: Choice
    offers: tuple[Choice, ...]
    key: str
    old: Words
    new: Words
    start: int
    end: int
    left: str
    right: str

    @property
    def is_borrowed(self) -> bool:
        return self.choice.kind == BORROWED

    def without(self, rules: Container[str]) -> "Change | None":
        """This change as the other rules offer it, if any does."""
        if not rules:
            return self
        offers = tuple([offer for offer in self.offers if offer.rule not in rules])
        return self._replace(offers=offers) if offers else None

    def own_words(self) -> tuple[Sequence[str], Sequence[str]]:
        """`old` and `new`, less the words that a change in several places, such as agreement, passes over."""
        gone = [word for word in self.old if word not in self.new]
        come = [word for word in self.new if word not in self.old]
        return (gone, come) if gone or come else (self.old, self.new)


def words_of(text: str) -> Words:
    return tuple(answer_key(text).split())


def find_changes(words: Words, lattice: Lattice) -> list[Change]:
    changes = []
    edged = ("^", *words, "$")
    for choice in lattice.choices:
        key = answer_key(choice.text)
        changed = tuple(key.split())
        if not changed or changed == words:
            continue
        start, tail = shared_ends(words, changed)
        end = len(words) - tail
        old, new, offers = words[start:end], changed[start : len(changed) - tail], (choice, *choice.also)
        changes.append(Change(choice, offers, key, old, new, start, end, edged[start], edged[end + 1]))
    return changes
