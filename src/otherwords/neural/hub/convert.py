"""Fetching a hub model, and converting it to a model folder of kind `hub`."""

import json
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import huggingface_hub
import langcodes
import transformers
from ctranslate2.converters import TransformersConverter

from otherwords.errors import ModelError
from otherwords.files.model_folder import ModelWriter

_FAMILIES = {"marian": "Marian", "m2m_100": "M2M-100 and NLLB", "t5": "T5", "mt5": "mT5"}
_TOKENISER_FILES = (
    ("source.spm", "target.spm"),
    ("sentencepiece.bpe.model",) * 2,
    ("spiece.model",) * 2,
    ("tokenizer.json",) * 2,
)
_LANGUAGE_TOKEN = re.compile(r">>(\w+)<<|__([a-z]{2,3})__|([a-z]{3}_[A-Z][a-z]{3})")
_OPUS_TAGS = {"pob": "pt-BR"}
_OPUS_NAME = re.compile(r"opus-mt-(?:tc-\w+-)?(\w+)-(\w+)$")


def fetch(name: str) -> Path:
    """The folder of a model that transformers saved, downloaded first if `name` is not a folder."""
    if Path(name).is_dir():
        return Path(name)
    try:
        _check_family(Path(huggingface_hub.hf_hub_download(name, "config.json")), name)
        wanted = ["*.json", "*.spm", "*.model", "model*.safetensors"]
        folder = Path(huggingface_hub.snapshot_download(name, allow_patterns=wanted, ignore_patterns="*/*"))
        if not any(folder.glob("*.safetensors")):
            huggingface_hub.snapshot_download(name, allow_patterns="pytorch_model*.bin")
    except ModelError:
        raise
    except Exception as error:  # the hub's client lets its HTTP library's errors through
        reason = (str(error).strip().splitlines() or [type(error).__name__])[0]
        raise ModelError(
            f"is not a folder, and could not be downloaded from Hugging Face ({reason}). "
            "Check the name and the connection, set HF_TOKEN if the model is private, "
            "or download it elsewhere and pass its folder.",
            name,
        ) from None
    return folder


def _check_family(config_file: Path, name: str) -> None:
    with reading(name):
        family = json.loads(config_file.read_text("utf-8")).get("model_type")
    if family not in _FAMILIES:
        raise ModelError(
            f"is a model of type {family!r}. Pass one of: {', '.join(_FAMILIES.values())}.", name
        )


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Keeps transformers quiet, and turns its many kinds of error over a bad file into one."""
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        yield
    except ModelError:
        raise
    except Exception as error:
        reason = " ".join(str(error).split())[:300]
        raise ModelError(f"could not be read ({reason}). Download or save the model again.", name) from error


def describe(original: Path, name: str, writer: ModelWriter) -> None:
    """Write all but the weights: the tokeniser, and what is known of the model's languages."""
    _check_family(original / "config.json", name)
    files = next(
        (pair for pair in _TOKENISER_FILES if all((original / file).is_file() for file in pair)), None
    )
    if files is None:
        raise ModelError("has no tokeniser. Save it into this folder, with save_pretrained.", name)
    with reading(name):
        config = transformers.AutoConfig.from_pretrained(original)
        tokenizer = transformers.AutoTokenizer.from_pretrained(original)
    if getattr(tokenizer, "separate_vocabs", False):
        raise ModelError("has a vocabulary for each side. Pass a model with a shared one.", name)
    ids = tokenizer.get_vocab() | getattr(tokenizer, "lang_token_to_id", {})
    by_id = {token: text for text, token in ids.items()}
    names = [by_id.get(token, f"<unused{token}>") for token in range(config.vocab_size)]
    writer.file("tokens.json").write_text(json.dumps(names, ensure_ascii=False), "utf-8")
    for file in files:
        shutil.copyfile(original / file, writer.file(file))
    language_tokens = [text for text in names if _LANGUAGE_TOKEN.fullmatch(text)]
    special = sorted({*tokenizer.all_special_tokens, *language_tokens})
    writer.manifest.update(
        name=name,
        languages=_languages(config, tokenizer, language_tokens, name),
        tokeniser={
            "source": files[0],
            "target": files[1],
            "special": special,
            "unknown": tokenizer.unk_token,
            "end": tokenizer.eos_token,
        },
        positions=getattr(config, "max_position_embeddings", 512),
    )


