"""Text as checked, normalised UTF-8 bytes, for code that makes no Python string of a line."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from unicodedata import is_normalized

from otherwords.files.lines import StrPath, decode, read_byte_blocks

_ASCII = bytes(range(128))


def read_utf8_blocks(path: StrPath, size: int = 1 << 20) -> Iterator[tuple[bytes, int]]:
    """What `read_lines` gives, as blocks of whole lines, each with its number of lines."""
    first_line = 1
    for block in read_byte_blocks(path, size):
        n_lines = block.count(b"\n")
        yield normalized(block, path, first_line), n_lines
        first_line += n_lines


def normalized(block: bytes, path: StrPath, first_line: int) -> bytes:
    """The bytes of `decode(block)`. Most blocks need no change, and that is quick to see."""
    with suppress(UnicodeDecodeError):
        block.decode()
        # An ASCII letter composes only with the marks whose first byte is CC.
        plain = not block.startswith(BOM_UTF8) and not any(byte in block for byte in b"\0\r\xcc")
        if plain and is_normalized("NFC", block.translate(None, _ASCII).decode()):
            return block
    return decode(block, path, first_line).encode()
