"""The models that the ranker consults, with each ensemble's search done once, by a stage of its own."""

from collections.abc import Sequence

from pydantic import Field

from otherwords.answers.systems import Model as PanelModel
from otherwords.errors import InputError
from otherwords.models import load
from otherwords.neural.translator import NeuralTranslator
from otherwords.recipes.adapt.recorded import Recorded, read_lists
from otherwords.recipes.stage import Input, Model, Models, Settings


class Ensemble(Settings):
    lists: Input  # a translate stage's nbest.jsonl
    scorer: Model  # a single network, since the ranker asks for dozens of forced scores a prompt


class Panel(Settings):
    ensembles: dict[str, Ensemble] = Field(default={})  # the best system first
    models: Models = Field(default=[])  # any that `answers --model` takes

    def open(self, threads: int) -> list[PanelModel]:
        return [*(_Scored(name, each, threads) for name, each in self.ensembles.items()), *self.models]


class _Scored(Recorded):
    def __init__(self, name: str, ensemble: Ensemble, threads: int):
        scorer = load(ensemble.scorer, threads=threads)
        if not isinstance(scorer, NeuralTranslator):
            raise InputError("cannot score translations. Name a neural model.", ensemble.scorer)
        super().__init__(name, scorer.source, scorer.target, read_lists(ensemble.lists))
        self._scorer = scorer

    def score(self, sentences: Sequence[str], translations: Sequence[str]) -> list[float]:
        return self._scorer.score(sentences, translations)
