"""Answer sets and translation, which share the models given at start-up."""

import re
from collections import defaultdict
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path

import numpy as np

from otherwords.answers import ranker
from otherwords.answers.builder import AnswerBuilder
from otherwords.answers.checks import check_languages
from otherwords.answers.rows import CourseRow, make_row
from otherwords.answers.systems import BUILTIN, Model, is_language_model
from otherwords.errors import InputError
from otherwords.files.jsonl import Record
from otherwords.models import kind_of, load
from otherwords.parallel import core_count
from otherwords.server.service.languages import Languages, Pair, Passage, same_pair
from otherwords.server.service.requests import Answers
from otherwords.server.service.settings import Settings
from otherwords.server.service.workers import Handlers
from otherwords.text.identify import identifier, labels_of, other_language
from otherwords.text.languages import base_language, language_tag
from otherwords.translator import Translator

_BUILTIN_PAIR = ("en", "pt")
_PAIRS_KEPT = 8


class ModelHandlers(Handlers):
    batched = ("answers", "translate")
    niceness = 5  # quick requests come first

    def __init__(self, settings: Settings):
        self._settings = settings
        self._threads = settings.threads or max(1, core_count() - 1)
        self._default = language_tag(settings.source), language_tag(settings.target)
        others = settings.response_models()
        self._models = [self._open(name) for name in dict.fromkeys(settings.models) if name not in others]
        self._translators: dict[Pair, Translator] = {}
        for pair, model in self._models:
            if isinstance(model, Translator) and pair[0] != pair[1]:
                self._translators.setdefault(pair, model)
        self._builder = lru_cache(_PAIRS_KEPT)(self._new_builder)
        self._builder(self._default)

    def _open(self, name: str) -> tuple[Pair, Model]:
        if is_language_model(name):
            return (self._default[1], self._default[1]), name
        kind = kind_of(name)
        if kind == ranker.KIND:
            trained = ranker.Ranker.load(name)
            return (trained.source, trained.target), name
        # A hub model may know many languages, or not say which.
        source, target = self._default if kind == "hub" else (None, None)
        model = load(name, source=source, target=target, threads=self._threads)
        vars(model)["name"] = Path(name).name  # for an answer's `sources`
        return (model.source, model.target), model

    def _new_builder(self, pair: Pair) -> AnswerBuilder:
        within = pair[1], pair[1]  # paraphrasers and language models
        models = [model for own, model in self._models if same_pair(own, pair) or same_pair(own, within)]
        rules = self._settings.rules if base_language(pair[1]) == base_language(self._default[1]) else ()
        return AnswerBuilder(*pair, models=models, rules=rules, threads=self._threads)

    @cached_property
    def _builtin(self) -> Translator:
        return load(BUILTIN, threads=self._threads)

    def facts(self) -> Languages:
        return Languages(list(self._translators) or [_BUILTIN_PAIR])

    def warm_up(self) -> None:
        identifier()
        for translator in self._translators.values():
            translator.translate(["Hello."])

    def answers(self, requests: list[Answers]) -> list[Record]:
        pairs = [self._pair(request) for request in requests]
        rows: dict[Pair, list[CourseRow]] = defaultdict(list)
        for pair, request in zip(pairs, requests, strict=True):
            rows[pair].append(_row(request, pair))
        built = {pair: self._builder(pair).build(own) for pair, own in rows.items()}
        return [next(built[pair]).to_dict() for pair in pairs]

    def _pair(self, request: Answers) -> Pair:
        source, target = self._default
        return language_tag(request.source or source), language_tag(request.target or target)

    def translate(self, passages: list[Passage]) -> list[list[list[str]]]:
        """For each passage, each segment's translations."""
        segments: dict[tuple[Pair, int], list[str]] = defaultdict(list)
        for passage in passages:
            segments[passage.pair, passage.n] += passage.segments
        found = {
            (pair, n): iter((self._translators.get(pair) or self._builtin).nbest(own, n))
            for (pair, n), own in segments.items()
        }
        return [
            [[each.text for each in nbest] for nbest in islice(found[pair, n], len(own))]
            for pair, n, own in passages
        ]

    def detect(self, job: tuple[str, list[str], list[str]]) -> Record:
        """Which of `languages` a text is in: the likeliest of `expected`, unless it is clearly another."""
        text, languages, expected = job
        scores = dict(identifier().rank(text))
        logp = np.array([max(map(scores.__getitem__, labels_of(each)), default=-1e30) for each in languages])
        shares = dict(zip(languages, np.exp(logp - logp.max()).tolist(), strict=True))
        best = max(expected, key=shares.__getitem__)
        if other_language([text], best):
            best = max(languages, key=shares.__getitem__)
        return {"language": best, "confidence": round(100 * shares[best] / sum(shares.values()), 1)}


def _row(request: Answers, pair: Pair) -> CourseRow:
    row = make_row(
        request.prompt,
        request.references,
        id=None if request.id is None else str(request.id),
        keep=request.keep,
        wrong=request.wrong,
        without=request.without,
        translations={"translations": request.translations} if request.translations else None,
    )
    if request.language_check:
        try:
            check_languages([row], *pair)
        except InputError as error:
            advice = error.message.replace("--no-language-check", '"language_check": false')
            raise InputError(re.sub(r"--(from|to) (\w+(?:-\w+)*)", r'"\1": "\2"', advice)) from None
    return row
