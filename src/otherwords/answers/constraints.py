"""What the author has ruled out, applied to every source alike.

The rule engine obeys `keep`, `without` and the variety by itself, but a translator, a file or a learned rule
does not say which kinds of variation it used. So their sentences are compared with the changes that are
turned off: one that such a change brings closer must have made it.
"""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from rapidfuzz.distance import Indel

from otherwords.answers.cells import without_notes
from otherwords.answers.changes import UNLABELLED, Change, Words, words_of
from otherwords.answers.keys import keeps_words
from otherwords.answers.rows import CourseRow
from otherwords.answers.seeds import Seed
from otherwords.answers.variation import Lattice, Pack, Substitution, load_pack
from otherwords.files.lines import StrPath
from otherwords.text.languages import base_language


class Rules:
    """A language's pack, with the author's rule files and a file of learned rules."""

    def __init__(self, language: str, authored: Sequence[StrPath] = (), learned: Path | None = None):
        self._language, self._authored = language, authored
        self.pack = load_pack(language, authored, [learned] if learned else [])

    @cached_property
    def every_variety(self) -> Pack:
        return load_pack(base_language(self._language), self._authored) if self.pack.variety else self.pack


class Constraints:
    def __init__(self, row: CourseRow, rules: Rules):
        self.rules, self._row = rules, row
        self.prompt = without_notes(row.prompt) or row.prompt
        self.prompt_words = words_of(self.prompt)
        self._without = row.without | row.settled.intersection(rules.pack.kinds)
        self._wrong = set(map(words_of, row.wrong))

    def lattice(self, text: str, borrowed: Sequence[Substitution] = ()) -> Lattice:
        return self.rules.pack.lattice(self.prompt, text, self._row.keep, self._without, borrowed)

    def is_wrong(self, words: Words) -> bool:
        return words in self._wrong

    def fits(self, text: str) -> bool:
        """Whether a proposed sentence has the pinned words and is of the right variety."""
        pinned = not self._row.keep or keeps_words(text, self._row.keep, self._row.references)
        return pinned and not self.rules.pack.wrong_variety(text)

    def allowed_proposals(self, seeds: Sequence[Seed]) -> list[bool]:
        """Which of these seeds, likeliest first, use no kind of variation that is turned off."""
        if not self._without:
            return [True] * len(seeds)
        fitting = (seed.text for seed in seeds if self.fits(seed.text) and not self.is_wrong(seed.words))
        anchors = self._row.references or [next(fitting, seeds[0].text)]
        barred = {words_of(text): self._barred(text, "") for text in anchors}

        def allowed(seed: Seed) -> bool:
            nearest = min(barred, key=lambda anchor: Indel.distance(anchor, seed.words))
            away = [words for words in self._barred(seed.text, "") if words != seed.words]
            return not _leads(nearest, barred[nearest], seed.words) and not _leads(seed.words, away, nearest)

        return [allowed(seed) for seed in seeds]

    def allowed_changes(self, seed: Seed, changes: Sequence[Change]) -> list[bool]:
        """Which changes to a seed are not a learned rule's way round what is turned off."""
        pack = self.rules.pack
        unlabelled = [
            all(o.kind in UNLABELLED and not o.authored for o in change.offers) for change in changes
        ]
        if not any(unlabelled) or not (self._without or pack.variety):
            return [True] * len(changes)
        barred = self._barred(seed.text, pack.variety)
        of_variety = not pack.wrong_variety(seed.text)

        def allowed(change: Change) -> bool:
            text = change.choice.text
            return not _leads(seed.words, barred, words_of(text)) and not (
                of_variety and pack.wrong_variety(text)
            )

        return [not suspect or allowed(change) for change, suspect in zip(changes, unlabelled, strict=True)]

    def _barred(self, text: str, variety: str) -> list[Words]:
        """`text` under each change of a kind that is off, or into another variety than `variety`."""
        return [
            words_of(choice.text)
            for choice in self.rules.every_variety.lattice(self.prompt, text).choices
            if choice.kind in self._without - UNLABELLED or (variety and choice.variety not in ("", variety))
        ]


def _leads(start: Words, steps: Sequence[Words], goal: Words) -> bool:
    """Whether one of the sentences in `steps` is nearer to `goal` than `start` is."""
    distance = Indel.distance(start, goal)
    return any(Indel.distance(step, goal) < distance for step in steps)
