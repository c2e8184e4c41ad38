r"""The bracket notation: `[Eu/] tenho [um gato/uma gata].`

Brackets hold choices separated by `/`, may be nested, and may have an empty choice. A backslash makes the
mark after it plain text. Outside brackets, `/` is plain text too.
"""

import re
from itertools import product
from math import prod

from otherwords.errors import InputError

MAX_EXPANSIONS = 10_000
MAX_DEPTH = 20

# Stands where an empty choice was taken, until the spaces and capitals around it have been put right.
_GAP = "\0"
_TOKEN = re.compile(r"\\[^\w\s]|[\[\]/]|[^\[\]/\\]+|\\")
_GAP_BEFORE_PUNCTUATION = re.compile(rf"(?<![ {_GAP}])[ {_GAP}]*{_GAP}(?=[.,;:!?…)])")

Choices = list[list[str]]


def expand(pattern: str) -> list[str]:
    """Every text that `pattern` stands for, first choices first.

    >>> expand("[Eu/] tenho um gato [preto/].")
    ['Eu tenho um gato preto.', 'Eu tenho um gato.', 'Tenho um gato preto.', 'Tenho um gato.']
    """
    capital = pattern.lstrip("[]/ ")[:1].isupper()
    texts = (_close_gaps(text, capital) for text in _parse(pattern))
    return list(dict.fromkeys(filter(None, texts)))


def escape(text: str) -> str:
    r"""A pattern that stands for `text` alone.

    >>> print(escape("1/2 [sic]"))
    1\/2 \[sic\]
    """
    return re.sub(r"[\[\]/\\|;(]", r"\\\g<0>", text)


def _parse(pattern: str) -> list[str]:
    # For each open bracket: the parts before it, and the texts of its finished choices.
    outer: list[tuple[Choices, list[str]]] = []
    parts: Choices = []
    for token in _TOKEN.findall(pattern):
        if token == "[":
            if len(outer) == MAX_DEPTH:
                raise InputError(f"brackets are nested over {MAX_DEPTH} deep. Write several lines instead.")
            outer.append((parts, []))
            parts = []
        elif token in "/]" and outer:
            before, choices = outer[-1]
            if token == "]" and not choices:
                raise _no_choice("".join(part[0] for part in parts))
            choices += [text if text.strip() else _GAP for text in _combine(parts)]
            _check_size(len(choices))
            parts = []
            if token == "]":
                parts = [*before, outer.pop()[1]]
        elif token == "]":
            raise InputError(r"a ] has no [ before it. Add one, or write \] for the mark itself.")
        else:
            parts.append([token[-1] if token[0] == "\\" else token])
    if outer:
        raise InputError(r"a [ is never closed. Add a ], or write \[ for the mark itself.")
    return _combine(parts)


def _no_choice(text: str) -> InputError:
    shown = text.replace(_GAP, "")[:60]
    return InputError(
        f"[{shown}] offers no choice. Write [{shown}/] if it is optional, move it to another column "
        rf"if it is a note, or write \[{shown}\] to keep the brackets."
    )


def _combine(parts: Choices) -> list[str]:
    _check_size(prod(map(len, parts)))
    return list(map("".join, product(*parts)))


def _check_size(n_texts: int) -> None:
    if n_texts > MAX_EXPANSIONS:
        raise InputError(
            f"the brackets make over {MAX_EXPANSIONS:,} answers. Leave some choices out: the rules add more."
        )


def _close_gaps(text: str, capital: bool) -> str:
    closed = " ".join(_GAP_BEFORE_PUNCTUATION.sub("", text).replace(_GAP, "").split())
    return closed[:1].upper() + closed[1:] if capital and text.lstrip().startswith(_GAP) else closed
