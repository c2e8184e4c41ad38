"""From pairs of sentences to what the loop trains and validates on."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import sacrebleu

from otherwords.errors import InputError
from otherwords.neural.codec import Codec
from otherwords.neural.engine import Engine
from otherwords.neural.rows import as_sentences
from otherwords.plurals import counted
from otherwords.training.neural.batches import Examples

log = logging.getLogger(__name__)

EncodedPair = tuple[list[int], list[int]]


@dataclass(frozen=True)
class Material:
    """Everything that a model learns from."""

    source: str
    target: str
    pairs: Sequence[tuple[str, str]]
    weights: Sequence[float]  # how often, on average, an epoch uses each pair
    dev: Sequence[tuple[str, Sequence[str]]]  # a source and its references, the likeliest first
    provenance: Any = field(default_factory=list)  # goes into model.json


def as_examples(pairs: Sequence[EncodedPair], weights: Sequence[float], max_tokens: int) -> Examples:
    kept = [index for index, pair in enumerate(pairs) if max(map(len, pair)) <= max_tokens]
    if not kept:
        raise InputError(f"no pair fits in {max_tokens} subwords. Raise max_tokens, or split the sentences.")
    if len(kept) < len(pairs):
        log.info(
            "Left out %s with over %d subwords (max_tokens).",
            counted(len(pairs) - len(kept), "pair"),
            max_tokens,
        )
    source, target = (as_sentences([pairs[index][side] for index in kept]) for side in (0, 1))
    return Examples(source, target, np.asarray(weights, np.float64)[kept])


class DevSet:
    def __init__(self, dev: Sequence[tuple[str, Sequence[str]]], codec: Codec, max_tokens: int):
        encoded = [(source := codec.source(text), codec.target(refs[0], source), refs) for text, refs in dev]
        encoded = [item for item in encoded if max(len(item[0].ids), len(item[1])) <= max_tokens]
        if not encoded:
            raise InputError(f"no development pair fits in {max_tokens} subwords. Raise max_tokens.")
        self._codec = codec
        self._sources, self._targets, references = zip(*encoded, strict=True)
        streams = [
            [refs[i] if i < len(refs) else None for refs in references]
            for i in range(max(map(len, references)))
        ]
        self._bleu = sacrebleu.BLEU(lowercase=True, force=True, references=streams)  # type: ignore[arg-type]

    def measure(self, engine: Engine) -> tuple[float, float]:
        """Cross-entropy in nats a token, and the BLEU of greedy search."""
        ids = [source.ids for source in self._sources]
        cross_entropy = -sum(engine.score(ids, self._targets)) / sum(len(t) + 1 for t in self._targets)
        outputs = [
            (found and self._codec.decode(found[0].ids, source)) or ""
            for found, source in zip(engine.search(ids, 1), self._sources, strict=True)
        ]
        return cross_entropy, self._bleu.corpus_score(outputs, None).score
