"""Reading a recipe: every size is checked, and the chosen one becomes steps in an order that can run."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from otherwords.errors import InputError
from otherwords.files.lines import StrPath
from otherwords.recipes.checking import checked
from otherwords.recipes.document import Document, read_assignment, read_document
from otherwords.recipes.inputs import Reference, references_in
from otherwords.recipes.kinds import find_kind, nearest
from otherwords.recipes.stage import Language, Resolver, Settings, Stage

VERSION = 1
DEFAULT_SIZE = "quick"
UNSET = "unset"  # as a value, it takes away what an overlay or `like` would leave in place

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,79}")
_RECIPE_WIDE = ("title", "about", "source", "target", "data")


class _Top(Settings):
    version: int
    title: str = ""
    about: str = ""
    source: Language | None = None
    target: Language | None = None
    data: str = "."
    stages: dict[str, dict[str, Any]]
    sizes: dict[str, dict[str, Any]] = {}  # noqa: RUF012


class _Heading(Settings):
    """What every stage's table may have, besides its kind's settings."""

    kind: str
    like: str = ""
    skip: bool = False
    title: str = ""
    about: str = ""


@dataclass(frozen=True)
class Step:
    """One stage of a recipe."""

    name: str
    kind: str
    title: str
    about: str
    skip: bool
    form: type[Stage]
    values: dict[str, Any]  # its settings, as written
    document: Document
    needs: tuple[str, ...] = ()

    def stage(self, resolve: Resolver | None = None) -> Stage:
        return checked(self.form, self.values, self.document, ("stages", self.name), resolve)


@dataclass(frozen=True)
class Recipe:
    path: Path
    size: str | None
    changes: Sequence[str]
    title: str
    about: str
    data: Path
    steps: Mapping[str, Step]  # each after those that it needs

    def up_to(self, names: Sequence[str]) -> list[Step]:
        """The steps that `names` need, and themselves; or all, for no names."""
        wanted = set(names or self.steps)
        for name in wanted - self.steps.keys():
            raise InputError(f"has no stage {name!r}. {nearest(name, self.steps, 'stages')}", self.path)
        for step in reversed(list(self.steps.values())):
            wanted |= set(step.needs if step.name in wanted else ())
        return [step for step in self.steps.values() if step.name in wanted]

    def downstream(self, name: str) -> set[str]:
        """`name`, and all that depends on it."""
        found = {name}
        for step in self.steps.values():
            if found.intersection(step.needs):
                found.add(step.name)
        return found


def read_recipe(
    path: StrPath, size: str | None = None, changes: Sequence[str] = (), data: StrPath | None = None
) -> Recipe:
    """`changes` are as `--set` takes them. `data` is the data folder, if not the recipe's own."""
    written = read_document(str(path))
    _check_version(written)
    sizes = checked(_Top, written.tables, written, ()).sizes
    if size is None:
        size = DEFAULT_SIZE if DEFAULT_SIZE in sizes else None
    elif size not in sizes:
        raise InputError(f"has no size {size!r}. {nearest(size, sizes, 'sizes')}", path)

    def version_of(size: str | None) -> Document:
        overlays = [] if size is None else [written.part(("sizes", size))]
        return _with_overlays(written, overlays)

    document = _with_overlays(version_of(size), map(read_assignment, changes))
    top, steps = _read_steps(document)
    for other in [name for name in sizes if name != size]:
        try:
            _read_steps(version_of(other))
        except InputError as error:
            raise InputError(f"{error.message} (In the size {other}.)", error.path, error.line) from None
    folder = Path(path).parent / top.data if data is None else Path(data)
    return Recipe(Path(path), size, changes, top.title or Path(path).stem, top.about, folder, steps)


def _check_version(document: Document) -> None:
    version = document.tables.get("version")
    if version is None:
        raise document.error((), f"has no format version. Start it with: version = {VERSION}")
    if version != VERSION:
        newer = isinstance(version, int) and version > VERSION
        fix = "Upgrade otherwords." if newer else f"Write: version = {VERSION}"
        raise document.error(("version",), f"is {version!r}, but this release reads {VERSION}. {fix}")


