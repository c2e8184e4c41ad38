"""The work folder: finished outputs by their keys, unfinished ones, and a link to each stage's current one.

.store/KEY/CODE/          the outputs and stage.json; KEY is of the inputs and settings, CODE of the code
.store/KEY/CODE.partial/  a stage that is running, or was interrupted
STAGE -> .store/KEY/CODE
"""

import logging
import os
import secrets
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple

from filelock import FileLock, Timeout
from pydantic import BaseModel, ConfigDict, ValidationError

from otherwords.errors import InputError
from otherwords.files.atomic import write_text
from otherwords.recipes.blocks import Block
from otherwords.recipes.versions import content_digest

RECORD, REPORT = "stage.json", "report.html"
_ROOT = ".store"
_ANY_KEY = "[0-9a-f]" * 32

log = logging.getLogger(__name__)


class Record(BaseModel):
    """What a finished stage was made from, and what it made."""

    model_config = ConfigDict(ser_json_inf_nan="constants")

    version: Literal[1] = 1
    name: str
    kind: str
    code: str
    settings: dict[str, Any]  # as written
    keyed: dict[str, Any]  # the same, with digests for the inputs
    outputs: dict[str, str]  # digests
    finished: str
    wall_seconds: float
    cpu_seconds: float
    counts: dict[str, int]
    blocks: list[Block]


class Entry(NamedTuple):
    folder: Path
    record: Record


def read_entry(folder: Path) -> Entry | None:
    try:
        return Entry(folder, Record.model_validate_json((folder / RECORD).read_bytes()))
    except (OSError, ValidationError):
        return None


def _is_as_made(entry: Entry, name: str) -> bool:
    path, digest = entry.folder / name, entry.record.outputs.get(name)
    return digest is not None and path.exists() and content_digest(path) == digest


def _is_intact(entry: Entry) -> bool:
    return all(_is_as_made(entry, name) for name in entry.record.outputs)


def _has_users_work(entry: Entry) -> bool:
    """Whether an output was edited, or a file was put beside it, as `review` puts its decisions."""
    names = (path.name for path in entry.folder.iterdir())
    return not all(name == RECORD or name.startswith(".") or _is_as_made(entry, name) for name in names)


def is_stored(path: Path, work: Path) -> bool:
    return path.resolve().is_relative_to((work / _ROOT).resolve())


def _newest_first(paths: Iterator[Path]) -> list[Path]:
    return sorted(paths, key=lambda path: path.stat().st_mtime, reverse=True)


