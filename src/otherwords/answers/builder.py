"""Building answer sets: seeds, their variants, a confidence and a weight for each, and the best set."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from os import PathLike
from typing import Any

import numpy as np

from otherwords.answers.candidates import Candidate, lift_parts
from otherwords.answers.changes import Change
from otherwords.answers.checks import check_kinds, check_languages
from otherwords.answers.constraints import Constraints, Rules
from otherwords.answers.forest import Features
from otherwords.answers.keys import answer_key
from otherwords.answers.ranker import NEVER
from otherwords.answers.rows import CourseRow, Texts, make_row
from otherwords.answers.search import Search, score_candidates
from otherwords.answers.seeds import Listing
from otherwords.answers.selection import select, standing
from otherwords.answers.sets import Answer, AnswerSet, Status
from otherwords.answers.systems import BUILTIN, Model, System, open_models
from otherwords.answers.variation import has_pack
from otherwords.files.lines import StrPath
from otherwords.parallel import batched
from otherwords.text.languages import base_language, language_tag
from otherwords.translator import Translator

_ROWS_AT_ONCE = 64
_MOST_FROM_A_FILE = 200

log = logging.getLogger(__name__)


class AnswerBuilder:
    """Builds the sets of many prompts with one loading of the rules and models.

    Each of `models` is a translator, or a folder from `train answers`. `rules` has the author's rule files.
    """

    def __init__(
        self,
        source: str = "en",
        target: str = "pt",
        *,
        models: Sequence[Model] = (),
        rules: Sequence[StrPath] = (),
        threads: int | None = None,
    ):
        self.source, self.target, self._threads = language_tag(source), language_tag(target), threads
        self._ranker, self._systems = open_models(models, self.source, self.target, threads)
        self._rules = Rules(self.target, rules, self._ranker.rules)
        self._warning = self._what_is_missing(has_rules=bool(rules))

    @property
    def kinds(self) -> Mapping[str, str]:
        """The kinds of variation, each with a line that describes it."""
        return self._rules.pack.kinds

    def _what_is_missing(self, *, has_rules: bool) -> str:
        if self._ranker.accept_from != NEVER:
            return ""
        varied = has_pack(self.target) or has_rules or self._ranker.rules
        pack = "" if varied else f"There is no language pack for {self.target}, so nothing is varied. "
        return (
            f"{pack}No ranker is calibrated for {self.source} to {self.target}, so only references are "
            "accepted. Run `otherwords train answers` on reviewed sets of a few hundred prompts, and pass "
            "its folder with --model."
        )

    def build(self, rows: Iterable[CourseRow]) -> Iterator[AnswerSet]:
        """A set for each row, in order."""
        if self._warning:
            log.warning("%s", self._warning)
            self._warning = ""
        for batch in batched(rows, _ROWS_AT_ONCE):
            for row in batch:
                check_kinds(row.without, self.kinds, row)
            constraints = [Constraints(row, self._rules) for row in batch]
            listings = self._listings(batch, [each.prompt for each in constraints])
            yield from map(self._build_one, batch, constraints, listings)

    def _listings(self, rows: list[CourseRow], prompts: list[str]) -> list[list[Listing]]:
        listings = [
            [
                Listing.from_file(name, texts[:_MOST_FROM_A_FILE])
                for name, texts in row.translations.items()
                if texts
            ]
            for row in rows
        ]
        for system in self._systems:
            for found, listing in zip(listings, system.listings(prompts), strict=True):
                found.append(listing)
        if bare := [at for at, row in enumerate(rows) if not row.references and not listings[at]]:
            if (base_language(self.source), base_language(self.target)) != ("en", "pt"):
                raise rows[bare[0]].error(
                    f"{prompts[bare[0]]!r} has no translation, and the built-in model is for en to pt only. "
                    "Give a reference, --translations or --model."
                )
            for at, listing in zip(bare, self._builtin.listings([prompts[at] for at in bare]), strict=True):
                listings[at].append(listing)
        return listings

    @cached_property
    def _builtin(self) -> System:
        return System.open(BUILTIN, self.source, self.target, self._threads)

    def _build_one(self, row: CourseRow, constraints: Constraints, listings: list[Listing]) -> AnswerSet:
        ranker, variety = self._ranker, self._rules.pack.variety
        unfamiliar = variety if variety != ranker.variety else ""
        search = Search(constraints, ranker.hit_rates, ranker.forests, unfamiliar_variety=unfamiliar)
        found, features = search.candidates(row.references, listings)
        answers = self._choose(found, features, set(map(answer_key, row.wrong))) if found else []
        if all(answer.status == "reject" for answer in answers):
            log.warning("%s", row.error(f"no translation of {row.prompt!r} is allowed. Give it a reference."))
        written = {text: at for at, text in enumerate(row.references)}
        answers.sort(key=lambda answer: (written.get(answer.text, len(written)), -answer.weight))
        return AnswerSet(row.id, row.prompt, self.source, self.target, tuple(answers), row.columns)

    def _choose(self, found: list[Candidate], features: Features, wrong_keys: set[str]) -> list[Answer]:
        given = np.array([candidate.is_reference for candidate in found])
        confidence, weight = score_candidates(features, self._ranker.forests, given)
        confidence = lift_parts(found, confidence)
        sure = standing(confidence, features) >= self._ranker.accept_from
        wrong = [candidate for candidate in found if candidate.key in wrong_keys]
        usable = np.flatnonzero([candidate.key not in wrong_keys for candidate in found])
        chosen = usable[select(confidence[usable], weight[usable], (given | sure)[usable])]
        shares = confidence[chosen] * weight[chosen]
        answers = [_answer(candidate, 0.0, 0.0, "reject") for candidate in wrong]
        for at, share in zip(chosen.tolist(), (shares / shares.sum()).tolist(), strict=True):
            accepted = given[at] or (sure[at] and not any(_shares_fault(found[at], each) for each in wrong))
            answers.append(_answer(found[at], share, confidence[at], "accept" if accepted else "review"))
        return answers


def _shares_fault(candidate: Candidate, wrong: Candidate) -> bool:
    """What makes an answer wrong is likely to be in each answer that has all of its changes."""
    faulty = set(map(_describe, wrong.path.changes))
    return bool(faulty) and faulty <= set(map(_describe, candidate.path.changes))


def _answer(candidate: Candidate, weight: float, confidence: float, status: Status) -> Answer:
    changes = sorted(candidate.path.changes, key=lambda change: change.start)
    sources = [*candidate.growth.seed.sources, "rules"] if changes else []
    text = candidate.path.text
    return Answer(
        text,
        weight,
        float(confidence),
        status,
        tuple(dict.fromkeys([*candidate.sources, *sources])),
        tuple(map(_describe, changes)),
    )


def _describe(change: Change) -> str:
    old, new = (" ".join(words) for words in change.own_words())
    detail = f"{old} → {new}" if old and new else f"drop {old}" if old else f"add {new}"
    return f"{change.offers[0].kind}: {detail}"


def answer_set(
    prompt: str,
    references: Texts = (),
    *,
    source: str = "en",
    target: str = "pt",
    translations: Texts = (),
    models: Sequence[Model] = (),
    rules: Sequence[StrPath] = (),
    keep: Texts = (),
    wrong: Texts = (),
    without: Texts = (),
    id: str | None = None,
    language_check: bool = True,
) -> AnswerSet:
    """Every translation of `prompt` that a learner could rightly type.

    `references` are known to be right, and `translations` are another system's guesses, best first. `keep`
    pins words, `wrong` lists answers never to accept, and `without` turns kinds of variation off. For many
    prompts with `models` or `rules`, use an `AnswerBuilder`, which loads them once.

    >>> found = answer_set("I have a cat.", references=["Eu tenho um gato."])
    >>> "Tenho um gato." in found, "Ele tem um gato." in found
    (True, False)
    """
    given = {"translations": translations} if translations else None
    row = make_row(prompt, references, id=id, keep=keep, wrong=wrong, without=without, translations=given)
    if language_check:
        check_languages([row], source, target)
    if not models and not rules:
        return next(_plain_builder(source, target).build([row]))
    return next(AnswerBuilder(source, target, models=_each(models), rules=_each(rules)).build([row]))


@lru_cache(maxsize=8)
def _plain_builder(source: str, target: str) -> AnswerBuilder:
    return AnswerBuilder(source, target)


def _each(items: Any) -> Sequence[Any]:
    """One model or file counts as a list of one."""
    return [items] if isinstance(items, str | PathLike | Translator) else items
