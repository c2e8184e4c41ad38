"""How each family of models is told which languages to translate between."""

from typing import Any, NamedTuple

from otherwords.errors import ModelError
from otherwords.files.model_folder import ModelFolder
from otherwords.text.languages import base_language, language_tag

_SCRIPTS = {"zh-TW": "zh-Hant", "zh-HK": "zh-Hant"}


class Prompt(NamedTuple):
    source: str
    target: str
    text: str = ""  # goes before each sentence
    source_tokens: tuple[str, ...] = ()
    target_tokens: tuple[str, ...] = ()


def choose_prompt(languages: dict[str, Any], source: str | None, target: str | None, name: str) -> Prompt:
    """`languages` is what conversion found out about the model:

    source, target   its own languages, if it has only one on that side
    tasks            T5's prefix for each pair, as in {"en>fr": "translate English to French: "}
    tokens           a token for each language tag
    both_sides       whether those tokens name the source too (M2M, NLLB), or only the target (Marian)
    """
    source, target = (
        _either(languages.get("source"), source) or "en",
        _either(languages.get("target"), target),
    )
    if tasks := languages.get("tasks"):
        task = f"{base_language(source)}>{base_language(target)}" if target else None
        if task not in tasks or target is None:
            pairs = ", ".join(task.replace(">", " to ") for task in tasks)
            raise ModelError(f"translates {pairs}. Choose one of these with --from and --to.", name)
        return Prompt(source, target, tasks[task])
    if target is None:
        raise ModelError("does not say which language it translates into. Give it with --to.", name)
    if not (tokens := languages.get("tokens")):
        return Prompt(source, target)
    target_token = (_token(tokens, target, name),)
    if languages["both_sides"]:
        return Prompt(source, target, "", (_token(tokens, source, name),), target_token)
    return Prompt(source, target, "", target_token)


def _either(own: str | None, wanted: str | None) -> str | None:
    """The model's own language, or the variety of it that is wanted."""
    return own if own and not (wanted and base_language(wanted) == base_language(own)) else wanted


def prompt_for(folder: ModelFolder, source: str | None, target: str | None) -> Prompt:
    """A fine-tuned model keeps the prompt that it was trained with."""
    if "prompt" in folder.manifest:
        return Prompt(**folder.manifest["prompt"])
    return choose_prompt(folder.manifest["languages"], source, target, folder.manifest["name"])


def _token(tokens: dict[str, str], language: str, name: str) -> str:
    """The token for this very tag; else for its script, or its language as a whole.

    >>> tokens = {"pt": ">>por<<", "pt-BR": ">>pob<<"}
    >>> [_token(tokens, tag, "model") for tag in ("pt-br", "pt-PT")]
    ['>>pob<<', '>>por<<']
    """
    tag = language_tag(language)
    for known in (tag, _SCRIPTS.get(tag), base_language(tag)):
        if known in tokens:
            return tokens[known]
    raise ModelError(f"has no language {language!r}. It has {', '.join(sorted(tokens))}.", name)
