"""Running a model with CTranslate2, which needs no torch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import ctranslate2

from otherwords import progress
from otherwords.neural.engine import Hypothesis, Ids, by_length, length_limit
from otherwords.neural.shape import MAX_POSITIONS
from otherwords.parallel import core_count, thread_map

_BATCH_TOKENS = 2048


@dataclass(frozen=True)
class Tokens:
    """CTranslate2 takes tokens by name."""

    names: Sequence[str]  # by id
    end: str
    banned: Sequence[str]
    forced: Sequence[str] = ()  # what every target starts with
    is_mapped: bool = False  # whether the folder's vmap.txt narrows each search's choice


class Int8Engine:
    def __init__(
        self,
        folder: Path,
        tokens: Tokens,
        growth: float,
        threads: int | None = None,
        longest: int = MAX_POSITIONS,
    ):
        self._folder, self._tokens, self._growth, self._longest = folder, tokens, growth, longest
        self._threads = threads or core_count()
        self._ids = {name: token for token, name in enumerate(tokens.names)}

    def _open(self, threads: int) -> Any:
        return ctranslate2.Translator(str(self._folder), inter_threads=threads, intra_threads=1)

    @cached_property
    def _translator(self) -> Any:
        return self._open(self._threads)

    def _named(self, sentences: Sequence[Ids], batch: list[int], *ending: str) -> list[list[str]]:
        return [[*map(self._tokens.names.__getitem__, sentences[index]), *ending] for index in batch]

    def _in_batches(
        self, sources: Sequence[Ids], width: int, run: Callable[[list[int]], list[Any]]
    ) -> list[Any]:
        batches = list(by_length(sources, _BATCH_TOKENS // width))
        results: dict[int, Any] = {}
        with progress.step("Translating", len(sources)) as advance:
            done = thread_map(run, batches, min(self._threads, len(batches) or 1))
            for batch, found in zip(batches, done, strict=True):
                results.update(zip(batch, found, strict=True))
                advance(len(batch))
        return [results[index] for index in range(len(sources))]

    def _decode(
        self, translator: Any, sources: Sequence[Ids], batch: list[int], **options: Any
    ) -> list[list[Hypothesis]]:
        tokens, limits = self._tokens, [length_limit(sources[index], self._growth) for index in batch]
        results = translator.translate_batch(
            self._named(sources, batch, tokens.end),
            target_prefix=[list(tokens.forced)] * len(batch) if tokens.forced else None,
            suppress_sequences=[[name] for name in tokens.banned],
            use_vmap=tokens.is_mapped,
            length_penalty=0,
            max_input_length=0,
            min_decoding_length=1 + len(tokens.forced),
            max_decoding_length=min(max(limits) + 1, self._longest),
            return_scores=True,
            return_end_token=True,
            **options,
        )
        return [
            [
                Hypothesis([self._ids[name] for name in names[:-1]], logp)
                for names, logp in zip(result.hypotheses, result.scores, strict=True)
                if names[-1] == tokens.end and len(names) <= limit + 1
            ]
            for result, limit in zip(results, limits, strict=True)
        ]

    def search(self, sources: Sequence[Ids], beam: int) -> list[list[Hypothesis]]:
        translator, options = self._translator, {"beam_size": beam, "num_hypotheses": beam}
        return self._in_batches(
            sources, beam, lambda batch: self._decode(translator, sources, batch, **options)
        )

    def sample(self, sources: Sequence[Ids], temperature: float, seed: int) -> list[list[Hypothesis]]:
        # A worker thread reads the seed only once, so repeatable samples need a new one, and only one.
        ctranslate2.set_random_seed(seed % 2**31)
        translator = self._open(1)
        found: dict[int, list[Hypothesis]] = {}
        options = {"beam_size": 1, "sampling_topk": 0, "sampling_temperature": temperature}
        for batch in by_length(sources, _BATCH_TOKENS):
            found.update(zip(batch, self._decode(translator, sources, batch, **options), strict=True))
        return [found[index] for index in range(len(sources))]

    def score(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[float]:
        translator = self._translator

        def score_batch(batch: list[int]) -> list[float]:
            named = self._named(sources, batch, self._tokens.end), self._named(targets, batch)
            results = translator.score_batch(*named, max_input_length=0)
            return [sum(result.log_probs[len(self._tokens.forced) :]) for result in results]

        return self._in_batches(
            [max(pair, key=len) for pair in zip(sources, targets, strict=True)], 2, score_batch
        )
