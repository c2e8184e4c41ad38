"""A process that holds loaded models, and answers batches of jobs.

Handlers are mostly Python. As threads they would hold the interpreter's lock against the event loop, and one
long job would slow every other request. A process can also be stopped when a job runs too long.
"""

import logging
import multiprocessing
import os
import pickle
import signal
import traceback
from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import PurePath
from pkgutil import resolve_name
from typing import Any

from otherwords.errors import InputError, OtherwordsError
from otherwords.server.service.settings import Settings

log = logging.getLogger(__name__)


class Fault(Exception):
    """A failure that is not the caller's doing. Its message holds nothing from the request."""


class Handlers:
    """Each job names a method. Those in `batched` take and return a list; the others, one item."""

    batched: Collection[str] = ()
    niceness = 0

    def facts(self) -> Any:
        """What the server is told once everything is loaded."""

    def warm_up(self) -> None:
        """Pay for what the first request would otherwise wait for."""


@dataclass(frozen=True)
class Job:
    method: str
    argument: bytes

    @classmethod
    def of(cls, method: str, argument: Any) -> "Job":
        """Serialised at once, so that an argument that cannot be sent fails alone."""
        try:
            return cls(method, pickle.dumps(argument))
        except RecursionError:
            raise InputError("the request is nested too deeply. Write the inner values as text.") from None


class Worker:
    """`handlers` is `module:Class`, which only the process imports. One that has died is replaced."""

    def __init__(self, handlers: str, settings: Settings, seconds: float):
        self._arguments, self._seconds, self._is_closed = (handlers, settings), seconds, False
        self._start()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_work, args=(far_end, *self._arguments), daemon=True)
        with far_end:
            self._process.start()

    def wait_until_ready(self) -> Any:
        """The handlers' facts. Raises what they raised in loading."""
        try:
            facts = self._pipe.recv()
        except EOFError:
            raise OtherwordsError("a worker stopped while it was loading. Check the free memory.") from None
        if isinstance(facts, Exception):
            raise facts
        return facts

    def run(self, jobs: list[Job]) -> list[Any]:
        """For each job, its result or the exception to raise."""
        try:
            if not self._process.is_alive() and not self._is_closed:
                self._start()
                self.wait_until_ready()
            self._pipe.send(jobs)
            if self._pipe.poll(self._seconds):
                return self._pipe.recv()
            reason = f"the work was stopped after {self._seconds:g} s. Send less at a time."
        except (EOFError, OSError, OtherwordsError):
            reason = "the worker stopped. Try again; if this repeats, restart the server."
        self._stop()
        if not self._is_closed:
            log.warning("%s", reason)
        return [Fault(reason) for _ in jobs]

    def _stop(self) -> None:
        self._process.kill()
        self._process.join()

    def close(self) -> None:
        self._is_closed = True
        self._stop()


def _work(pipe: Connection, name: str, settings: Settings) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle
    with suppress(EOFError, ConnectionError):  # the server has gone
        try:
            kind = resolve_name(name)
            if hasattr(os, "nice"):
                os.nice(kind.niceness)
            handlers: Handlers = kind(settings)
        except (OtherwordsError, OSError) as error:
            pipe.send(error)
            return
        pipe.send(handlers.facts())
        with suppress(OtherwordsError):
            handlers.warm_up()
        while True:
            pipe.send(_outcomes(handlers, pipe.recv()))


def _outcomes(handlers: Handlers, jobs: list[Job]) -> list[Any]:
    arguments: dict[str, list[Any]] = defaultdict(list)
    for job in jobs:
        arguments[job.method].append(pickle.loads(job.argument))
    outcomes = {method: iter(_call(handlers, method, given)) for method, given in arguments.items()}
    return [next(outcomes[job.method]) for job in jobs]


def _call(handlers: Handlers, name: str, arguments: list[Any]) -> list[Any]:
    method = getattr(handlers, name)
    if name not in handlers.batched:
        return [_attempt(method, argument) for argument in arguments]
    outcome = _attempt(method, arguments)
    if not isinstance(outcome, Exception):
        return outcome
    if len(arguments) == 1:
        return [outcome]
    # One bad request must not fail those that were batched with it.
    return [_call(handlers, name, [argument])[0] for argument in arguments]


def _attempt(method: Callable[[Any], Any], argument: Any) -> Any:
    try:
        return method(argument)
    except InputError as error:
        return InputError(error.message, error.path and PurePath(error.path).name)
    except OtherwordsError as error:
        return InputError(str(error))
    except Exception as error:
        # The exception's own message may quote a private value.
        log.error("%s%s", "".join(traceback.format_tb(error.__traceback__)), type(error).__name__)
        return Fault("otherwords failed on this request. The server's log says where; please report it.")
