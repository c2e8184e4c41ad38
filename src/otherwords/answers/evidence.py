"""What the models say about one prompt, as features of changes, seeds and candidates.

There are two kinds. Agreement is how far the systems' lists back a word or a pair of words. Judges score
sentences: each seed and each single change exactly, and a combination of changes by adding their effects.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from otherwords.answers.borrowing import Lender, borrow
from otherwords.answers.changes import Change, Words, words_of
from otherwords.answers.forest import ABSENT, Features, Floats
from otherwords.answers.judges import ROLES, Judge
from otherwords.answers.seeds import Distribution, Gram, Listing, Seed, grams
from otherwords.answers.variation import Substitution

_LONGEST_JUDGED = 300  # characters of a prompt; the time to judge grows with its square
_MOST_EFFECT = 15.0
_USUAL_SCORES = np.array([8.0, 30.0, 30.0, 60.0])  # by role: how low a right sentence's score often is
_FLOOR = 0.01  # of a gram's backing, so that its logarithm is finite


class Advice(NamedTuple):
    """What the models offer besides their translations. The switches are for measuring each part."""

    judges: Sequence[Judge] = ()
    paraphrases: Sequence[Listing] = ()
    rules: bool = True
    borrowing: bool = True


class Evidence:
    def __init__(self, prompt: str, references: Sequence[str], listings: Sequence[Listing], advice: Advice):
        self._prompt, self._references, self.advice = prompt, references, advice
        self._systems = [Distribution(listing) for listing in listings]
        self._paraphrasers = [Distribution(listing) for listing in advice.paraphrases]
        judges = advice.judges if len(prompt) <= _LONGEST_JUDGED else ()
        self._judges = [[judge for judge in judges if judge.role == role] for role in ROLES]
        self._present = np.array([bool(each) for each in self._judges])
        self._effects: dict[tuple[Words, Words, str], Floats] = {}

    def scores(self, texts: Sequence[str]) -> Floats:
        """(texts, roles): the mean score of the judges in each role, or 0."""
        found = np.zeros((len(texts), len(ROLES)))
        for at, judges in enumerate(self._judges):
            for judge in judges:
                found[:, at] += judge.score(self._prompt, texts) / len(judges)
        return found

    def effects(self, text: str, changes: Sequence[Change]) -> Floats:
        """(changes, roles): what each change adds to the scores of `text`.

        Seeds share most of their changes, so a change is judged only in the first seed that has it.
        """
        places = [(change.old, change.new, "" if change.old else change.right) for change in changes]
        new = [at for at, place in enumerate(places) if place not in self._effects]
        scores = self.scores([text, *(changes[at].choice.text for at in new)])
        exact = dict(zip(new, scores[1:] - scores[0], strict=True))
        self._effects.update((places[at], effect) for at, effect in exact.items())
        return np.array([exact.get(at, self._effects[place]) for at, place in enumerate(places)])

    def borrowed(self, text: str) -> tuple[Substitution, ...]:
        return borrow(text, self._lenders) if self.advice.borrowing else ()

    @cached_property
    def _lenders(self) -> list[Lender]:
        return [
            Lender(candidate.text, share**0.5)
            for system in (*self._systems, *self._paraphrasers)
            for candidate, share in zip(system.listing.candidates, system.shares.tolist(), strict=True)
        ]

    @cached_property
    def _backing(self) -> dict[Gram, tuple[float, float]]:
        """For each gram: its mean share over the systems, and the part of them that have it at all."""
        backing: dict[Gram, tuple[float, float]] = {}
        for system in self._systems:
            for gram, share in system.grams.items():
                total, count = backing.get(gram, (0.0, 0.0))
                backing[gram] = total + share / len(self._systems), count + 1 / len(self._systems)
        return backing

    def _by_role(self, name: str, values: Floats, absent: float = ABSENT) -> dict[str, Floats]:
        filled = np.where(self._present, values, absent)
        return {f"{role}_{name}": column for role, column in zip(ROLES, filled.T, strict=True)}

    def _setting(self, n: int) -> dict[str, Floats]:
        figures = {f"has_{role}": present for role, present in zip(ROLES, self._present, strict=True)} | {
            "lists": len(self._systems),
            "has_reference": bool(self._references),
            "has_rules": self.advice.rules,
            "borrows": self.advice.borrowing,
        }
        return {name: np.full(n, float(figure)) for name, figure in figures.items()}

    def change_features(self, text: str, changes: Sequence[Change], effects: Floats) -> Features:
        words = words_of(text)
        rows = np.array([self._agreement(change) for change in changes])
        clipped = effects.clip(-_MOST_EFFECT, _MOST_EFFECT)
        added = np.array([len(change.new) - len(change.old) for change in changes])[:, None]
        own = np.tile(self.scores([text]) / (len(words) + 1), (len(changes), 1))
        return {
            **dict(zip(_AGREEMENT, rows.T, strict=True)),
            **self._by_role("effect", clipped, 0),
            **self._by_role("gain", clipped.clip(0), 0),
            **self._by_role("effect_for_length", clipped - added * own),
            **self._by_role("of_seed", own),
            **self._setting(len(changes)),
            "seed_backing": np.full(len(changes), self._backing_of(grams(words))[0]),
        }

    def _backing_of(self, wanted: Sequence[Gram]) -> tuple[float, float, float]:
        """The mean and least share of these grams, and the least part of the systems that have one."""
        if not wanted:
            return 1.0, 1.0, 1.0
        shares, parts = zip(*[self._backing.get(gram, (0.0, 0.0)) for gram in wanted], strict=True)
        return sum(shares) / len(shares), min(shares), min(parts)

    def _agreement(self, change: Change) -> tuple[float, ...]:
        old, new = (list[Gram](pairwise((change.left, *w, change.right))) for w in (change.old, change.new))
        gone = [word for word in change.old if word not in change.new]
        come = [word for word in change.new if word not in change.old]
        figures = [x for wanted in (come or new, new, gone or old, old) for x in self._backing_of(wanted)]
        paraphrased = [min(system.grams[gram] for gram in new) for system in self._paraphrasers]
        return (
            *np.log(_FLOOR + np.array(figures) * bool(self._systems)).tolist(),
            sum(system.sentences[change.key] for system in self._systems) ** 0.5,
            (sum(paraphrased) / len(paraphrased)) ** 0.5 if paraphrased else 0,
            bool(paraphrased),
        )

    def seed_features(self, seeds: Sequence[Seed]) -> Features:
        scores = self.scores([*(seed.text for seed in seeds), *self._references])
        own, authored = scores[: len(seeds)], scores[len(seeds) :]
        references = list(map(words_of, self._references))
        distances = [
            min([Levenshtein.distance(seed.words, words) for words in references], default=ABSENT)
            for seed in seeds
        ]
        over = (own - authored.max(axis=0)).clip(-30, 30) if references else np.full_like(own, ABSENT)
        return {
            **self._sentence_features([seed.words for seed in seeds], own, scores.max(axis=0)),
            **self._by_role("over_reference", over),
            "distance": np.array(distances, float),
        }

    def candidate_features(self, sentences: Sequence[Words], scores: Floats, effects: Floats) -> Features:
        """`scores` are those of each candidate's seed, and `effects` the sums over its changes."""
        totals, names = scores + effects, self._doubtful_names()
        return {
            **self._sentence_features(sentences, totals, totals.max(axis=0)),
            **self._by_role("effect", effects.clip(-30, 30), 0),
            "copies_a_doubtful_name": np.array([not names.isdisjoint(words) for words in sentences], float),
        }

    def _doubtful_names(self) -> set[str]:
        """The prompt's names that may need translating: a system hardly knows a word, or tried another."""
        capitalised = [word for word in self._prompt.split()[1:] if word[0].isupper() and len(word) > 2]
        names = set(words_of(" ".join(capitalised)))
        best = [system.listing.candidates[0].features for system in self._systems]
        if any(features.get("unknown") or features.get("rare") for features in best):
            return names
        return {name for name in names if any(system.grams[name] < 1 - 1e-6 for system in self._systems)}

    def _sentence_features(self, sentences: Sequence[Words], scores: Floats, best: Floats) -> Features:
        lengths = np.array([len(words) + 1 for words in sentences])[:, None]
        prompt_length = len(self._prompt.split()) + 1
        backing = np.array([self._backing_of(grams(words)) for words in sentences]) * bool(self._systems)
        return {
            **self._by_role("below_best", (scores - best).clip(-30), 0),
            **self._by_role("total", np.tanh(scores / _USUAL_SCORES), 0),
            **self._by_role("per_word", scores / lengths),
            **self._by_role("best", np.tile(best / prompt_length, (len(sentences), 1))),
            **dict(zip(_BACKING, backing.T, strict=True)),
            **self._setting(len(sentences)),
        }


_BACKING = "backing", "least_backing", "least_agreement"
_NEW = [f"{part}_{figure}" for part in ("new_words", "new_pairs") for figure in _BACKING]
_OLD = [f"{part}_{figure}" for part in ("old_words", "old_pairs") for figure in _BACKING]
_AGREEMENT = (*_NEW, *_OLD, "listed", "paraphrased", "has_paraphrases")
_PRESENCE = tuple(f"has_{role}" for role in ROLES)


def _of_roles(*names: str) -> tuple[str, ...]:
    return tuple(f"{role}_{name}" for role in ROLES for name in names)


LINEAR_CHANGE = (*_AGREEMENT, *_of_roles("effect", "gain"), *_PRESENCE)
RISING_CHANGE = frozenset([*_NEW, "listed", "paraphrased", *_of_roles("effect", "gain", "effect_for_length")])
LINEAR_SENTENCE = (*_of_roles("below_best", "total"), *_BACKING, *_PRESENCE, "has_reference", "has_rules")
RISING_SENTENCE = frozenset([*_of_roles("below_best", "over_reference", "effect"), *_BACKING])
