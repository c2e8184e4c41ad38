"""Opening a hub model, which is converted on first use and kept in the user's cache folder.

model.json   the model's name, languages and tokeniser
tokens.json  its vocabulary, beside the tokeniser's own files
int8/        the weights, for CTranslate2
original/    in a fine-tuned model only: the weights as transformers saves them
"""

import hashlib
import json
import logging
import re
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from otherwords.cache import cache_folder
from otherwords.errors import InputError, ModelError
from otherwords.files.lines import StrPath
from otherwords.files.model_folder import MANIFEST, ModelFolder, open_model, write_model
from otherwords.neural.engine import Search
from otherwords.neural.extras import require_train_extra
from otherwords.neural.hub.codec import HubCodec
from otherwords.neural.hub.prompts import Prompt, prompt_for
from otherwords.neural.int8 import Int8Engine, Tokens
from otherwords.neural.translator import Cutting, NeuralTranslator
from otherwords.text.languages import language_tag
from otherwords.text.sentences import abbreviations

log = logging.getLogger(__name__)

KIND, VERSION = "hub", 1
GROWTH = 3.0
_PIECE_TOKENS = 128


def require_converter(purpose: str) -> None:
    require_train_extra(purpose, "transformers", "langcodes")


def load_hub(
    model: StrPath, source: str | None, target: str | None, search: Search, threads: int | None
) -> NeuralTranslator:
    """`model` is a name on the hub, a folder that transformers saved, or a model fine-tuned from either."""
    if search.exact:
        raise InputError("is a hub model, and those run only in 8 bits. Leave out --exact.", model)
    folder = (
        open_model(model, KIND, VERSION) if (Path(model) / MANIFEST).is_file() else _converted(str(model))
    )
    _check_fields(folder)
    prompt, tokeniser = prompt_for(folder, source, target), folder.manifest["tokeniser"]
    codec = HubCodec(folder.path, tokeniser, prompt)
    tokens = Tokens(codec.names, tokeniser["end"], [tokeniser["unknown"]], prompt.target_tokens)
    positions = folder.manifest["positions"]
    engine = Int8Engine(folder.path / "int8", tokens, GROWTH, threads, longest=positions - 2)
    whole_lines = folder.manifest.get("text") == "verbatim"
    cutting = Cutting(
        min(positions - 2, 500) if whole_lines else min(_PIECE_TOKENS, positions // 2),
        None if whole_lines else frozenset(abbreviations(prompt.source)),
    )
    return NeuralTranslator(prompt.source, prompt.target, codec, engine, cutting, search.beam)


def check_tokeniser(folder: ModelFolder) -> None:
    names = set(json.loads(folder.file("tokens.json").read_bytes()))

    def is_tokeniser(own: dict[str, Any]) -> bool:
        listed = {own["source"], own["target"]} <= {*folder.manifest["files"]}
        return listed and {own["end"], own["unknown"]} <= names and isinstance(own["special"], list)

    folder.require(tokeniser=is_tokeniser)


def _check_fields(folder: ModelFolder) -> None:
    def is_prompt(fields: dict[str, Any]) -> bool:
        prompt = Prompt(**fields)
        texts = language_tag(prompt.source), language_tag(prompt.target), prompt.text
        return all(isinstance(text, str) for text in (*texts, *prompt.source_tokens, *prompt.target_tokens))

    def are_languages(own: dict[str, Any]) -> bool:
        tags = [language_tag(own[side]) for side in ("source", "target") if own.get(side)]
        texts = [*tags, *(own.get("tasks") or {}).values(), *(own.get("tokens") or {}).values()]
        return all(isinstance(text, str) for text in texts) and ("both_sides" in own or not own.get("tokens"))

    check_tokeniser(folder)
    folder.require(positions=lambda positions: isinstance(positions, int) and 4 <= positions < 1 << 20)
    if "prompt" in folder.manifest:
        folder.require(prompt=is_prompt)
    else:
        folder.require(languages=are_languages, name=str.strip)


def _converted(name: str) -> ModelFolder:
    path = cache_folder() / "models" / _cache_name(name)
    with suppress(ModelError):  # a copy that is missing or damaged is made again
        return open_model(path, KIND, VERSION)
    require_converter(f"the first use of {name}")
    from otherwords.neural.hub.convert import convert_weights, describe, fetch

    original = fetch(name)
    log.info("Converting %s; later runs will skip this.", name)
    shutil.rmtree(path, ignore_errors=True)
    with write_model(path, KIND, VERSION) as writer:
        describe(original, name, writer)
        convert_weights(original, name, writer)
    return open_model(path, KIND, VERSION)


def _cache_name(name: str) -> str:
    """A local folder is converted again whenever its files change."""
    folder, identity = Path(name), name
    if folder.is_dir():
        files = [
            (file, file.stat().st_size, file.stat().st_mtime_ns)
            for file in sorted(folder.resolve().iterdir())
        ]
        identity = repr(files)
    readable = re.sub(r"[^\w.-]", "_", folder.name)[:80]
    return f"{readable}-{hashlib.sha256(identity.encode()).hexdigest()[:16]}-v{VERSION}"
