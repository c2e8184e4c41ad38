"""Running shards on a Dask cluster, whose workers see the same files at the same paths."""

import logging
import secrets
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any, Generic, TypeVar

from otherwords.errors import OtherwordsError
from otherwords.recipes.versions import code_version
from otherwords.recipes.workers import Workers, close_reopened, timed

T = TypeVar("T")
R = TypeVar("R")

log = logging.getLogger(__name__)

_local = threading.local()


@dataclass(frozen=True)
class _Work(Generic[T, R]):
    """A stage's function for its shards, as a worker gets it."""

    function: Callable[[T], R]
    module: str
    code: str
    token: str

    def __call__(self, shard: T) -> tuple[R, float]:
        if code_version(self.module) != self.code:
            raise OtherwordsError(
                "a worker has other code for this stage. Install the same otherwords on every machine, "
                "and restart the workers."
            )
        if getattr(_local, "token", None) != self.token:  # a path may hold another model by now
            close_reopened()
            _local.token = self.token
        return timed(self.function, shard)


class _Sealed(Generic[T]):
    """Dask would search a bare list or tuple for tasks."""

    def __init__(self, value: T):
        self.value = value


def _keep(work: _Sealed[T]) -> _Sealed[T]:
    return work


def _apply(work: _Sealed[Callable[[T], R]], shard: _Sealed[T]) -> R:
    return work.value(shard.value)


class _Sharing(Executor):
    """For one function, which goes to each worker once, since it may hold language models."""

    def __init__(self, client: Any):
        self._client, self._executor = client, client.get_executor(pure=False)
        self._shared: Any = None

    def submit(self, fn: Callable[..., R], /, *args: Any, **kwargs: Any) -> Future[R]:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            if self._shared is None:  # a task, not scattered data, which would die with its worker
                self._shared = self._client.submit(_keep, _Sealed(fn), pure=False)
            return self._executor.submit(_apply, self._shared, _Sealed(args[0]))


class Cluster(Workers):
    """Dask gives a lost worker's shards to another. `threads` is for the work that stays on this machine."""

    is_cluster = True

    def __init__(self, address: str, threads: int | None = None):
        super().__init__(threads)
        if find_spec("distributed") is None:
            raise OtherwordsError("--scheduler needs Dask. Install it: pip install 'otherwords[cluster]'")
        from distributed import Client
        from distributed.comm.addressing import get_address_host_port

        self._address, self._module = address, __name__
        try:
            get_address_host_port(address)  # a client with a malformed address stalls the exit
            log.info("Connecting to the scheduler at %s.", address)  # it is given time to start
            self._client: Any = Client(address, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError, TypeError):
            raise OtherwordsError(
                f"no Dask scheduler answers at {address}. "
                "Start one with `dask scheduler`, and pass the address that it prints, as tcp://HOST:PORT."
            ) from None

    @contextmanager
    def serving(self, module: str) -> Iterator[None]:
        self._module = module
        with super().serving(module):
            yield

    def map(self, function: Callable[[T], R], shards: Iterable[T]) -> Iterator[R]:
        from distributed import KilledWorker

        work = _Work(function, self._module, code_version(self._module), secrets.token_hex(8))
        try:
            yield from self._through(_Sharing(self._client), work, shards, self._n_workers)
        except KilledWorker:
            raise OtherwordsError(
                "several workers died on one shard. Give them more memory, check that otherwords is "
                "installed there, and run the recipe again to resume."
            ) from None
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, CancelledError):
                raise
            raise OtherwordsError(
                f"the scheduler at {self._address} was lost. Start it, and run the recipe again to resume."
            ) from None

    def _n_workers(self) -> int:
        """Asked for each shard, since a batch system starts workers one by one."""
        if n_threads := sum(self._client.nthreads().values()):
            return n_threads
        log.warning("The scheduler has no workers. Waiting for one.")
        self._client.wait_for_workers(1)
        return 1

    def close(self) -> None:
        self._client.close()