class _Converter(TransformersConverter):  # type: ignore[misc]
    def __init__(self, original: Path, tokens: list[str]):
        super().__init__(str(original))
        self._tokens = tokens

    def load_tokenizer(self, *arguments: Any, **options: Any) -> Any:
        """M2M's tokeniser leaves its language tokens out of its vocabulary, so give it ours."""
        tokenizer = super().load_tokenizer(*arguments, **options)
        tokenizer.get_vocab = lambda: {text: token for token, text in enumerate(self._tokens)}
        tokenizer.num_madeup_words = 0
        return tokenizer

    def load_model(self, *arguments: Any, **options: Any) -> Any:
        """CTranslate2 starts Marian's decoder from zeros, but fine-tuning moves the start token's embedding
        away from them. Adding it to the first position's encoding gives the same input."""
        model = super().load_model(*arguments, **options)
        if model.config.model_type == "marian":
            decoder = model.get_decoder()
            start = decoder.embed_tokens.weight.data[model.config.decoder_start_token_id]
            decoder.embed_positions.weight.data[0] += start * decoder.embed_scale
        return model


def convert_weights(original: Path, name: str, writer: ModelWriter) -> None:
    """Write `int8/`, after `describe`."""
    converter = _Converter(original, json.loads(writer.file("tokens.json").read_text("utf-8")))
    with reading(name):
        converter.convert(str(writer.path / "int8"), quantization="int8")


def _languages(config: Any, tokenizer: Any, language_tokens: list[str], name: str) -> dict[str, Any]:
    """See `prompts.choose_prompt`."""
    if config.model_type in ("t5", "mt5"):
        tasks = getattr(config, "task_specific_params", None) or {}
        pairs = {task: re.fullmatch(r"translation_(\w+)_to_(\w+)", task) for task in tasks}
        return {
            "tasks": {f"{pair[1]}>{pair[2]}": tasks[task]["prefix"] for task, pair in pairs.items() if pair}
        }
    tokens = _tokens_by_tag(language_tokens)
    if config.model_type == "m2m_100":
        return {"tokens": tokens, "both_sides": True}
    named = _OPUS_NAME.search(name)
    source, target = named.groups() if named else (tokenizer.source_lang, tokenizer.target_lang)
    return {"source": _single(source), "target": _single(target), "tokens": tokens, "both_sides": False}


def _single(code: str | None) -> str | None:
    """The tag of one language. Groups, such as `ROMANCE`, `mul` or `itc`, have no two-letter code."""
    if not code or not langcodes.tag_is_valid(code):
        return None
    tag = langcodes.standardize_tag(code)
    return tag if len(tag) == 2 else None


def _tokens_by_tag(language_tokens: list[str]) -> dict[str, str]:
    """
    >>> _tokens_by_tag(["zho_Hant", "zho_Hans", ">>pob<<"])
    {'zh-Hant': 'zho_Hant', 'zh': 'zho_Hans', 'zh-Hans': 'zho_Hans', 'pt-BR': '>>pob<<', 'pt': '>>pob<<'}
    """
    tokens: dict[str, str] = {}
    for token in language_tokens:
        code = token.strip("<>_")
        if not langcodes.tag_is_valid(code := _OPUS_TAGS.get(code, code)):
            continue
        language = langcodes.Language.get(code).prefer_macrolanguage()
        base = langcodes.Language.make(language.language)
        tokens[str(language)] = token
        usual = not language.territory and language.script in (None, base.maximize().script)
        if usual or str(base) not in tokens:
            tokens[str(base)] = token
    return tokens
