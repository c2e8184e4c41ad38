"""Checking a table against its typed settings, with one plain message for the first fault."""

from collections.abc import Iterator
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from otherwords.recipes.document import Document, Keys
from otherwords.recipes.kinds import nearest
from otherwords.recipes.stage import Resolver

S = TypeVar("S", bound=BaseModel)


def checked(
    form: type[S], values: dict[str, Any], document: Document, at: Keys, resolve: Resolver | None = None
) -> S:
    """`values` came from `at` in `document`."""
    try:
        return form.model_validate(values, context=resolve)
    except ValidationError as error:
        # A misspelt name is also a missing one; of a union's members, the one that got furthest is meant.
        fault = min(
            error.errors(),
            key=lambda each: (each["type"] != "extra_forbidden", each["type"].endswith("_type")),
        )
    keys, reason = _written_keys(values, fault["loc"]), fault["msg"]
    if fault["type"] == "extra_forbidden":
        reason = f"there is no such setting. {nearest(keys[-1], _names_at(form, keys[:-1]), 'settings')}"
    elif fault["type"] == "missing":
        reason = f"needs the setting {fault['loc'][-1]}. Add it."
    elif fault["type"] == "value_error":
        reason = reason.removeprefix("Value error, ")
    else:
        wanted = reason.removeprefix("Input ").replace("dictionary", "table").partition(" or instance of")[0]
        reason = f"is {fault['input']!r}, but {wanted[0].lower()}{wanted[1:]}."
    raise document.error((*at, *keys), reason)


def _written_keys(values: Any, location: tuple[str | int, ...]) -> Keys:
    """pydantic's location also names the members of unions and the places in lists."""
    keys = []
    for step in location:
        if isinstance(values, list) and isinstance(step, int):
            values = values[step]
        elif isinstance(values, dict) and step in values:
            keys.append(str(step))
            values = values[step]
    return tuple(keys)


def _names_at(form: type[BaseModel], keys: Keys) -> list[str]:
    for key in keys:
        if key in form.model_fields:
            form = next(_forms_in(form.model_fields[key].annotation), form)
    return list(form.model_fields)


def _forms_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for inner in get_args(annotation):
        yield from _forms_in(inner)
