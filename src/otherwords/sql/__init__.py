"""SQL responses: English that is true to a query and its result, and a check of anyone else's."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from otherwords.sql.checking import check
    from otherwords.sql.describing import describe
    from otherwords.sql.description import Description

__all__ = ["Description", "check", "describe"]

# Loaded on first use, so that `describe` does not pay for `check`.
_HOMES = {"Description": "description", "check": "checking", "describe": "describing"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
