"""JSON documents, with errors that give the line."""

import json
from decimal import Decimal
from typing import Any

from otherwords.errors import InputError
from otherwords.files.lines import StrPath

_FLOAT_DIGITS = 15


def exact_number(text: str) -> float | Decimal:
    """A float, unless that would lose digits."""
    number = float(text)
    is_exact = len(text) <= _FLOAT_DIGITS or repr(number) == text
    return number if is_exact else Decimal(text)


def parse_json(text: str, path: StrPath | None) -> Any:
    try:
        return json.loads(text, parse_float=exact_number)
    except json.JSONDecodeError as error:
        message = f"is not JSON ({error.msg}: column {error.colno}). Correct it there."
        raise InputError(message, path, error.lineno) from None
    except (ValueError, RecursionError):
        raise InputError("has a number too long, or nesting too deep, to read.", path) from None