def _with_overlays(document: Document, overlays: Iterable[Document]) -> Document:
    for overlay in overlays:
        stages = document.tables["stages"]
        for name, value in overlay.tables.items():
            if name in _RECIPE_WIDE and not isinstance(value, dict):
                document = document.overlaid((name,), overlay.part((name,)))
            elif name not in stages:
                raise overlay.error((name,), f"there is no such stage. {nearest(name, stages, 'stages')}")
            elif not isinstance(value, dict):
                raise overlay.error((name,), f"is a stage. Name one of its settings: {name}.SETTING")
            else:
                document = document.overlaid(("stages", name), overlay.part((name,)))
    return document


def _read_steps(document: Document) -> tuple[_Top, dict[str, Step]]:
    top = checked(_Top, {k: v for k, v in document.tables.items() if v != UNSET}, document, ())
    if not top.stages:
        raise document.error(("stages",), "is empty. Add a table such as [stages.clean].")
    steps: dict[str, Step] = {}
    for name in top.stages:
        if not _NAME.fullmatch(name):
            raise document.error(("stages", name), "a name has only letters, digits, - and _. Rename it.")
        if name.lower() in map(str.lower, steps):
            raise document.error(("stages", name), "differs from another name only in case. Rename it.")
        steps[name] = _read_step(name, document.overlaid(("stages", name), _inherited(document, name)), top)
    outputs = {name: step.stage().output_names() for name, step in steps.items()}
    skipped = {name for name, step in steps.items() if step.skip}
    steps = {name: _with_needs(step, outputs, skipped) for name, step in steps.items() if not step.skip}
    if not steps:
        raise document.error(("stages",), "are all skipped. Leave one to run.")
    return top, _in_order(steps, document)


def _inherited(document: Document, name: str, heirs: tuple[str, ...] = ()) -> Document:
    """A stage's table, laid over that of the stage that it is `like`."""
    own, stages = document.part(("stages", name)), document.tables["stages"]
    like = own.tables.get("like")
    if like is None:
        return own
    at = ("stages", name, "like")
    if not isinstance(like, str) or like not in stages:
        raise document.error(at, f"there is no stage {like!r}. {nearest(str(like), stages, 'stages')}")
    if like in (*heirs, name):
        raise document.error(at, "leads back to this stage. Name a stage that has its own kind.")
    parent = _inherited(document, like, (*heirs, name))
    settings = {key: value for key, value in parent.tables.items() if key not in ("title", "about", "skip")}
    places = {keys: place for keys, place in parent.places.items() if not keys or keys[0] in settings}
    return Document(settings, places).overlaid((), own)


def _without_unset(table: dict[str, Any]) -> dict[str, Any]:
    kept = {key: value for key, value in table.items() if value != UNSET}
    return {key: _without_unset(value) if isinstance(value, dict) else value for key, value in kept.items()}


def _read_step(name: str, document: Document, top: _Top) -> Step:
    at, values = ("stages", name), _without_unset(document.tables["stages"][name])
    heading = checked(
        _Heading, {k: values.pop(k) for k in _Heading.model_fields if k in values}, document, at
    )
    try:
        form = find_kind(heading.kind)
    except ValueError as error:
        raise document.error((*at, "kind"), str(error)) from None
    languages = {"source": top.source, "target": top.target}
    given = {side: tag for side, tag in languages.items() if tag and side in form.model_fields}
    return Step(
        name, heading.kind, heading.title, heading.about, heading.skip, form, given | values, document
    )


def _with_needs(step: Step, outputs: Mapping[str, Sequence[str]], skipped: set[str]) -> Step:
    found: list[Reference] = []

    def note(written: str, is_model: bool) -> str:
        for reference in references_in(written, is_model, outputs):
            if reference.stage in skipped:
                raise ValueError(f"{reference.stage} is skipped. Skip this stage too, or change this input.")
            found.append(reference)
        return written

    step.stage(note)
    return replace(step, needs=tuple(dict.fromkeys(reference.stage for reference in found)))


def _in_order(steps: dict[str, Step], document: Document) -> dict[str, Step]:
    """As written, except that a stage comes after those that it needs."""
    try:
        TopologicalSorter({name: step.needs for name, step in steps.items()}).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        message = f"depends on itself: {' needs '.join(cycle)}. Change one of these inputs."
        raise document.error(("stages", cycle[0]), message) from None
    ordered: dict[str, Step] = {}

    def add(name: str) -> None:
        if name not in ordered:
            for needed in steps[name].needs:
                add(needed)
            ordered[name] = steps[name]

    for name in steps:
        add(name)
    return ordered