class Store:
    def __init__(self, work: Path):
        self.work = work.absolute()
        self._root = self.work / _ROOT

    def check_free(self, names: Collection[str]) -> None:
        """Raise if a run would write over something of the user's."""
        if self.work.exists() and not self.work.is_dir():
            raise InputError("is a file. Pass -o with a folder for the run's work.", self.work)
        taken = [name for name in names if os.path.lexists(self.work / name) and not self._is_link(name)]
        taken += [REPORT] if (self.work / REPORT).exists() and not self._root.exists() else []
        if taken:
            raise InputError(f"already has a {taken[0]}. Move it, or pass -o with another folder.", self.work)

    def _is_link(self, name: str) -> bool:
        return (self.work / name).is_symlink() and (self.work / name).readlink().parts[:1] == (_ROOT,)

    def links(self) -> set[str]:
        """The stages that have one. A hidden link is another run's, about to be renamed."""
        return {path.name for path in self.work.glob("[!.]*") if self._is_link(path.name)}

    def find(self, key: str, code: str, any_code: bool) -> Entry | None:
        folders = [self._root / key / code]
        if any_code:
            folders += [file.parent for file in _newest_first(self._root.glob(f"{key}/*/{RECORD}"))]
        return next(filter(_is_intact, filter(None, map(read_entry, folders))), None)

    def unfinished(self, key: str, code: str, any_code: bool) -> Path:
        """Where the stage works. It exists if the stage was interrupted."""
        own = self._root / key / f"{code}.partial"
        others = _newest_first(self._root.glob(f"{key}/*.partial")) if any_code and not own.exists() else []
        return others[0] if others else own

    def latest(self, name: str) -> Record | None:
        """What the stage of this name last gave."""
        if linked := read_entry(self.work / name):
            return linked.record
        entries = (read_entry(file.parent) for file in _newest_first(self._root.glob(f"*/*/{RECORD}")))
        return next((entry.record for entry in entries if entry and entry.record.name == name), None)

    def commit(self, outputs: Path, key: str, record: Record) -> Entry:
        """Make `outputs`, inside an unfinished folder, a finished entry."""
        with write_text(outputs / RECORD) as stream:
            stream.write(record.model_dump_json(indent=1) + "\n")
        final = self._root / key / record.code
        if final.exists():  # it was altered
            self._discard(final)
        outputs.rename(final)
        shutil.rmtree(outputs.parent)
        return Entry(final, record)

    def _discard(self, folder: Path) -> int:
        """Take a folder out of the store, and return the bytes freed. What a user has worked on is kept."""
        entry = read_entry(folder)
        if entry and _has_users_work(entry):
            aside = folder.rename(self.work / f"{entry.record.name}.edited-{secrets.token_hex(3)}")
            log.warning("%s: its folder had edited or added files, and is now %s.", entry.record.name, aside)
            return 0
        n_bytes = sum(file.lstat().st_size for file in folder.rglob("*"))
        shutil.rmtree(folder)
        return n_bytes

    def is_linked(self, name: str, entry: Entry | None) -> bool:
        return entry is not None and (self.work / name).resolve() == entry.folder.resolve()

    def link(self, name: str, entry: Entry) -> None:
        new = self.work / f".{name}.{secrets.token_hex(4)}"
        new.symlink_to(entry.folder.relative_to(self.work), target_is_directory=True)
        new.replace(self.work / name)

    def withdraw(self, names: Iterable[str]) -> None:
        """Remove these stages' links, and with them the report, which shows their results."""
        if linked := list(filter(self._is_link, names)):
            for name in REPORT, *linked:
                (self.work / name).unlink(missing_ok=True)

    @contextmanager
    def locked(self, key: str, name: str) -> Iterator[None]:
        lock = FileLock(self._root / key / "lock")
        if _is_held(lock):
            log.info("%s: waiting for another run, which is making the same.", name)
        with lock:
            yield

    @contextmanager
    def in_use(self) -> Iterator[Path]:
        """Let other runs know of this one. Gives its token."""
        token = self._root / f"{secrets.token_hex(8)}.run"
        with FileLock(self._root / "lock"):
            (held := FileLock(token)).acquire()
        try:
            yield token
        finally:
            held.release()
            token.unlink(missing_ok=True)

    def prune(self, kept: Collection[Path], token: Path) -> int:
        """Delete every entry but `kept`, and return the bytes freed."""
        with FileLock(self._root / "lock"):
            others = set(self._root.glob("*.run")) - {token}
            if any(_is_held(FileLock(other)) for other in others):
                log.warning("Nothing was pruned, since another run is using %s.", self.work)
                return 0
            for left_by_a_killed_run in others:
                left_by_a_killed_run.unlink(missing_ok=True)
            stale = [path for path in self._root.glob(f"{_ANY_KEY}/*") if path.is_dir() and path not in kept]
            n_bytes = sum(map(self._discard, stale))
            for path in {path.parent for path in stale} - {path.parent for path in kept}:
                shutil.rmtree(path)
            for link in (self.work / name for name in self.links()):
                if not link.exists():
                    link.unlink()
            return n_bytes


def _is_held(lock: FileLock) -> bool:
    try:
        with lock.acquire(blocking=False):
            return False
    except Timeout:
        return True
