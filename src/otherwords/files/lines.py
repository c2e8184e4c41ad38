"""Reading text files: UTF-8, gzipped or not, with `-` for standard input.

Only LF ends a line. A lone CR, U+2028, U+0085 or a form feed stays inside it, so that two aligned files
stay aligned. Text comes back in NFC, without a byte-order mark or the CR of a CRLF.
"""

import gzip
import io
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from os import PathLike
from pathlib import Path
from typing import cast
from unicodedata import normalize

from otherwords.errors import InputError

StrPath = str | PathLike[str]

MAX_LINE_BYTES = 64 << 20
_BLOCK_BYTES = 1 << 20


@contextmanager
def open_bytes(path: StrPath) -> Iterator[io.BufferedIOBase]:
    """The bytes of a file, unpacked if its name ends in `.gz`."""
    with ExitStack() as stack:
        try:
            stream = sys.stdin.buffer if str(path) == "-" else stack.enter_context(Path(path).open("rb"))
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror}. Check the path.", path) from None
        try:
            packed = str(path).lower().endswith(".gz")
            yield gzip.GzipFile(fileobj=stream) if packed else cast(io.BufferedIOBase, stream)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"is not a whole gzip file ({error}). Copy or pack it again.", path) from None


def read_byte_blocks(path: StrPath, size: int = _BLOCK_BYTES) -> Iterator[bytes]:
    """Blocks of whole lines, each ending in LF. From a pipe, lines are passed on as they arrive."""
    with open_bytes(path) as stream:
        read = stream.read1 if str(path) == "-" else stream.read
        rest = bytearray()
        while data := read(size):
            end = data.rfind(b"\n") + 1
            if end:
                yield bytes(rest) + data[:end]
                rest.clear()
            rest += data[end:]
            if len(rest) > MAX_LINE_BYTES:
                raise InputError(f"has a line of over {MAX_LINE_BYTES >> 20} MiB. Break it into lines.", path)
        if rest:
            yield bytes(rest) + b"\n"


def decode(block: bytes, path: StrPath, first_line: int = 1) -> str:
    """The text of a block that starts at line `first_line` of `path`."""
    try:
        text = block.decode("utf-8-sig" if first_line == 1 else "utf-8")
    except UnicodeDecodeError as error:
        line = first_line + error.object.count(b"\n", 0, error.start)
        raise InputError("is not UTF-8 text. Save the file as UTF-8.", path, line) from None
    if "\0" in text:
        line = first_line + text.count("\n", 0, text.index("\0"))
        raise InputError("has a NUL character, so it is not UTF-8 text. Save the file as UTF-8.", path, line)
    return normalize("NFC", text.replace("\r\n", "\n"))


def decode_blocks(blocks: Iterable[bytes], path: StrPath) -> Iterator[list[str]]:
    """The lines of each block of a file, without their ends."""
    first_line = 1
    for block in blocks:
        lines = decode(block, path, first_line).split("\n")[:-1]
        first_line += len(lines)
        yield lines


def read_line_blocks(path: StrPath) -> Iterator[list[str]]:
    """The lines of a file, without their ends, many at a time."""
    return decode_blocks(read_byte_blocks(path), path)


def read_lines(path: StrPath) -> Iterator[str]:
    """The lines of a file, without their ends."""
    for lines in read_line_blocks(path):
        yield from lines


def read_text(path: StrPath) -> str:
    with open_bytes(path) as stream:
        return decode(stream.read(), path)
