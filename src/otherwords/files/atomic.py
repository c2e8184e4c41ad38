"""Writing under a temporary name and renaming on success, so that nothing half-written looks finished."""

import gzip
import io
import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO, cast

from otherwords.errors import InputError
from otherwords.files.lines import StrPath


def refuse_overwriting(output: StrPath | None, inputs: Iterable[StrPath | None]) -> None:
    """Raise if `output` is one of `inputs`, or a folder that holds one."""
    if output is None or str(output) == "-" or not (Path(output).is_file() or Path(output).is_dir()):
        return
    for path in inputs:
        if path is None or str(path) == "-" or not Path(path).exists():
            continue
        if Path(path).samefile(output) or Path(path).resolve().is_relative_to(Path(output).resolve()):
            raise InputError(f"writing here would overwrite the input {path}. Choose another output.", output)


def _beside(path: Path, ending: str) -> Path:
    return path.with_name(f".{path.name[:100]}.{secrets.token_hex(4)}.{ending}")


def _cannot_write(path: StrPath, error: OSError) -> InputError:
    return InputError(f"cannot be written: {error.strerror}. Choose another output.", path)


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    if path.exists() and not path.is_file():  # a device or a pipe must not be renamed over
        with path.open("wb") as stream:
            yield stream
        return
    final = path.resolve()
    partial = _beside(final, "partial")
    try:
        final.parent.mkdir(parents=True, exist_ok=True)
        stream = partial.open("xb")
    except OSError as error:
        raise _cannot_write(path, error) from None
    try:
        with stream:
            if final.exists():
                shutil.copymode(final, partial)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(final)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def write_bytes(path: StrPath) -> Iterator[BinaryIO]:
    """A file that appears only if the block succeeds. `-` is standard output, and `.gz` is packed."""
    if str(path) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with _replacing(Path(path)) as stream:
        if str(path).lower().endswith(".gz"):
            with gzip.GzipFile("", "wb", compresslevel=4, fileobj=stream, mtime=0) as packed:
                yield cast(BinaryIO, packed)
        else:
            yield stream


@contextmanager
def write_text(path: StrPath) -> Iterator[TextIO]:
    """`write_bytes`, for UTF-8 text whose line ends are written as given."""
    with write_bytes(path) as stream:
        text = io.TextIOWrapper(stream, "utf-8", newline="")
        try:
            yield text
        finally:
            text.detach()


@contextmanager
def write_folder(path: StrPath) -> Iterator[Path]:
    """An empty folder that takes the place of `path` if the block succeeds."""
    final = Path(path).resolve()
    partial, old = _beside(final, "partial"), _beside(final, "old")
    try:
        partial.mkdir(parents=True)
    except OSError as error:
        raise _cannot_write(path, error) from None
    try:
        yield partial
        if final.exists():
            final.rename(old)
        partial.rename(final)
        shutil.rmtree(old, ignore_errors=True)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
