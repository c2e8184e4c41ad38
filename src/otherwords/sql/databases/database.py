"""What every engine offers."""

import re
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from typing import Any

from otherwords.errors import InputError
from otherwords.sql.parameters import BoundQuery
from otherwords.sql.result import Result, Rows
from otherwords.sql.schema import Schema

MAX_ROWS = 100_000
TIMEOUT_SECONDS = 30.0


@dataclass(frozen=True)
class Limits:
    max_rows: int = MAX_ROWS
    seconds: float = TIMEOUT_SECONDS

    def __post_init__(self) -> None:
        if not (isinstance(self.max_rows, int) and 0 < self.max_rows < 2**31 - 1):
            raise InputError("max_rows must be a whole number from 1 to 2 billion.")
        if not (isinstance(self.seconds, int | float) and 0 < self.seconds <= 86_400):
            raise InputError("timeout must be a number of seconds above 0, and at most a day.")

    def exceeded(self) -> InputError:
        return InputError(f"the query was stopped after {self.seconds:g} s. Narrow it, or raise the timeout.")

    def result(self, description: Sequence[Sequence[Any]], fetched: list[Any]) -> Result:
        """`fetched` has up to one row more than the cap, which shows that the result is cut."""
        truncated = len(fetched) > self.max_rows
        del fetched[self.max_rows :]
        rows, names = Rows(fetched, range(len(description))), tuple(column[0] for column in description)
        return Result(rows, names, None if truncated else len(rows), truncated)


class EngineError(InputError):
    """The engine's own complaint, which may quote the data."""

    def __init__(self, complaint: object):
        self.complaint = str(complaint).strip().partition("\n")[0].rstrip(".")
        super().__init__(f"the database could not run the query: {self.complaint}.")

    def without_values(self) -> InputError:
        """Only the opening words, which come before anything that an engine quotes."""
        opening = re.match(r"(?:(?!near )[A-Za-z]+ ){0,6}(?:[A-Za-z]+(?=:|$))?", self.complaint)
        return InputError(
            f"the database could not run the query: {opening[0].strip() if opening else ''} "
            "(the rest is withheld, since the query reads private columns)."
        )


class Database(ABC):
    dialect: str | None

    @abstractmethod
    def read_schema(self) -> Schema: ...

    @abstractmethod
    def run(self, query: BoundQuery, limits: Limits) -> Result:
        """Raises, and changes nothing, unless the engine itself agrees that `query` only reads."""


def remembered(version: Hashable, read: Callable[[], Schema]) -> Schema:
    """A schema is read again only when `version` changes, which is far quicker to ask a database for."""
    kept = _kept_for(version)
    if not kept:
        kept.append(read())
    return kept[0]


@lru_cache(maxsize=8)
def _kept_for(version: Hashable) -> list[Schema]:
    return []


def refusal(what: str) -> InputError:
    return InputError(f"the query was not run, since {what}. Run it yourself and pass its rows.")


def driver(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise InputError(f"this database needs {module}. Install otherwords[{extra}].") from None


@contextmanager
def time_limit(interrupt: Callable[[], object], limits: Limits, errors: type[Exception]) -> Iterator[None]:
    """Calls `interrupt` when time is up, and turns the engine's `errors` into ours."""
    done, expired = threading.Event(), threading.Event()

    def watch() -> None:
        wait = limits.seconds
        while not done.wait(wait):
            expired.set()
            interrupt()
            wait = 0.05  # an interrupt that falls between two statements is lost

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    with ExitStack() as stack:
        stack.callback(watcher.join)
        stack.callback(done.set)
        try:
            yield
        except errors as error:
            raise (limits.exceeded() if expired.is_set() else EngineError(error)) from None
