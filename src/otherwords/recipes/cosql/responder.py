"""One of the paper's models, from examples to responses."""

from collections.abc import Sequence
from pathlib import Path

from otherwords.files.jsonl import Record
from otherwords.files.lines import StrPath
from otherwords.models import load
from otherwords.recipes.cosql.preparation import Preparation


class Responder:
    """`model` is the output of a `cosql.train` stage."""

    def __init__(self, model: StrPath, beam: int = 1, threads: int | None = None):
        self._translator = load(model, threads=threads, beam=beam)
        self._preparation = Preparation.load(Path(model))

    def respond(self, examples: Sequence[Record]) -> list[str]:
        sources = list(map(self._preparation.source, examples))
        return list(map(self._preparation.response, self._translator.translate(sources)))
