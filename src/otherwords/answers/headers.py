"""Telling from a course's own column names which hold prompts, references and the rest."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from otherwords.answers.sets import SET_FIELDS
from otherwords.errors import InputError
from otherwords.files.language_names import LANGUAGE_NAMES, plain_name
from otherwords.text.languages import base_language

# Names are compared in lower case, without accents and without a number at the end.
_OWN_NAMES = {
    "id": "id",
    "prompt": "prompt prompts",
    "reference": "reference references ref referencia referencias",
    "keep": "keep manter",
    "wrong": "wrong wrong_answer wrong_answers incorrect errado errada errados erradas",
    "without": "without",
}
_COMMON_NAMES = {
    "prompt": "source source_text question sentence phrase front original frase pergunta enunciado",
    "reference": "translation translations target answer answers correct_answer back traducao "
    "traducoes resposta respostas",
}
_FURTHER_REFERENCES = (
    "alternative alternatives alternate alt alternative_translation alternative_answer other_translations "
    "other_answers also_accept alternativa alternativas"
)
_REGIONS = {
    "br": "br brazil brazilian brasil brasileiro",
    "pt": "pt portugal european europeu",
    "us": "us american",
    "gb": "gb uk british",
}
_FILLERS = {
    "text",
    "sentence",
    "translation",
    "prompt",
    "reference",
    "answer",
    "frase",
    "traducao",
    "in",
    "em",
    "do",
    "de",
}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Layout:
    """What the user says about a table. A column is given by its name, or its number or letter."""

    prompt: str | None = None
    references: Sequence[str] = ()
    id: str | None = None
    sheets: Sequence[str] = ()
    header: bool = True


def _unnumbered(name: str) -> str:
    return re.sub(r"(?<=\D)_?\d+$|_s$|(?<=reference)_[a-z]$", "", plain_name(name)).rstrip("_")


@cache
def _name_set(names: str) -> frozenset[str]:
    return frozenset(map(plain_name, names.split()))


def _fit_to_language(name: str, tag: str) -> int:
    """2 if a column is named after this language and variety, 1 if after the language, else 0."""
    language, words = (
        base_language(tag),
        [word for word in _unnumbered(name).split("_") if word not in _FILLERS],
    )
    # `id` and `no` are language codes too, but seldom in a header.
    names = _name_set(f"{LANGUAGE_NAMES.get(language, '')} {language}") - {"id", "no"}
    if "_".join(words) in names or (language in _FILLERS and _unnumbered(name) == language):
        return 1
    spot = next((at for at, word in enumerate(words) if word in names), None)
    if spot is None:
        return 0
    rest = set(words[:spot] + words[spot + 1 :])
    regions = [region for region, names in _REGIONS.items() if rest <= _name_set(names)]
    return 0 if not regions else 2 if tag.lower().endswith(f"-{regions[0]}") else 1


def language_named(name: str) -> str | None:
    return next((language for language in LANGUAGE_NAMES if _fit_to_language(name, language)), None)


@dataclass(frozen=True)
class Headers:
    """Finds the columns of a course from language `source` to language `target`."""

    source: str
    target: str
    layout: Layout

    def is_header(self, names: list[str]) -> bool:
        chosen = self.layout.prompt
        if chosen is not None and _position(chosen) is None:
            return plain_name(chosen) in map(plain_name, names)
        if "prompt" in map(str.casefold, names):
            return True
        if any(name.endswith((".", "!")) or (name.endswith("?") and len(names) < 3) for name in names):
            return False
        return bool(self._likely("prompt", names, self.source))

    def roles(self, names: list[str]) -> dict[str, list[int]]:
        """`guess`, but refusing names that leave the prompts or references in doubt."""
        roles = self.guess(names)
        self._check(names, roles)
        return roles

    def guess(self, names: list[str]) -> dict[str, list[int]]:
        """The positions of the columns for `id`, `prompt`, `reference`, `keep`, `wrong` and `without`."""
        layout = self.layout
        chosen = {"prompt": [layout.prompt], "id": [layout.id], "reference": layout.references}
        roles = {
            role: [at for name in given for at in _choose(names, str(name), role)]
            for role, given in chosen.items()
            if any(given)
        }
        for role, own in _OWN_NAMES.items():
            taken = {at for columns in roles.values() for at in columns}
            free = ["" if at in taken else name for at, name in enumerate(names)]
            if role in _COMMON_NAMES and role not in roles:
                roles[role] = self._likely(role, free, self.source if role == "prompt" else self.target)
                roles[role] += _named(free, _FURTHER_REFERENCES) if role == "reference" else []
            roles.setdefault(role, _named(free, own, numbered=role != "id"))
        return roles

    def _likely(self, role: str, names: list[str], language: str) -> list[int]:
        fits = [_fit_to_language(name, language) for name in names]
        by_language = [at for at, fit in enumerate(fits) if fit and fit == max(fits)]
        return _named(names, _OWN_NAMES[role]) or by_language or _named(names, _COMMON_NAMES[role])

    def _check(self, names: list[str], roles: dict[str, list[int]]) -> None:
        if not roles["prompt"]:
            raise InputError(
                f"has no column of prompts among {listed(names)}. Name it with --prompt-column, "
                "or pass --no-header if this row is not a header."
            )
        guessed = set() if self.layout.references else {_unnumbered(names[at]) for at in roles["reference"]}
        rivals = guessed - _name_set(f"{_FURTHER_REFERENCES} {_OWN_NAMES['reference']}")
        for role, ambiguous in {
            "prompt": len(roles["prompt"]) > 1,
            "id": len(roles["id"]) > 1,
            "reference": len(rivals) > 1,
        }.items():
            if ambiguous:
                found = listed([names[at] for at in roles[role]])
                raise InputError(f"the {role} could be in any of {found}. Choose with --{role}-column.")
        for at, name in enumerate(names):
            if not roles["reference"] and at not in roles["prompt"] and (other := language_named(name)):
                raise InputError(
                    f"has a column {name!r}, but none for {self.target}. Pass --to {other}, "
                    "or name the references with --reference-column."
                )


def carried_names(names: list[str], roles: dict[str, list[int]]) -> dict[int, str]:
    """The names, all different, under which the columns with no role are kept."""
    taken = {at for found in roles.values() for at in found}
    carried: dict[int, str] = {}
    for at in sorted(set(range(len(names))) - taken):
        name = " ".join(names[at].split()) or f"column {at + 1}"
        name = "lesson" if name.casefold() == "lesson" else name
        name = f"course {name}" if name in (*SET_FIELDS, *roles) else name
        carried[at] = f"{name} {at + 1}" if name in carried.values() else name
    return carried


def warn_of_no_references(place: str, names: list[str], roles: dict[str, list[int]]) -> None:
    others = [name for at, name in carried_names(names, roles).items() if names[at] and name != "lesson"]
    if others and not roles["reference"]:
        log.warning("%s: no references. If they are in %s, pass --reference-column.", place, listed(others))


def listed(names: Sequence[str]) -> str:
    return ", ".join(f"{name[:40]!r}" for name in [name for name in names if name][:12])


def _named(names: list[str], known: str, *, numbered: bool = True) -> list[int]:
    return [
        at
        for at, name in enumerate(names)
        if (_unnumbered if numbered else plain_name)(name) in _name_set(known)
    ]


def _position(column: str) -> int | None:
    if re.fullmatch("[1-9][0-9]{0,3}", column):
        return int(column) - 1
    return ord(column) - ord("A") if re.fullmatch("[A-Z]", column) else None


def _choose(names: list[str], column: str, role: str) -> list[int]:
    if found := [at for at, name in enumerate(names) if name and plain_name(name) == plain_name(column)]:
        return found
    position = _position(column)
    if position is None or position >= len(names):
        choices = listed(names) or f"1 to {len(names)}"
        raise InputError(f"has no column {column!r}. For --{role}-column, choose from {choices}.")
    return [position]
