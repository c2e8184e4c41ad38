"""Results of training steps, on disk: a killed run resumes from them, and meanwhile they take no memory."""

import logging
import shutil
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import xxhash
from numpy.typing import NDArray

from otherwords.errors import ModelError
from otherwords.files.model_folder import open_model, write_model
from otherwords.training.phrase.corpus import TokenisedCorpus

logger = logging.getLogger(__name__)

_KIND, _VERSION = "training step", 1


class SavedSteps:
    def __init__(self, folder: Path, corpus: TokenisedCorpus):
        digest = xxhash.xxh3_128(
            "\n".join([version("otherwords"), *corpus.source_words, *corpus.target_words]).encode()
        )
        for array in (*corpus.source, *corpus.target):
            digest.update(np.ascontiguousarray(array).data)
        self._folder = folder / digest.hexdigest()

    def result(self, name: str, compute: Callable[[], Sequence[NDArray[Any]]]) -> list[NDArray[Any]]:
        """The arrays of the step `name`, which must include its settings, as memory maps."""
        path = self._folder / name
        try:
            saved = open_model(path, _KIND, _VERSION)
            logger.info("Resuming with the %s of an unfinished run.", name)
        except ModelError:
            shutil.rmtree(path, ignore_errors=True)
            arrays = compute()
            with write_model(path, _KIND, _VERSION) as writer:
                for number, array in enumerate(arrays):
                    writer.array(str(number), array)
            saved = open_model(path, _KIND, _VERSION)
        return [saved.array(str(number)) for number in range(len(saved.manifest["files"]))]
