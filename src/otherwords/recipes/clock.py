"""The time that a stage takes, added up over its interruptions."""

import json
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from otherwords.errors import InputError
from otherwords.files.atomic import write_text
from otherwords.recipes.workers import Workers

_SAVED_EVERY_SECONDS = 10


class Spent(NamedTuple):
    wall_seconds: float = 0.0
    cpu_seconds: float = 0.0


def duration(seconds: float) -> str:
    """
    >>> [duration(seconds) for seconds in (0.42, 200, 9000)]
    ['0.4 s', '3.3 min', '2.5 h']
    """
    if seconds < 100:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.1f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


@contextmanager
def clock(file: Path, workers: Workers) -> Iterator[Callable[[], Spent]]:
    """Gives a function that reads the clock. `file` keeps the reading for a run that resumes this one."""

    def now() -> Spent:
        times = os.times()
        return Spent(time.monotonic(), times.user + times.system + workers.cpu_seconds)

    def read() -> Spent:
        return Spent(
            *(round(old + new - zero, 2) for old, new, zero in zip(before, now(), start, strict=True))
        )

    def keep_saving() -> None:
        stopped = False
        while not stopped:
            stopped = stop.wait(_SAVED_EVERY_SECONDS)
            with suppress(OSError, InputError), write_text(file) as stream:  # the stage tells of a full disk
                json.dump(read(), stream)

    before = Spent(*json.loads(file.read_bytes())) if file.exists() else Spent()
    start, stop = now(), threading.Event()
    (saver := threading.Thread(target=keep_saving, daemon=True)).start()
    try:
        yield read
    finally:
        stop.set()
        saver.join()
