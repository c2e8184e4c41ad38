"""A phrase-based model, in memory and in its folder."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords.errors import ModelError
from otherwords.files.lines import StrPath
from otherwords.files.model_folder import MANIFEST, ModelFolder, open_model, write_model
from otherwords.lm.model import load_tables, save_tables
from otherwords.lm.tables import Tables
from otherwords.phrase.features import feature_names
from otherwords.phrase.lexicon import Lexicon
from otherwords.phrase.operations import Tokens
from otherwords.phrase.table import MAX_PHRASE_LENGTH, SCORE_UNIT, PhraseTable
from otherwords.text.languages import language_tag
from otherwords.text.tokens import Tokenizer
from otherwords.text.truecase import Truecaser
from otherwords.text.vocabulary import Vocabulary

KIND, VERSION = (
    "phrase",
    2,
)  # version 2 added the words of unspaced scripts; a model without them is version 1


class PhrasePair(NamedTuple):
    source: tuple[str, ...]
    target: tuple[str, ...]
    logps: tuple[float, ...]  # phrase and lexical p(source | target), then both for p(target | source)
    reordering: int  # a row of PhraseTable.reordering


@dataclass(frozen=True, eq=False, repr=False)
class Arrays:
    """What the decoder needs: everything by id, and nothing about text."""

    table: PhraseTable
    tokens: Tokens
    language_models: list[Tables]
    word_maps: NDArray[np.int32]  # see Scorer
    operations: Tables | None
    max_length: int


@dataclass(frozen=True, eq=False, repr=False)
class PhraseModel:
    source: str
    target: str
    lexicon: Lexicon
    arrays: Arrays
    weights: NDArray[np.float64]

    @property
    def feature_names(self) -> list[str]:
        return feature_names(len(self.arrays.language_models))

    def phrase_pairs(
        self, max_length: int | None = None, min_probability: float = 0.0
    ) -> Iterator[PhrasePair]:
        """The table's entries, a source phrase's together, if p(target | source) is high enough."""
        entries, tokens = self.arrays.table.entries, self.arrays.tokens
        short = np.maximum(entries["source_length"], entries["target_length"]) <= (max_length or 255)
        wanted = np.flatnonzero(short & (np.exp(entries["scores"][:, 2] * SCORE_UNIT) >= min_probability))
        sources = np.array(self.lexicon.source_words.words, object)[tokens.source["word"]].tolist()
        targets = np.array(self.lexicon.target_words.words, object)[tokens.target["word"]].tolist()
        for indices in np.array_split(wanted, 1 + len(wanted) // 100_000):
            part = entries.take(indices)
            fields = "source_start", "source_length", "target_start", "target_length", "reordering"
            for logps, start, length, target_start, target_length, row in zip(
                (part["scores"] * SCORE_UNIT).tolist(),
                *(part[field].tolist() for field in fields),
                strict=True,
            ):
                source, target = (
                    sources[start : start + length],
                    targets[target_start : target_start + target_length],
                )
                yield PhrasePair(tuple(source), tuple(target), tuple(logps), row)


def save_model(model: PhraseModel, path: StrPath, **about: Any) -> None:
    """`about` goes into `model.json`: the settings and the training data."""
    arrays, lexicon = model.arrays, model.lexicon
    manifest = {
        "from": model.source,
        "to": model.target,
        "max_length": arrays.max_length,
        "weights": dict(zip(model.feature_names, model.weights.tolist(), strict=True)),
        **about,
    }
    version = 2 if lexicon.source_tokenizer.unspaced_words or lexicon.target_tokenizer.unspaced_words else 1
    with write_model(path, KIND, version, **manifest) as writer:
        for name, array in arrays.table._asdict().items():
            writer.array(f"table.{name}", array)
        for side, tokens, words, tokenizer in (
            ("source", arrays.tokens.source, lexicon.source_words, lexicon.source_tokenizer),
            ("target", arrays.tokens.target, lexicon.target_words, lexicon.target_tokenizer),
        ):
            writer.array(f"{side}.tokens", tokens)
            writer.words(f"{side}.words", words)
            writer.words(f"{side}.abbreviations", tokenizer.abbreviations)
            if version > 1:
                writer.words(f"{side}.unspaced", sorted(tokenizer.unspaced_words))
        writer.array("source.names", lexicon.names)
        lexicon.truecaser.save(writer, "target.cases")
        writer.array("word_maps", arrays.word_maps)
        for number, tables in enumerate(arrays.language_models, 1):
            save_tables(tables, writer, f"lm{number}")
        if arrays.operations is not None:
            save_tables(arrays.operations, writer, "operations")


def load_model(path: StrPath) -> PhraseModel:
    folder = open_model(path, KIND, VERSION)
    word_maps = folder.array("word_maps")
    source, target, max_length, weights = _editable_settings(folder, len(word_maps))
    arrays = Arrays(
        PhraseTable(*(folder.array(f"table.{name}") for name in PhraseTable._fields)),
        Tokens(folder.array("source.tokens"), folder.array("target.tokens")),
        [load_tables(folder, f"lm{number}") for number in range(1, len(word_maps) + 1)],
        word_maps,
        load_tables(folder, "operations") if "operations.cells.npy" in folder.manifest["files"] else None,
        max_length,
    )
    lexicon = Lexicon(
        _tokenizer(folder, "source", source),
        _tokenizer(folder, "target", target),
        Vocabulary(folder.words("source.words")),
        Vocabulary(folder.words("target.words")),
        folder.array("source.names"),
        Truecaser.load(folder, "target.cases", target),
    )
    return PhraseModel(source, target, lexicon, arrays, weights)


def _tokenizer(folder: ModelFolder, side: str, language: str) -> Tokenizer:
    unspaced = folder.words(f"{side}.unspaced") if folder.manifest["version"] > 1 else ()
    return Tokenizer(language, folder.words(f"{side}.abbreviations"), unspaced)


def _editable_settings(
    folder: ModelFolder, n_language_models: int
) -> tuple[str, str, int, NDArray[np.float64]]:
    """`model.json` has no hash, since users may change its weights."""
    names, manifest = feature_names(n_language_models), folder.manifest
    with suppress(KeyError, TypeError, ValueError):
        weights = np.array([float(manifest["weights"][name]) for name in names])
        max_length = range(1, MAX_PHRASE_LENGTH + 1).index(manifest["max_length"]) + 1
        if (np.abs(weights) < 1e6).all() and len(manifest["weights"]) == len(names):
            return language_tag(str(manifest["from"])), language_tag(str(manifest["to"])), max_length, weights
    raise ModelError(
        f'needs "from", "to", "max_length" and a number under "weights" for each of {", ".join(names)}. '
        "Restore them.",
        folder.path / MANIFEST,
    )
