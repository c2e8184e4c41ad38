"""Fine-tuning a hub model, or a model that was fine-tuned from one."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from otherwords.errors import ModelError
from otherwords.files.lines import StrPath
from otherwords.files.model_folder import MANIFEST, ModelWriter, open_model, write_model
from otherwords.neural.codec import Codec, Source
from otherwords.neural.hub.codec import HubCodec
from otherwords.neural.hub.convert import convert_weights, describe, fetch
from otherwords.neural.hub.folder import GROWTH, KIND, VERSION
from otherwords.neural.hub.network import HubNetwork
from otherwords.neural.hub.prompts import Prompt, choose_prompt
from otherwords.neural.network import Network
from otherwords.neural.weights import Weights
from otherwords.text.languages import base_language
from otherwords.training.neural.examples import EncodedPair, Material
from otherwords.training.neural.settings import SHAPE_SETTINGS, Settings


class HubStart:
    """The shape settings mean nothing here, so they are fixed at their defaults."""

    codec: Codec
    kind, version = KIND, VERSION

    def __init__(self, base: StrPath):
        self._name = str(base)
        tuned = (Path(base) / MANIFEST).is_file()
        folder = open_model(base, self.kind, self.version) if tuned else None
        self._original = folder.path / "original" if folder else fetch(self._name)
        self.fixed = {name: getattr(Settings, name) for name in SHAPE_SETTINGS} | {"combine": "average"}
        self.defaults: dict[str, Any] = {"optimiser": "adam", "learning_rate": 0.0002, "weight_decay": 0.0}
        self.identity: Any = sorted((file.name, file.stat().st_size) for file in self._original.iterdir())
        self.growth = GROWTH

    def prepare(self, material: Material, settings: Settings) -> tuple[Network, list[EncodedPair]]:
        with TemporaryDirectory() as scratch:
            described = ModelWriter(Path(scratch), {})
            describe(self._original, self._name, described)
            prompt = self._prompt(described.manifest["languages"], material)
            self.codec = HubCodec(described.path, described.manifest["tokeniser"], prompt)
        if settings.max_tokens >= (positions := described.manifest["positions"]):
            raise ModelError(f"reads {positions} tokens at most. Set max_tokens below that.", self._name)
        self._manifest: dict[str, Any] = {"text": settings.text, "prompt": prompt._asdict()}
        blank = Source("", [])
        pairs = [(self.codec.source(s).ids, self.codec.target(t, blank)) for s, t in material.pairs]
        self._network = self._new_network(pairs, material)
        return self._network, pairs

    def _new_network(self, pairs: Sequence[EncodedPair], material: Material) -> HubNetwork:
        return HubNetwork(self._original, self._name)

    def _prompt(self, languages: dict[str, Any], material: Material) -> Prompt:
        """T5 can learn a pair that it has no prefix for."""
        if f"{base_language(material.source)}>{base_language(material.target)}" not in languages.get(
            "tasks", ()
        ):
            languages = {**languages, "tasks": None}
        languages = {**languages, "source": material.source, "target": material.target}
        return choose_prompt(languages, None, None, self._name)

    @contextmanager
    def writing(self, path: StrPath, members: Sequence[Weights]) -> Iterator[ModelWriter]:
        self._network.to("cpu").float().load_state_dict(members[0], strict=False)
        with write_model(path, self.kind, self.version, **self._manifest) as writer:
            original = writer.path / "original"
            original.mkdir()
            for file in self._original.iterdir():
                if file.suffix in (".json", ".spm", ".model") and not file.name.endswith(".index.json"):
                    shutil.copyfile(file, original / file.name)
            self._network.model.save_pretrained(original)
            for file in original.glob("*.safetensors"):  # they are written for their owner alone
                shutil.copymode(original / "config.json", file)
            describe(original, self._name, writer)
            convert_weights(original, self._name, writer)
            yield writer
