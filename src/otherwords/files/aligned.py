"""Two files whose lines correspond."""

from collections.abc import Iterator

from otherwords.errors import InputError
from otherwords.files.utf8 import read_utf8_blocks
from otherwords.plurals import counted

_SOURCE_BYTES, _TARGET_BYTES = 1 << 19, 1 << 16


def aligned_blocks(source_path: str, target_path: str) -> Iterator[tuple[bytes, bytes]]:
    """As many lines of the one as of the other, with tabs made spaces."""
    sources, targets = (
        read_utf8_blocks(source_path, _SOURCE_BYTES),
        read_utf8_blocks(target_path, _TARGET_BYTES),
    )
    n_sources = n_targets = 0
    ahead = b""
    for source, n_lines in sources:
        n_sources += n_lines
        parts = [ahead]
        while n_targets < n_sources and (more := next(targets, None)):
            parts.append(more[0])
            n_targets += more[1]
        if n_targets < n_sources:
            break
        last, *surplus = parts.pop().rsplit(b"\n", n_targets - n_sources + 1)
        ahead = b"\n".join(surplus)
        yield source.replace(b"\t", b" "), b"".join([*parts, last, b"\n"]).replace(b"\t", b" ")
    n_sources += sum(n_lines for _, n_lines in sources)
    n_targets += sum(n_lines for _, n_lines in targets)
    if n_sources != n_targets:
        raise InputError(
            f"has {counted(n_sources, 'line')}, but {target_path} has {n_targets:,}. "
            "Aligned files must match.",
            source_path,
        )
