"""What the trainer starts from, and how it writes a response model."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from otherwords.files.lines import StrPath
from otherwords.files.model_folder import ModelWriter
from otherwords.neural.codec import Source
from otherwords.neural.hub.narrowed import NarrowedT5
from otherwords.neural.hub.prompts import Prompt
from otherwords.neural.weights import Weights
from otherwords.sql.rewording.folder import GROWTH, KIND, NO_PREFIX, VERSION
from otherwords.training.neural.examples import EncodedPair, Material
from otherwords.training.neural.hub_start import HubStart

_COMMON = 2000  # the subwords that the model may write without reading them in the prompt


class ResponseStart(HubStart):
    kind, version = KIND, VERSION

    def __init__(self, base: StrPath, manifest: Mapping[str, Any]):
        super().__init__(base)
        self.growth, self._own_manifest = GROWTH, manifest

    def _prompt(self, languages: dict[str, Any], material: Material) -> Prompt:
        return NO_PREFIX

    def _new_network(self, pairs: Sequence[EncodedPair], material: Material) -> NarrowedT5:
        self._manifest = {}
        self._counts = Counter(token for _, target in pairs for token in target)
        held_out = (text for source, responses in material.dev for text in (source, *responses))
        tokens = {token for text in held_out for token in self.codec.target(text, Source("", []))}
        tokens |= {token for source, _ in pairs for token in source}
        return NarrowedT5(self._original, self._name, tokens | self._counts.keys())

    @contextmanager
    def writing(self, path: StrPath, members: Sequence[Weights]) -> Iterator[ModelWriter]:
        with super().writing(path, members) as writer:
            writer.manifest.update(self._own_manifest)
            self._write_vocabulary_map(writer)
            yield writer

    def _write_vocabulary_map(self, writer: ModelWriter) -> None:
        """CTranslate2 then scores only common subwords, and those of the prompt in either case."""
        names: list[str] = self.codec.names  # type: ignore[attr-defined]
        known = set(filter(None, names))
        always = [writer.manifest["tokeniser"]["end"]]
        always += [names[token] for token, _ in self._counts.most_common(_COMMON)]
        lines = [f"\t{' '.join(always)}"]
        for name in sorted(known):
            lines.append(f"{name}\t{' '.join(sorted({name, name.lower(), name.title()} & known))}")
        writer.words("int8/vmap", lines)
