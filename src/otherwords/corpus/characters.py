"""What kernels need to read UTF-8 while ignoring case and punctuation."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from otherwords.kernel import kernel

SPACE, SYMBOL = 0, 1
TAB, NEWLINE = b"\t\n"

_BASIC_PLANE = 0x10000
_EMOJI = (0x1F000, 0x1FBFF)


@cache
def folding_table() -> NDArray[np.uint16]:
    """For each character of the basic plane: its lower case if it is part of words, else SPACE or SYMBOL."""
    from unicodedata import category

    codes = np.arange(_BASIC_PLANE, dtype=np.uint32)
    characters = codes.view("U1")
    table = np.where(np.strings.isspace(characters), SPACE, SYMBOL).astype(np.uint16)
    in_words = np.strings.isalnum(characters)
    marks = [code for code in np.flatnonzero(~in_words[:0x3100]).tolist() if category(chr(code))[0] == "M"]
    in_words[marks] = True
    table[in_words] = codes[in_words]
    for code in np.flatnonzero(np.strings.isupper(characters) & in_words).tolist():
        table[code] = ord(chr(code).lower()[0])
    table[ord("ς")] = ord("σ")
    return table


@kernel(inline=True)
def read_character(data: NDArray[np.uint8], at: Any) -> tuple[Any, Any]:
    """The code point that starts at byte `at` of valid UTF-8, and where the next one starts."""
    code = np.int64(data[np.uint64(at)])
    if code < 0x80:
        return code, at + 1
    size = 2 + (code >= 0xE0) + (code >= 0xF0)
    code &= 0x7F >> size
    for i in range(at + 1, at + size):
        code = code << 6 | data[i] & 0x3F
    return code, at + size


@kernel(inline=True)
def fold(table: NDArray[np.uint16], code: Any) -> Any:
    if code < _BASIC_PLANE:
        return np.int64(table[np.uint64(code)])
    return SYMBOL if _EMOJI[0] <= code <= _EMOJI[1] else code


@kernel(inline=True)
def letters_worth(code: Any) -> int:
    """About how many Latin letters a character stands for: 3 for Han, 2 for kana and Hangul."""
    if code < 0x3040 or code > 0xD7AF:
        return 1
    return 3 if 0x3400 <= code <= 0x9FFF else 2


@kernel(inline=True)
def is_unspaced(code: Any) -> Any:
    """Whether a character is of a script written without spaces: Thai, Lao, kana or Han."""
    return (code >= 0xE00) & ((code <= 0xEFF) | ((code >= 0x3040) & (code <= 0x9FFF)))
