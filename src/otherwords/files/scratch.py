"""Hidden files and folders beside an output, in which it is made.

A killed process cannot tidy up, so the next one to write that output does. Each writer holds a lock on its
own, which the system drops when it dies; that tells what is abandoned from what is still being written.
"""

import os
import re
import secrets
import shutil
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

# In a scratch folder: what will take the output's place, and what it displaces.
NEW, OLD = "new", "old"


@contextmanager
def scratch(final: Path, make: Callable[[Path], None]) -> Iterator[Path]:
    """A path beside `final`, created by `make`. Whatever is there at the end is removed."""
    name = final.name  # Long ones may start alike, and one's old folder must not be put back as another.
    prefix = f".{name}." if len(name) <= 50 else f".{name[:50]}{zlib.crc32(os.fsencode(name)):08x}."
    final.parent.mkdir(parents=True, exist_ok=True)
    _remove_abandoned(final, prefix)
    while True:
        path = final.with_name(f"{prefix}{secrets.token_hex(4)}.partial")
        make(path)
        with ExitStack() as stack:
            with suppress(OSError):  # where there are no locks, nothing is taken for abandoned either
                stack.enter_context(_locked(path, wait=True))
            if path.exists():  # or else another writer swept it away before it was locked
                stack.callback(_remove, path, final)
                yield path
                return


def _remove_abandoned(final: Path, prefix: str) -> None:
    is_scratch = re.compile(re.escape(prefix) + r"[0-9a-f]{8}\.partial").fullmatch
    with suppress(OSError):
        for name in filter(is_scratch, os.listdir(final.parent)):  # noqa: PTH208 (no Path for each name)
            with suppress(OSError), _locked(final.parent / name, wait=False):
                _remove(final.parent / name, final)


def _remove(path: Path, final: Path) -> None:
    if not path.is_dir():
        path.unlink(missing_ok=True)
        return
    if (path / NEW).exists() and (path / OLD).exists() and not final.exists():  # stopped between the renames
        (path / OLD).rename(final)
    shutil.rmtree(path, ignore_errors=True)


@contextmanager
def _locked(path: Path, wait: bool) -> Iterator[None]:
    if sys.platform == "win32":
        raise OSError("no locks")
    import fcntl

    descriptor = os.open(path, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield
    finally:
        os.close(descriptor)
