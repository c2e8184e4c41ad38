"""Writing under a temporary name and renaming on success, so that nothing half-written looks finished."""

import errno
import gzip
import io
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO, cast

from otherwords.errors import InputError
from otherwords.files.lines import StrPath
from otherwords.files.scratch import NEW, OLD, scratch

NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG


def refuse_overwriting(output: StrPath | None, inputs: Iterable[StrPath | None]) -> None:
    """Raise if `output` is one of `inputs`, or a folder that holds one."""
    if output is None or str(output) == "-" or not (Path(output).is_file() or Path(output).is_dir()):
        return
    for path in inputs:
        if path is None or str(path) == "-" or not Path(path).exists():
            continue
        if Path(path).samefile(output) or Path(path).resolve().is_relative_to(Path(output).resolve()):
            raise InputError(f"writing here would overwrite the input {path}. Choose another output.", output)


@contextmanager
def _making(path: StrPath, make: Callable[[Path], None]) -> Iterator[tuple[Path, Path]]:
    """A scratch path, and the real one that it stands for. Errors name `path`."""
    final = Path(path).resolve()
    with ExitStack() as stack:
        try:
            partial = stack.enter_context(scratch(final, make))
        except OSError as error:
            raise InputError(f"cannot be written: {error.strerror}. Choose another output.", path) from None
        try:
            yield partial, final
        except OSError as error:
            if error.errno in NO_ROOM:
                raise OSError(
                    error.errno, f"{error.strerror}. Make room, and run it again.", str(path)
                ) from None
            raise


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    if path.exists() and not path.is_file():  # a device or a pipe must not be renamed over
        with path.open("wb") as stream:
            yield stream
        return
    with _making(path, Path.touch) as (partial, final):
        with partial.open("wb") as stream:
            if final.exists():
                shutil.copymode(final, partial)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(final)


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
    with _making(path, Path.mkdir) as (partial, final):
        (partial / NEW).mkdir()
        yield partial / NEW
        if final.exists():
            final.rename(partial / OLD)
        (partial / NEW).rename(final)
