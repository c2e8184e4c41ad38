"""Opening a model folder of kind `neural`.

model.json      languages, shape, how text is read, and how the model was trained
subwords.model  SentencePiece's file
word_counts.npy how often each source word was seen, by its hash
weights-N.safetensors   one for each member of the ensemble, or just one
int8/           a single Transformer again, for CTranslate2
"""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from otherwords.errors import ModelError
from otherwords.files.lines import StrPath
from otherwords.files.model_folder import ModelFolder, open_model
from otherwords.neural.codec import SubwordCodec
from otherwords.neural.engine import Engine, Search
from otherwords.neural.extras import require_train_extra
from otherwords.neural.shape import MAX_POSITIONS, Shape
from otherwords.neural.spans import WordCounts
from otherwords.neural.translator import Cutting, NeuralTranslator
from otherwords.text.languages import language_tag
from otherwords.text.subwords import END, Subwords

KIND, VERSION = "neural", 1
BUILTIN = Path(__file__).parent / "builtin"


def open_folder(path: StrPath) -> ModelFolder:
    folder = open_model(BUILTIN if path == "builtin" else path, KIND, VERSION)
    folder.require(
        source=language_tag,
        target=language_tag,
        text=lambda text: text in ("prose", "verbatim", "words"),
        growth=lambda growth: 0 < growth < math.inf,
        piece_tokens=lambda tokens: isinstance(tokens, int) and 0 < tokens < MAX_POSITIONS,
        shape=lambda shape: _is_as_trained(shape, folder),
        members=lambda names: (
            names and all(name.endswith(".safetensors") and folder.file(name) for name in names)
        ),
    )
    return folder


def _is_as_trained(shape: dict[str, Any], folder: ModelFolder) -> bool:
    """The settings repeat the shape, but for the vocabulary, which shrinks to fit the corpus."""
    n_subwords = len(Subwords(folder.file("subwords.model").read_bytes()))
    trained = shape | folder.manifest.get("settings", {}) | {"vocabulary": n_subwords}
    return repr(Shape(**shape)) == repr(Shape(**{name: trained[name] for name in shape}))  # 2 is not 2.0


def read_codec(folder: ModelFolder) -> SubwordCodec:
    subwords = Subwords(folder.file("subwords.model").read_bytes())
    return SubwordCodec(subwords, WordCounts(folder.array("word_counts")), folder.manifest["text"] == "prose")


def load_neural(path: StrPath, search: Search, threads: int | None) -> NeuralTranslator:
    """`path` may be `builtin`."""
    folder = open_folder(path)
    if search.exact or "int8/model.bin" not in folder.manifest["files"]:
        return _in_torch([folder], search, threads)
    from otherwords.neural.int8 import Int8Engine, Tokens

    names = [str(token) for token in range(folder.manifest["shape"]["vocabulary"])]
    tokens = Tokens(names, end=names[END], banned=names[:END])
    return _translator(
        folder, search, Int8Engine(folder.path / "int8", tokens, folder.manifest["growth"], threads)
    )


def load_ensemble(paths: Sequence[StrPath], search: Search, threads: int | None) -> NeuralTranslator:
    """Average the predictions of models that share their subwords, as those tuned from one model do."""
    folders = [open_folder(path) for path in paths]

    def reading(folder: ModelFolder) -> list[object]:
        manifest = folder.manifest
        return [manifest["files"]["subwords.model"], manifest["text"], manifest["source"], manifest["target"]]

    for folder in folders:
        if reading(folder) != reading(folders[0]):
            raise ModelError(
                f"differs from {paths[0]} in its languages or subwords. Fine-tune both from one model.",
                folder.path,
            )
    return _in_torch(folders, search, threads)


def _in_torch(folders: Sequence[ModelFolder], search: Search, threads: int | None) -> NeuralTranslator:
    require_train_extra("an LSTM, an ensemble or exact search")
    import torch

    from otherwords.neural.search import TorchEngine
    from otherwords.neural.weights import read_networks

    if threads:
        torch.set_num_threads(threads)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    networks = [network.to(device) for folder in folders for network in read_networks(folder)]
    return _translator(folders[0], search, TorchEngine(networks, folders[0].manifest["growth"]))


def _translator(folder: ModelFolder, search: Search, engine: Engine) -> NeuralTranslator:
    manifest, codec = folder.manifest, read_codec(folder)
    cutting = Cutting(
        manifest["piece_tokens"], frozenset(folder.words("abbreviations")) if codec.prose else None
    )
    return NeuralTranslator(manifest["source"], manifest["target"], codec, engine, cutting, search.beam)
