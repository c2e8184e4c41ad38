"""A model folder: `model.json`, which lists the other files, and arrays that load by memory map.

Each file's size and hash are checked on opening, because kernels index these arrays without bounds checks.
"""

import hashlib
import json
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import xxhash

from otherwords.errors import InputError, ModelError
from otherwords.files.atomic import write_folder
from otherwords.files.lines import StrPath

if TYPE_CHECKING:
    from numpy.typing import NDArray

MANIFEST = "model.json"
_REMEDY = "Copy or train the model again."


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    manifest: dict[str, Any]

    def array(self, name: str) -> "NDArray[Any]":
        """A read-only memory map."""
        import numpy as np

        return np.asarray(np.load(self.file(f"{name}.npy"), mmap_mode="r"))

    def words(self, name: str) -> list[str]:
        return self.file(f"{name}.txt").read_bytes().decode().split("\n")[:-1]

    def file(self, name: str) -> Path:
        if name not in self.manifest["files"]:
            raise ModelError(f"has no {name}. {_REMEDY}", self.path)
        return self.path / name

    def require(self, **tests: Callable[[Any], object]) -> None:
        """`model.json` has no hash, so each kind of model tests the fields that it relies on."""
        for name, holds in tests.items():
            with suppress(AttributeError, KeyError, TypeError, ValueError):
                if holds(self.manifest[name]):
                    continue
            raise ModelError(f'has a missing or wrong "{name}". {_REMEDY}', self.path / MANIFEST)


@dataclass(frozen=True)
class ModelWriter:
    """A folder being filled. What is in `manifest` at the end goes into `model.json`."""

    path: Path
    manifest: dict[str, Any]

    def array(self, name: str, array: "NDArray[Any]") -> None:
        import numpy as np

        with self.file(f"{name}.npy").open("wb") as stream:
            # Given a real file, NumPy writes past Python, and its error for a full disk has no cause.
            np.save(SimpleNamespace(write=stream.write), array, allow_pickle=False)

    def words(self, name: str, words: Iterable[str]) -> None:
        self.file(f"{name}.txt").write_bytes("".join(f"{word}\n" for word in words).encode())

    def file(self, name: str) -> Path:
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        return self.path / name


def check_replaceable(path: StrPath) -> None:
    """Raise unless `path` is free, an empty folder, or a model. Call it before long work."""
    if str(path) == "-":
        raise InputError("a model is a folder, and cannot go to standard output. Give -o a folder's name.")
    folder = Path(path)
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    if not (folder / MANIFEST).is_file():
        raise ModelError("exists and is not a model folder. Choose a new name for the model.", path)
    try:
        read_manifest(path)
    except ModelError:
        raise ModelError(
            f"has a {MANIFEST} that is damaged or not ours. Delete the folder, or choose a new name.", path
        ) from None


@contextmanager
def write_model(path: StrPath, kind: str, version: int, /, **manifest: Any) -> Iterator[ModelWriter]:
    """Write a model that appears whole or not at all. Files that a user added to an older one are kept."""
    check_replaceable(path)
    with write_folder(path) as partial:
        writer = ModelWriter(partial, {"kind": kind, "version": version, **manifest})
        yield writer
        files = {name: _fingerprint(partial / name) for name in _file_names(partial)}
        text = json.dumps({**writer.manifest, "files": files}, indent=2, ensure_ascii=False)
        (partial / MANIFEST).write_text(text + "\n", "utf-8")
        if (Path(path) / MANIFEST).is_file():
            for name in set(_file_names(Path(path))) - {MANIFEST, *files, *read_manifest(path)["files"]}:
                shutil.copy2(Path(path) / name, writer.file(name), follow_symlinks=False)


def read_manifest(path: StrPath) -> dict[str, Any]:
    file = Path(path) / MANIFEST
    if not file.is_file():
        problem = f"has no {MANIFEST}" if Path(path).is_dir() else "is not a folder"
        raise ModelError(f"{problem}. Pass the folder that `otherwords train` wrote.", path)
    try:
        manifest = json.loads(file.read_text("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise ModelError(f"is damaged ({error}). {_REMEDY}", file) from None
    required = {"kind": str, "version": int, "files": dict}
    if not isinstance(manifest, dict) or not all(isinstance(manifest.get(k), t) for k, t in required.items()):
        raise ModelError(f"does not describe an otherwords model. {_REMEDY}", file)
    return manifest


def stored_kind(path: StrPath) -> str | None:
    """The kind of model in the folder `path`; None if it is no model folder."""
    return read_manifest(path)["kind"] if (Path(path) / MANIFEST).is_file() else None


def open_model(path: StrPath, kind: str, newest_version: int) -> ModelFolder:
    manifest = read_manifest(path)
    if manifest["kind"] != kind:
        raise ModelError(f"is a model of kind {manifest['kind']!r}. Pass one of kind {kind!r}.", path)
    if manifest["version"] > newest_version:
        raise ModelError(
            f"has format version {manifest['version']}; this release reads up to {newest_version}. "
            "Upgrade otherwords.",
            path,
        )
    for name, fingerprint in manifest["files"].items():
        file = Path(path) / name
        if not file.is_file() or _fingerprint(file) != fingerprint:
            raise ModelError(f"is missing or damaged. {_REMEDY}", file)
    return ModelFolder(Path(path), manifest)


def _file_names(folder: Path) -> list[str]:
    return sorted(file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file())


def _fingerprint(file: Path) -> Mapping[str, int | str]:
    with file.open("rb") as stream:
        digest = hashlib.file_digest(stream, xxhash.xxh3_64)
    return {"bytes": file.stat().st_size, "xxh3": digest.hexdigest()}
