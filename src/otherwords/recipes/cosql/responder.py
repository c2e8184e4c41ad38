"""One of the paper's models, from examples to responses."""

from collections.abc import Sequence
from pathlib import Path

from otherwords.files.jsonl import Record
from otherwords.files.lines import StrPath
from otherwords.models import load
from otherwords.recipes.cosql.preparation import Preparation

_WIDER_BEAMS = (5, 50)


class Responder:
    """`model` is the output of a `cosql.train` stage."""

    def __init__(self, model: StrPath, beam: int = 1, threads: int | None = None):
        self._translator = load(model, threads=threads, beam=beam)
        self._preparation = Preparation.load(Path(model))

    def respond(self, examples: Sequence[Record]) -> list[str]:
        sources = list(map(self._preparation.source, examples))
        best = [found[0] for found in self._translator.nbest(sources)]
        # If a search never ends, the translator joins up translations of the source's parts. That suits
        # prose, but not a query.
        for width in _WIDER_BEAMS:
            endless = [index for index, candidate in enumerate(best) if candidate.features["broken"]]
            again = self._translator.nbest([sources[index] for index in endless], width)
            for index, found in zip(endless, again, strict=True):
                best[index] = found[0]
        return [self._preparation.response(candidate.text) for candidate in best]
