"""Neighbours that are written as one word, such as contractions, and neighbours that are banned."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from otherwords.answers.variation.forms import Morphology
from otherwords.answers.variation.patterns import Test
from otherwords.answers.variation.tokens import Token


class Join(NamedTuple):
    """`left` and `right` are written `joined`. With `suffix`, `left` and `joined` are the ends of words."""

    left: str
    right: str
    joined: str
    suffix: bool
    left_test: Test | None
    right_test: Test | None

    def allows(self, left: frozenset[str], right: frozenset[str]) -> bool:
        return (not self.left_test or self.left_test.passes(left)) and (
            not self.right_test or self.right_test.passes(right)
        )


class Split(NamedTuple):
    left: str
    right: str
    join: Join | None


@dataclass
class Joins:
    bans: list[tuple[Test, Test]] = field(default_factory=list)
    whole: dict[str, Test] = field(default_factory=dict)  # forms that are not split before such a word
    _by_right: dict[str, list[Join]] = field(default_factory=dict)
    _by_joined: dict[str, list[Join]] = field(default_factory=dict)

    def add(self, join: Join) -> None:
        self._by_right.setdefault(join.right, []).append(join)
        if join.joined != join.left:
            self._by_joined.setdefault(join.joined, []).append(join)

    def banned(self, left: Token, right: Token) -> bool:
        return bool(self._bans_of(left.tags)[0] & self._bans_of(right.tags)[1])

    @cached_property
    def _bans_of(self) -> Callable[[frozenset[str]], list[int]]:
        """For a word's tags: the bits of the bans whose first test it passes, and likewise the second."""

        def bits(tags: frozenset[str]) -> list[int]:
            return [sum(ban[side].passes(tags) << at for at, ban in enumerate(self.bans)) for side in (0, 1)]

        return lru_cache(1 << 14)(bits)

    def join(self, left: Token, right: Token) -> Token | None:
        for join in self._by_right.get(right.text, ()):
            fits = left.text.endswith(join.left) if join.suffix else left.text == join.left
            if fits and join.allows(left.tags, right.tags):
                return Token(left.text.removesuffix(join.left) + join.joined, right.tags, left.tight_left)
        return None

    def split(self, form: str, morphology: Morphology, following: str = "") -> Split | None:
        """The two words that `form` stands for, if any, given the word that follows it."""
        if "-" in form and morphology.known(form):
            return None
        if (
            form in self.whole
            and following
            and self.whole[form].passes(morphology.readings(following)[0].tags)
        ):
            return None
        splits = self._splits(form)
        known = (split for split in splits if morphology.known(split.right))
        return max(known, key=lambda split: bool(morphology.known(split.left)), default=None)

    def _splits(self, form: str) -> Iterator[Split]:
        for cut in range(len(form) if "-" in form else 1):
            for join in self._by_joined.get(form[cut:], ()):
                if join.suffix or not cut:
                    yield Split(form[:cut] + join.left, join.right, join)
        left, hyphen, right = form.rpartition("-")
        if hyphen and hyphen not in left:
            yield Split(left, hyphen + right, None)
