"""Text as checked, normalised UTF-8 bytes, for kernels."""

from collections.abc import Iterator

import numpy as np

from otherwords.files.lines import StrPath, decode, read_byte_blocks


def read_utf8_blocks(path: StrPath) -> Iterator[bytes]:
    """Blocks of whole lines: the bytes of the text that `read_lines` gives."""
    first_line = 1
    for block in read_byte_blocks(path):
        yield normalized(block, path, first_line)
        first_line += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))


def normalized(block: bytes, path: StrPath, first_line: int) -> bytes:
    return decode(block, path, first_line).encode()
