"""Looks a function up in `functions.txt`."""

from functools import cache
from pathlib import Path

from sqlglot import exp


@cache
def _glosses() -> dict[str, list[tuple[list[str], str]]]:
    glosses: dict[str, list[tuple[list[str], str]]] = {}
    for line in Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            names, keys, gloss = line.split("|")
            for name in names.split():
                glosses.setdefault(name, []).append((keys.split(), gloss.strip()))
    return glosses


def function_name(node: exp.Expr) -> str:
    if isinstance(node, exp.Pad):
        return "lpad" if node.args.get("is_left") else "rpad"
    return node.name.lower() if isinstance(node, exp.Anonymous) else node.key


def look_up(name: str, node: exp.Expr, **replaced: exp.Expr | None) -> tuple[str, list[exp.Expr]] | None:
    """The gloss that accounts for every argument of a call, and those arguments in the gloss's order."""
    given = {key: value for key, value in {**node.args, **replaced}.items() if value and value is not True}
    if isinstance(node, exp.Anonymous):
        del given["this"]
    nodes = {key: value for key, value in given.items() if isinstance(value, exp.Expr | list)}
    options = {f"{key}={value.upper()}" for key, value in given.items() if isinstance(value, str)}
    flat = [item for value in nodes.values() for item in (value if isinstance(value, list) else [value])]
    for keys, gloss in _glosses().get(name, ()):
        if (keys == ["*"] and flat) or keys == [str(len(flat))]:
            return gloss, flat
        if set(keys) == nodes.keys() | options:
            return gloss, [given[key] for key in keys if key in nodes]
    return None
