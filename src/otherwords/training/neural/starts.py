"""What a run starts from, and so what kind of model it writes: one of ours, new or stored, or a hub model."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, replace
from itertools import chain
from typing import Any, Protocol

import numpy as np
import torch

from otherwords.files.lines import StrPath
from otherwords.files.model_folder import ModelWriter, write_model
from otherwords.neural import folder
from otherwords.neural.codec import Codec, SubwordCodec, without_reserved
from otherwords.neural.network import Network
from otherwords.neural.shape import Shape
from otherwords.neural.spans import WordCounts
from otherwords.neural.weights import Weights, new_network, read_networks, write_networks
from otherwords.text.sentences import abbreviations
from otherwords.text.subwords import Subwords
from otherwords.training.neural.copying import teach_copying
from otherwords.training.neural.examples import EncodedPair, Material
from otherwords.training.neural.settings import SHAPE_SETTINGS, Settings


class Start(Protocol):
    fixed: dict[str, Any]  # the settings that cannot be changed
    defaults: dict[str, Any]
    identity: Any  # differs if the starting weights do
    codec: Codec
    growth: float

    def prepare(self, material: Material, settings: Settings) -> tuple[Network, list[EncodedPair]]:
        """The network and its training pairs. This also sets `codec` and `growth`."""

    def writing(self, path: StrPath, members: Sequence[Weights]) -> AbstractContextManager[ModelWriter]:
        """Write the model, and let the caller add to it."""


class OwnStart:
    codec: Codec

    def __init__(self, base: StrPath | None):
        self._base = folder.open_folder(base) if base else None
        manifest = self._base.manifest if self._base else {}
        self.fixed = {**manifest["shape"], "text": manifest["text"]} if manifest else {}
        self.defaults = {"learning_rate": 0.001} if manifest else {}
        self.identity = manifest.get("files")
        self.growth: float = manifest.get("growth", 2.0)
        self._piece_tokens: int = manifest.get("piece_tokens", 24)

    def prepare(self, material: Material, settings: Settings) -> tuple[Network, list[EncodedPair]]:
        self._material, self._settings = material, settings
        self._codec, pairs = self._encode(material, settings)
        self.codec = self._codec
        self._measure(pairs, settings)
        self._shape = Shape(**{name: asdict(settings)[name] for name in SHAPE_SETTINGS})
        self._shape = replace(self._shape, vocabulary=len(self._codec.subwords))
        torch.manual_seed(settings.seed)
        return read_networks(self._base)[0] if self._base else new_network(self._shape), pairs

    def _encode(self, material: Material, settings: Settings) -> tuple[SubwordCodec, list[EncodedPair]]:
        base = folder.read_codec(self._base) if self._base else None
        pairs = [(without_reserved(source), without_reserved(target)) for source, target in material.pairs]
        counts = WordCounts.of(dict.fromkeys(source for source, _ in pairs), base.counts if base else None)
        prose = settings.text == "prose"
        if prose:
            pairs = list(teach_copying(pairs, counts, settings.seed))
        if base:
            codec = SubwordCodec(base.subwords, counts, prose)
        elif settings.text == "words":
            codec = SubwordCodec(Subwords.learn_words(chain(*pairs), settings.vocabulary), counts, prose)
        else:
            codec = SubwordCodec.learn(pairs, settings.vocabulary, counts, prose)
        return codec, [codec.training_pair(*pair) for pair in pairs]

    def _measure(self, pairs: list[EncodedPair], settings: Settings) -> None:
        """A network fails on sources longer than it has often seen, so those will be cut."""
        source, target = np.array([(len(source), len(target)) for source, target in pairs]).T
        self.growth = max(self.growth, round(float(np.quantile((target - 12) / (source + 1e-9), 0.999)), 2))
        usual = int(np.quantile(np.minimum(source, settings.max_tokens), 0.995))
        self._piece_tokens = max(self._piece_tokens, usual) if self._codec.prose else 500

    @contextmanager
    def writing(self, path: StrPath, members: Sequence[Weights]) -> Iterator[ModelWriter]:
        source, target = self._material.source, self._material.target
        with write_model(path, folder.KIND, folder.VERSION, source=source, target=target) as writer:
            writer.manifest.update(
                text=self._settings.text, growth=self.growth, piece_tokens=self._piece_tokens
            )
            write_networks(writer, self._shape, members)
            writer.file("subwords.model").write_bytes(self._codec.subwords.model)
            writer.array("word_counts", self._codec.counts.table)
            writer.words("abbreviations", abbreviations(source))
            yield writer
