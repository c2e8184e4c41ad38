"""Building answer sets: seeds, their variants, a confidence and a weight for each, and the best set."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from os import PathLike
from typing import Any, NamedTuple

import numpy as np

from otherwords.answers.advised_search import AdvisedSearch
from otherwords.answers.candidates import Candidate, lift_parts
from otherwords.answers.changes import Change
from otherwords.answers.checks import check_kinds, check_languages
from otherwords.answers.constraints import Constraints, Rules
from otherwords.answers.evidence import Advice
from otherwords.answers.forest import Features
from otherwords.answers.keys import answer_key
from otherwords.answers.ranker import NEVER, Forests
from otherwords.answers.rows import CourseRow, Texts, make_row
from otherwords.answers.search import Search, score_candidates
from otherwords.answers.seeds import Listing, leading_text
from otherwords.answers.selection import select, standing
from otherwords.answers.sets import Answer, AnswerSet, Status
from otherwords.answers.systems import BUILTIN, Model, Panel, open_models
from otherwords.answers.variation import has_pack
from otherwords.errors import InputError
from otherwords.files.lines import StrPath
from otherwords.parallel import batched
from otherwords.text.languages import base_language, language_tag
from otherwords.translator import Translator

_ROWS_AT_ONCE = 64
_MOST_FROM_A_FILE = 200

log = logging.getLogger(__name__)


class Consultation(NamedTuple):
    """What files and models offer for one row. There is advice only if a model was asked."""

    row: CourseRow
    constraints: Constraints
    listings: list[Listing]
    advice: Advice | None


class AnswerBuilder:
    """Builds the sets of many prompts with one loading of the rules and models.

    Each of `models` is a translator in either direction, a paraphraser, a language model, or a folder from
    `train answers`. `rules` has the author's rule files.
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
        self._ranker, self._panel = open_models(models, self.source, self.target, threads)
        self._rules = Rules(self.target, rules, self._ranker.rules)
        self._warning = self._what_is_missing(has_rules=bool(rules))

    @property
    def kinds(self) -> Mapping[str, str]:
        """The kinds of variation, each with a line that describes it."""
        return self._rules.pack.kinds

    def _what_is_missing(self, *, has_rules: bool) -> str:
        if not self._ranker.corrections and (self._panel.paraphrasers or self._panel.outside_judges):
            return (
                "This answers model is from an earlier release, and uses no paraphraser, reverse model or "
                "language model. Run `otherwords train answers` again."
            )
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
            yield from map(self.answer, self.consult(batch))

    def consult(self, rows: Sequence[CourseRow]) -> list[Consultation]:
        """The first half of `build`: translating and paraphrasing."""
        for row in rows:
            check_kinds(row.without, self.kinds, row)
        constraints = [Constraints(row, self._rules) for row in rows]
        prompts = [each.prompt for each in constraints]
        listings = [
            [*_files(row), *translated]
            for row, translated in zip(rows, self._panel.translations(prompts), strict=True)
        ]
        judges = [self._panel.judges] * len(rows)
        if bare := [at for at, row in enumerate(rows) if not row.references and not listings[at]]:
            if (base_language(self.source), base_language(self.target)) != ("en", "pt"):
                raise rows[bare[0]].error(
                    f"{prompts[bare[0]]!r} has no translation, and the built-in model is for en to pt only. "
                    "Give a reference, --translations or --model."
                )
            for at, found in zip(bare, self._builtin.translations([prompts[at] for at in bare]), strict=True):
                listings[at], judges[at] = found, [*judges[at], *self._builtin.judges]
        best = [leading_text(row.references, found) for row, found in zip(rows, listings, strict=True)]
        advice = [
            Advice([judge.fresh() for judge in judging], paraphrases) if self._panel or judging else None
            for judging, paraphrases in zip(judges, self._panel.paraphrases(best), strict=True)
        ]
        return list(map(Consultation, rows, constraints, listings, advice))

    @cached_property
    def _builtin(self) -> Panel:
        return Panel.open([BUILTIN], self.source, self.target, self._threads)

    def answer(self, consulted: Consultation) -> AnswerSet:
        """The second half of `build`: varying, ranking and choosing."""
        row, ranker, variety = consulted.row, self._ranker, self._rules.pack.variety
        unfamiliar = variety if variety != ranker.variety else ""
        search = Search(
            consulted.constraints, ranker.hit_rates, ranker.forests, unfamiliar_variety=unfamiliar
        )
        accept_from = ranker.accept_from
        if consulted.advice and ranker.corrections:
            accept_from += (
                ranker.margins.with_reference if row.references else ranker.margins.without_reference
            )
            search = AdvisedSearch.after(search, ranker.informed, consulted.advice, ranker.borrowed_rates)
        found, features = search.candidates(row.references, consulted.listings)
        answers = self._choose(found, features, search.forests, accept_from, row.wrong) if found else []
        if all(answer.status == "reject" for answer in answers):
            log.warning("%s", row.error(f"no translation of {row.prompt!r} is allowed. Give it a reference."))
        written = {text: at for at, text in enumerate(row.references)}
        answers.sort(key=lambda answer: (written.get(answer.text, len(written)), -answer.weight))
        return AnswerSet(row.id, row.prompt, self.source, self.target, tuple(answers), row.columns)

    def _choose(
        self,
        found: list[Candidate],
        features: Features,
        forests: Forests,
        accept_from: float,
        wrong_texts: Sequence[str],
    ) -> list[Answer]:
        wrong_keys = set(map(answer_key, wrong_texts))
        given = np.array([candidate.is_reference for candidate in found])
        confidence, weight = score_candidates(features, forests, given)
        confidence = lift_parts(found, confidence)
        sure = standing(confidence, features) >= accept_from
        wrong = [candidate for candidate in found if candidate.key in wrong_keys]
        usable = np.flatnonzero([candidate.key not in wrong_keys for candidate in found])
        chosen = usable[select(confidence[usable], weight[usable], (given | sure)[usable])]
        shares = confidence[chosen] * weight[chosen]
        anchors = [c.key for c in found if c.is_reference] or [
            found[at].key for at in chosen[shares.argsort()[-1:]]
        ]
        faults = [_fault(key, anchors) for key in wrong_keys if anchors]
        answers = [_answer(candidate, 0.0, 0.0, "reject") for candidate in wrong]
        for at, share in zip(chosen.tolist(), (shares / shares.sum()).tolist(), strict=True):
            words = set(found[at].key.split())
            faulty = any(_shares_fault(found[at], each) for each in wrong) or any(
                (added or dropped) and added <= words and dropped.isdisjoint(words)
                for added, dropped in faults
            )
            accepted = given[at] or (sure[at] and not faulty)
            answers.append(_answer(found[at], share, confidence[at], "accept" if accepted else "review"))
        return answers


def _files(row: CourseRow) -> list[Listing]:
    return [
        Listing.from_file(name, texts[:_MOST_FROM_A_FILE])
        for name, texts in row.translations.items()
        if texts
    ]


def _fault(wrong: str, anchors: Sequence[str]) -> tuple[set[str], set[str]]:
    """The words that a wrong answer adds to the nearest trusted one, and those that it drops."""
    words = set(wrong.split())
    nearest = min((set(anchor.split()) for anchor in anchors), key=lambda trusted: len(trusted ^ words))
    return words - nearest, nearest - words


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
    if not isinstance(prompt, str):
        raise InputError(f"the prompt is {prompt!r}. Give the sentence to be translated, as text.")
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
