"""Judges: models that put a natural-log score on any translation of a prompt, whoever proposed it."""

import logging
import math
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from otherwords import progress
from otherwords.answers.forest import Floats
from otherwords.errors import InputError
from otherwords.translator import Translator

if TYPE_CHECKING:
    from otherwords.lm.model import LanguageModel
    from otherwords.phrase.model import PhraseModel

FORWARD = "forward"  # p(translation | prompt), by a model that reads whole sentences
PHRASAL = "phrasal"  # the same by a phrase table, which sees no context
REVERSE = "reverse"  # p(prompt | translation)
FLUENCY = "fluency"  # p(translation)
ROLES = FORWARD, PHRASAL, REVERSE, FLUENCY

Scorer = Callable[[str, list[str]], Sequence[float] | Floats]

_MOST_REMEMBERED = 300_000
_LOWEST = -1000.0
_STOPS = ".!?…"
_ENOUGH_WORDS = 20

log = logging.getLogger(__name__)


class Judge:
    """It remembers its scores, since one sentence is reached in many ways."""

    def __init__(self, role: str, scorer: Scorer):
        self.role, self._scorer = role, scorer
        self._scores: dict[tuple[str, str], float] = {}

    def fresh(self) -> "Judge":
        """The same judge with nothing remembered. An 8-bit model's scores vary a little with the batch."""
        return Judge(self.role, self._scorer)

    def score(self, prompt: str, texts: Sequence[str]) -> Floats:
        if len(self._scores) > _MOST_REMEMBERED:
            self._scores = {}
        scores = self._scores
        if new := [text for text in dict.fromkeys(texts) if (prompt, text) not in scores]:
            try:
                with progress.hidden():
                    found = self._scorer(prompt, [styled_like(prompt, text) for text in new])
            except InputError:  # too long for the model, which then favours none of them
                return np.zeros(len(texts))
            for text, score in zip(new, found, strict=True):
                scores[prompt, text] = float(score) if score > _LOWEST else _LOWEST
        return np.array([scores[prompt, text] for text in texts])


def styled_like(prompt: str, text: str) -> str:
    """`text` with the prompt's opening capital and closing stop, which say nothing of its being right.

    >>> styled_like("Is it late?", "é tarde"), styled_like("it is late", "é tarde.")
    ('É tarde?', 'é tarde')
    """
    text = text.rstrip(_STOPS) + prompt[len(prompt.rstrip(_STOPS)) :]
    return text[:1].upper() + text[1:] if prompt[:1].isupper() else text


def judges_of(translator: Translator, *, reverse: bool = False) -> list[Judge]:
    """What a translator can judge. A `reverse` one translates from the answers' language to the prompts'."""
    score: Any = getattr(translator, "score", None)
    if callable(score):
        if reverse:
            return [Judge(REVERSE, lambda prompt, texts: score(texts, [prompt] * len(texts)))]
        return [Judge(FORWARD, lambda prompt, texts: score([prompt] * len(texts), texts))]
    if not hasattr(translator, "model"):  # spares importing numba
        return []
    from otherwords.phrase.translator import PhraseTranslator

    return _phrase_judges(translator.model, reverse) if isinstance(translator, PhraseTranslator) else []


def _phrase_judges(model: "PhraseModel", reverse: bool) -> list[Judge]:
    from otherwords.phrase.rescoring import SentenceTable, language_logps

    table = lru_cache(4)(partial(SentenceTable, model))
    if reverse:
        return [Judge(REVERSE, lambda prompt, texts: [table(text).direct(prompt) for text in texts])]
    return [
        Judge(PHRASAL, lambda prompt, texts: list(map(table(prompt).direct, texts))),
        Judge(REVERSE, lambda prompt, texts: list(map(table(prompt).inverse, texts))),
        Judge(FLUENCY, lambda _, texts: language_logps(model, texts)),
    ]


def language_judge(model: "LanguageModel", language: str, name: str) -> Judge:
    """For a model of tokenised text in lower case, as `train phrase --lm` takes."""
    from otherwords.text.tokens import Tokenizer
    from otherwords.text.vocabulary import Sentences, offsets_of

    tokenizer = Tokenizer(language)

    @cache
    def warn() -> None:
        log.warning(
            "%s lacks most words of the answers, so it can only mislead. Leave it out, or build it on "
            "tokenised text in %s, in lower case.",
            name,
            language,
        )

    def score(_: str, texts: list[str]) -> Floats:
        sentences = [[*map(tokenizer.lower, tokenizer.tokenize(text))] for text in texts]
        ids = model.ids_of(word for sentence in sentences for word in sentence)
        if len(ids) >= _ENOUGH_WORDS and np.mean(ids == model.tables.unknown) > 0.5:
            warn()
        return model.score(Sentences(ids, offsets_of([*map(len, sentences)]))) * math.log(10)

    return Judge(FLUENCY, score)
