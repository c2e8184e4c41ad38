"""An n-gram language model: its tables and the words that its ids stand for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from otherwords.errors import ModelError
from otherwords.files.model_folder import ModelFolder, ModelWriter
from otherwords.kernel import kernel
from otherwords.lm.tables import NO_CONTEXT, Tables, step, tables_of
from otherwords.text.vocabulary import Sentences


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
        order = folder.manifest.get("orders", {}).get(name)
        if order is None:
            raise ModelError(f"lists no language model {name!r}. Copy or train the model again.", folder.path)
        return cls(load_tables(folder, name), folder.words(f"{name}.words"), order)


def save_tables(tables: Tables, writer: ModelWriter, name: str) -> None:
    writer.array(f"{name}.cells", tables.cells)


def load_tables(folder: ModelFolder, name: str) -> Tables:
    return tables_of(folder.array(f"{name}.cells"))


def score_sentences(tables: Tables, sentences: Sentences) -> NDArray[np.float64]:
    ids, offsets = np.require(sentences.ids, np.int32, "CW"), np.require(sentences.offsets, np.int64, "CW")
    if offsets[0] < 0 or offsets[-1] > len(ids) or (sentences.lengths < 0).any():
        raise ValueError("offsets must rise within the ids")
    log10p = np.empty(sentences.n_sentences)
    _score(tables, ids, offsets, log10p)
    return log10p


@kernel
def _score(
    tables: Tables, ids: NDArray[np.int32], offsets: NDArray[np.int64], totals: NDArray[np.float64]
) -> None:
    for sentence in range(len(totals)):
        state, total, stop = tables.begin, 0.0, offsets[sentence + 1]
        for i in range(offsets[sentence], stop + 1):
            log10p, after = step(tables, state, ids[i] if i < stop else tables.end)
            state, total = int(after), total + float(log10p)
        totals[sentence] = total
