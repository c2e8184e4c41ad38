"""Finding a kind of stage by its name. Only this package's own modules are ever imported."""

from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from pathlib import Path

from otherwords.recipes.stage import Stage

_GENERAL = "stages"


def nearest(name: str, valid: Iterable[str], what: str) -> str:
    """
    >>> nearest("step", ["steps", "seed"], "settings"), nearest("x", ["steps", "seed"], "settings")
    ('Did you mean steps?', 'The settings are steps, seed.')
    """
    names = list(valid)
    if close := get_close_matches(name.lower(), names, n=1):
        return f"Did you mean {close[0]}?"
    return f"The {what} are {', '.join(names)}." if names else f"There are no {what}."


@cache
def _modules() -> dict[str, str]:
    modules = {}
    for file in sorted(Path(__file__).parent.glob("*/[!_]*.py")):
        family, name = file.parent.name, file.stem.replace("_", "-")
        modules[name if family == _GENERAL else f"{family}.{name}"] = f"{__package__}.{family}.{file.stem}"
    return modules


def _declared(name: str) -> type[Stage] | None:
    module = import_module(_modules()[name])
    for value in vars(module).values():
        if isinstance(value, type) and issubclass(value, Stage) and value.__module__ == module.__name__:
            return value
    return None


def find_kind(name: str) -> type[Stage]:
    if name in _modules() and (kind := _declared(name)):
        return kind
    relatives = [other for other in _modules() if other.rpartition(".")[0] in ("", name.rpartition(".")[0])]
    raise ValueError(f"there is no kind {name!r}. {nearest(name, filter(_declared, relatives), 'kinds')}")
