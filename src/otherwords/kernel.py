"""The one numba decorator.

It departs from `njit(cache=True)` twice. The cache lives in the user's cache folder, so a read-only
install works. And it is keyed on every module that a kernel's file imports, since numba alone keeps stale
code when a callee in another file changes.
"""

import hashlib
import logging
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast, overload

import numba
import numpy as np
from numba.core import caching

from otherwords.cache import cache_folder

F = TypeVar("F", bound=Callable[..., Any])

# In a kernel, `int()` leaves a narrow integer narrow, and each width compiles the callee again.
as_int = cast(Callable[[Any], int], np.int64)

_PACKAGE = Path(__file__).parent
_IMPORT = re.compile(rb"^from otherwords\.([\w.]+) import", re.MULTILINE)


@cache
def _source_digest(file: Path) -> str:
    source = file.read_bytes()
    digest = hashlib.sha256(source)
    for module in _IMPORT.findall(source):
        imported = _PACKAGE.joinpath(*module.decode().split(".")).with_suffix(".py")
        if imported.exists():
            digest.update(_source_digest(imported).encode())
    return digest.hexdigest()


@cache
def _announce_compilation() -> None:
    logging.getLogger("otherwords").info("Compiling for this machine; later runs will skip this.")


class _Locator(caching.InTreeCacheLocator):
    def __init__(self, function: Callable[..., Any], file: str):
        self._py_file, self._lineno = file, function.__code__.co_firstlineno
        # A folder for each version of the source: numba unpickles an old index before it looks at its stamp.
        version = f"{function.__module__}-{self.get_source_stamp()[:16]}"
        self._cache_path = str(cache_folder() / "kernels" / version)

    def get_source_stamp(self) -> str:
        return _source_digest(Path(self._py_file))


class _CacheImpl(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class _Cache(caching.FunctionCache):
    _impl_class = _CacheImpl

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # numba would first import all that compiling needs, which is a third of a second for nothing.
        compiled = None
        with self._guard_against_spurious_io_errors():
            compiled = self._load_overload(sig, target_context)
        if compiled is None:
            _announce_compilation()
        return compiled

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # a full disk costs a recompilation, not the run
            super().save_overload(sig, data)


@overload
def kernel(function: F, /) -> F: ...
@overload
def kernel(*, inline: bool = False) -> Callable[[F], F]: ...
def kernel(function: F | None = None, /, *, inline: bool = False) -> Any:
    """Compile a function to machine code that releases the GIL.

    A kernel works in arrays that its caller made. That spares it reference counting, which otherwise
    costs two atomic operations for each array at each call. `inline=True` is for the few lines at the heart
    of another kernel's loop.
    """

    def compile_lazily(function: F) -> F:
        dispatcher = numba.njit(
            nogil=True, error_model="numpy", no_cfunc_wrapper=True, forceinline=inline, _nrt=False
        )(function)
        with suppress(RuntimeError):  # no writable cache folder: compile in each run
            dispatcher._cache = _Cache(function)
        return cast(F, dispatcher)

    return compile_lazily if function is None else compile_lazily(function)
