"""The finished steps of a training run, on disk, so that a killed run resumes after them."""

import logging
import shutil
from collections.abc import Iterable
from contextlib import AbstractContextManager
from importlib.metadata import version
from pathlib import Path

import xxhash

from otherwords.errors import ModelError
from otherwords.files.model_folder import ModelFolder, ModelWriter, open_model, write_model

_KIND, _VERSION = "training step", 1

log = logging.getLogger(__name__)


class StepFolder:
    """`identity` has all that decides the result, so that a changed run starts afresh."""

    def __init__(self, folder: Path, identity: Iterable[bytes | memoryview]):
        digest = xxhash.xxh3_128(version("otherwords").encode())
        for part in identity:
            digest.update(xxhash.xxh3_128_digest(part))
        self._folder = folder / digest.hexdigest()

    def open(self, name: str) -> ModelFolder:
        return open_model(self._folder / name, _KIND, _VERSION)

    def resume(self, name: str) -> ModelFolder | None:
        """What an earlier run saved of this step. Anything damaged is removed."""
        try:
            saved = self.open(name)
        except ModelError:
            shutil.rmtree(self._folder / name, ignore_errors=True)
            return None
        log.info("Resuming with the %s of an unfinished run.", name)
        return saved

    def write(self, name: str) -> AbstractContextManager[ModelWriter]:
        return write_model(self._folder / name, _KIND, _VERSION)
