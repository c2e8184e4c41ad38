"""Progress bars. The library reports steps; they are drawn only inside `bars()`, on a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_wanted = False
_display: "Progress | None" = None


@contextmanager
def bars() -> Iterator[None]:
    """Draw the steps reported inside this block on standard error, if that is a terminal."""
    global _wanted
    before, _wanted = _wanted, sys.stderr.isatty()
    try:
        yield
    finally:
        _wanted = before


@contextmanager
def hidden() -> Iterator[None]:
    """Draw none of the steps reported inside this block: they are many, and each is over at once."""
    global _wanted
    before, _wanted = _wanted, False
    try:
        yield
    finally:
        _wanted = _wanted or before


def is_shown() -> bool:
    return _wanted


@contextmanager
def step(description: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Report one step of a long job. Call the yielded function, from any thread, with each amount done."""
    if not _wanted:
        yield lambda amount: None
        return
    with _shared_display() as display:
        task = display.add_task(description, total=total)
        try:
            yield lambda amount: display.advance(task, amount)
        finally:
            display.remove_task(task)


@contextmanager
def _shared_display() -> Iterator["Progress"]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    global _display
    if _display is not None:
        yield _display
        return
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
    )
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as _display:
        try:
            yield _display
        finally:
            _display = None
