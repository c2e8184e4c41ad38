"""What the ranker is fitted on: references, files of translations and translators, alone and mixed.

Training sets come with no outside system's output, so files of translations are simulated: right answers
drawn by weight, mixed with wrong sentences, and translators' lists with their scores hidden.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from otherwords.answers.cells import without_notes
from otherwords.answers.evidence import Advice
from otherwords.answers.judges import ROLES
from otherwords.answers.keys import answer_key
from otherwords.answers.learning.examples import Example
from otherwords.answers.seeds import Listing, leading_text
from otherwords.answers.systems import Panel
from otherwords.parallel import batched
from otherwords.progress import step
from otherwords.translator import Candidate

T = TypeVar("T")

HEAVIEST = "the heaviest answer"
HEAVIEST_ADVISED = "the heaviest answer and all models"
HEAVIEST_AND_FIRST = "the heaviest answer and the first model"
HEAVIEST_AND_OTHER = "the heaviest answer and another model"
ALL_MODELS, FIRST_MODEL = "all models", "the first model"
USUAL = HEAVIEST, HEAVIEST_ADVISED, HEAVIEST_AND_FIRST, HEAVIEST_AND_OTHER, ALL_MODELS, FIRST_MODEL
_KEPT = 0.6  # the chance that rules, or borrowing, stay on when parts are left out
_FILE_PRECISION = 0.75
_FILE_LENGTHS = (1, 1, 1, 2, 5, 10)


class Episode(NamedTuple):
    name: str
    references: Sequence[str]
    listings: Sequence[Listing]
    advice: Advice | None = None


class Heard(NamedTuple):
    """What a panel says of one example: a list from each system, and paraphrases of two sentences."""

    translations: Sequence[Listing] = ()
    of_heaviest: Sequence[Listing] = ()
    of_translation: Sequence[Listing] = ()


class Simulator:
    """Makes one example's episodes. `near_misses` are wrong sentences that rules made."""

    def __init__(self, example: Example, heard: Heard, near_misses: Sequence[str]):
        self._example, self._heard, self._rng = example, heard, example.rng("episodes")
        best = (c.text for listing in heard.translations for c in listing.candidates[:3])
        self._wrong = [text for text in best if answer_key(text) not in example.weights] or near_misses

    def without_models(self) -> list[Episode]:
        references, file = self._example.references, self._file
        rare = [
            Episode("a drawn answer", references[-1:], []),
            Episode("a simulated file", [], [file(1)]),
            Episode("several references", references, []),
            Episode("several files", [], [file(), file()]),
            Episode("a longer file", [], [file(int(self._rng.integers(2, 13)))]),
            Episode("a reference and a file", references[-1:], [file()]),
        ]
        if translations := self._heard.translations:
            rare.append(Episode("a translator's file", [], [*map(self._as_file, self._any_of(translations))]))
        return [Episode(HEAVIEST, references[:1], []), *self._some(rare, 3 if translations else 2)]

    def with_models(self, panel: Panel) -> list[Episode]:
        """The whole panel with and without a reference, then parts of it, since users pass any."""
        heard, references = self._heard, self._example.references
        usual = [
            Episode(HEAVIEST_ADVISED, references[:1], heard.translations, _all(panel, heard.of_heaviest))
        ]
        if not panel.systems:
            return [*usual, Episode("a file and models", [], [self._file()], _all(panel))]
        everything = _all(panel, heard.of_translation)
        usual.append(Episode(ALL_MODELS, [], heard.translations, everything))
        if len(panel.systems) > 1:
            first = heard.translations[:1], Advice(panel.systems[0].judges)
            usual += [Episode(FIRST_MODEL, [], *first), Episode(HEAVIEST_AND_FIRST, references[:1], *first)]
        at = int(self._rng.integers(len(panel.systems)))
        one, own = heard.translations[at], Advice(panel.systems[at].judges)
        roles = self._any_of(ROLES, fewest=0)
        rules, borrowing = (self._rng.random(2) < _KEPT).tolist()
        some = Advice([judge for judge in panel.judges if judge.role in roles], (), rules, borrowing)
        drawn = references[int(self._rng.integers(len(references)))]
        rare = [
            Episode("one model", [], [one], own),
            Episode("a file and models", [], [self._file(), *heard.translations], everything),
            Episode("parts of the models", [], self._any_of(heard.translations), some),
            Episode("an unknown translator", [], [self._disguised(one)], Advice()),
            Episode("a reference and one model", [drawn], [one], own),
            Episode("a reference and judges", references[:1], [], own),
            Episode("a reference and parts of the models", [drawn], self._any_of(heard.translations), some),
        ]
        unvaried = Advice(rules=False, borrowing=False)  # as in a language that has no pack
        occasional = [Episode("lists alone", [], heard.translations, unvaried)]
        if len(panel.systems) > 1:
            at = int(self._rng.integers(1, len(panel.systems)))
            other = heard.translations[at : at + 1], Advice(panel.systems[at].judges)
            occasional += [Episode(HEAVIEST_AND_OTHER, references[:1], *other)] * 2
        return [*usual, *self._some(rare, 1), *self._some(occasional, 1)]

    def _some(self, choices: Sequence[T], n: int) -> list[T]:
        return [choices[at] for at in self._rng.permutation(len(choices))[:n]]

    def _any_of(self, choices: Sequence[T], fewest: int = 1) -> list[T]:
        return self._some(choices, int(self._rng.integers(fewest, len(choices) + 1)))

    def _file(self, length: int | None = None) -> Listing:
        rng, wrong, texts = self._rng, self._wrong, []
        for rank, text in enumerate(self._example.sample(length or int(rng.choice(_FILE_LENGTHS)), rng)):
            slips = len(wrong) > 0 and rng.random() > _FILE_PRECISION / (1 + rank) ** 0.25
            texts.append(wrong[int(rng.integers(len(wrong)))] if slips else text)
        return Listing.from_file("file", list(dict.fromkeys(texts)))

    def _as_file(self, listing: Listing) -> Listing:
        shown = listing.candidates[: self._rng.choice(_FILE_LENGTHS)]
        return Listing.from_file(listing.name, [candidate.text for candidate in shown])

    def _disguised(self, listing: Listing) -> Listing:
        """The list as a translator that names no features would give it."""
        length = int(self._rng.integers(1, len(listing.candidates) + 1))
        return Listing(listing.name, [Candidate(c.text, c.score) for c in listing.candidates[:length]])


def _all(panel: Panel, paraphrases: Sequence[Listing] = ()) -> Advice:
    return Advice(panel.judges, paraphrases)


def hear(examples: Sequence[Example], panel: Panel) -> list[Heard]:
    heard: list[Heard] = []
    with step("Translating the prompts", len(examples)) as advance:
        for batch in batched(examples, 64):
            translations = panel.translations([without_notes(example.prompt) for example in batch])
            heaviest = [example.texts[0] for example in batch]
            leading = [leading_text((), found) if found else "" for found in translations]
            heard += map(Heard, translations, panel.paraphrases(heaviest), panel.paraphrases(leading))
            advance(len(batch))
    return heard
