"""What a cached output depends on: the content of files, and the code of its kind of stage."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import xxhash

PACKAGE = Path(__file__).parents[1]
BUILTIN = PACKAGE / "neural" / "builtin"

# These decide where and when work is done and how it is shown, but never what it gives.
_MACHINERY = {
    f"otherwords.{name}"
    for name in ("errors", "progress", "recipes.blocks", "recipes.job", "recipes.stage", "recipes.workers")
}
_FALLS_BACK_ON_BUILTIN = "otherwords.answers.systems"


def digest_of(text: str) -> str:
    return xxhash.xxh3_128_hexdigest(text.encode())


def content_digest(path: Path) -> str:
    """Of a file's bytes, or of the names and bytes of a folder's files. Hidden files do not count."""
    if path.is_dir():
        files = [file for file in sorted(path.iterdir()) if not file.name.startswith(".") and file.exists()]
        return digest_of(repr([(file.name, content_digest(file)) for file in files]))
    status = path.stat()
    return _file_digest(path, (status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino))


@cache
def _file_digest(path: Path, status: tuple[int, ...]) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, xxhash.xxh3_128).hexdigest()


@cache
def code_version(module: str) -> str:
    """Of `module`, the otherwords modules that it imports, however indirectly, and the data beside them."""
    modules = imported_by(module)
    files = {_file_of(name) for name in modules}
    files |= {data for folder in {file.parent for file in files} for data in _shipped_in(folder)}
    if _FALLS_BACK_ON_BUILTIN not in modules:
        files.discard(BUILTIN)  # where a recipe names it, it is an input
    named = sorted((file.relative_to(PACKAGE).as_posix(), content_digest(file)) for file in files)
    return digest_of(repr(named))[:12]


def has_changed(module: str) -> bool:
    """Whether the files are no longer those of `code_version`. Modules load late, so either may have run."""
    try:
        return code_version.__wrapped__(module) != code_version(module)
    except FileNotFoundError:
        return True


def imported_by(module: str) -> set[str]:
    found, waiting = set(), {module}
    while waiting:
        found |= waiting
        waiting = {other for name in waiting for other in _imports(name)} - found - _MACHINERY
    return found


def _file_of(module: str) -> Path:
    path = PACKAGE.joinpath(*module.split(".")[1:])
    return path / "__init__.py" if (path / "__init__.py").is_file() else path.with_suffix(".py")


@cache
def _imports(module: str) -> frozenset[str]:
    """Imports inside functions count too."""
    names: set[str] = set()
    for node in ast.walk(ast.parse(_file_of(module).read_bytes())):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module:
            inner = [f"{node.module}.{alias.name}" for alias in node.names]
            names |= {name if _is_ours(name) else node.module for name in inner}
    return frozenset(filter(_is_ours, names))


def _is_ours(module: str) -> bool:
    if module.partition(".")[0] != "otherwords":
        return False
    file = _file_of(module)
    return file.is_file() and file.name in _names_in(file.parent)  # some file systems ignore case


@cache
def _names_in(folder: Path) -> set[str]:
    return {path.name for path in folder.iterdir()}


def _shipped_in(folder: Path) -> Iterator[Path]:
    if folder == PACKAGE / "recipes":
        return  # only the report's template
    for path in folder.iterdir():
        is_code = path.suffix == ".py" or path.name == "__pycache__" or (path / "__init__.py").exists()
        if not is_code and not path.name.startswith("."):
            yield path
