"""An n-gram language model: its tables and the words that its ids stand for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from otherwords.files.model_folder import ModelFolder, ModelWriter
from otherwords.kernel import kernel
from otherwords.lm.ngrams import MAX_ORDER
from otherwords.lm.tables import NO_CONTEXT, Tables, prefetch_step, step, tables_of
from otherwords.text.vocabulary import Sentences

_LANES = 32


@dataclass(frozen=True, eq=False, repr=False)
class LanguageModel:
    tables: Tables
    words: Sequence[str]
    order: int

    @cached_property
    def _ids(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    def ids_of(self, words: Iterable[str]) -> NDArray[np.int32]:
        """The model's id for each word; `tables.unknown` for one that it lacks."""
        return np.fromiter(map(self._ids.get, words, repeat(self.tables.unknown)), np.int32)

    def score(self, sentences: Sentences) -> NDArray[np.float64]:
        """The log10 probability of each sentence, with its end."""
        return score_sentences(self.tables, sentences)

    def log10p(self, word: str, context: Sequence[str] = (), at_start: bool = False) -> float:
        """The log10 probability of `word` after `context`, which begins the sentence if `at_start`."""
        state = self.tables.begin if at_start else NO_CONTEXT
        for word_id in self.ids_of([*context, word]).tolist():
            log10p, after = step(self.tables, state, word_id)
            state = int(after)
        return float(log10p)

    def save(self, writer: ModelWriter, name: str) -> None:
        """Add the model to a model folder, as files whose names start with `name`."""
        save_tables(self.tables, writer, name)
        writer.words(f"{name}.words", self.words)
        writer.manifest.setdefault("orders", {})[name] = self.order

    @classmethod
    def load(cls, folder: ModelFolder, name: str) -> "LanguageModel":
        folder.require(orders=lambda orders: orders[name] in range(1, MAX_ORDER + 1))
        order = folder.manifest["orders"][name]
        return cls(load_tables(folder, name), folder.words(f"{name}.words"), order)


def save_tables(tables: Tables, writer: ModelWriter, name: str) -> None:
    writer.array(f"{name}.cells", tables.cells)


def load_tables(folder: ModelFolder, name: str) -> Tables:
    return tables_of(folder.array(f"{name}.cells"))


def score_sentences(tables: Tables, sentences: Sentences) -> NDArray[np.float64]:
    ids, offsets = (
        np.require(sentences.ids, np.int32, ["C", "W"]),
        np.require(sentences.offsets, np.int64, ["C", "W"]),
    )
    if offsets[0] < 0 or offsets[-1] > len(ids) or (sentences.lengths < 0).any():
        raise ValueError("offsets must rise within the ids")
    log10p = np.zeros(sentences.n_sentences)
    _score(tables, ids, offsets, log10p, np.empty((3, _LANES), np.int64))
    return log10p


@kernel
def _score(
    tables: Tables,
    ids: NDArray[np.int32],
    offsets: NDArray[np.int64],
    totals: NDArray[np.float64],
    lanes: NDArray[np.int64],
) -> None:
    """Many sentences go abreast, so that one's next state is fetched while the others take their steps."""
    sentences, positions, states = lanes[0], lanes[1], lanes[2]
    n_lanes = n_started = lane = 0
    while n_lanes or n_started < len(totals):
        if lane == n_lanes:
            if n_lanes < len(sentences) and n_started < len(totals):
                sentences[lane], positions[lane], states[lane] = n_started, offsets[n_started], tables.begin
                n_lanes, n_started = n_lanes + 1, n_started + 1
            else:
                lane = 0
        sentence, at = sentences[lane], positions[lane]
        ends = at == offsets[sentence + 1]
        log10p, state = step(tables, states[lane], tables.end if ends else ids[at])
        totals[sentence] += log10p
        if ends:
            n_lanes -= 1
            sentences[lane], positions[lane], states[lane] = (
                sentences[n_lanes],
                positions[n_lanes],
                states[n_lanes],
            )
        else:
            positions[lane], states[lane] = at + 1, state
            prefetch_step(tables, state)
            lane += 1
