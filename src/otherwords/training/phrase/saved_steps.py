"""Results of training steps, on disk: a killed run resumes from them, and meanwhile they take no memory."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from otherwords.files.steps import StepFolder
from otherwords.training.phrase.corpus import TokenisedCorpus


class SavedSteps:
    def __init__(self, folder: Path, corpus: TokenisedCorpus):
        words = "\n".join([*corpus.source_words, *corpus.target_words]).encode()
        arrays = (np.ascontiguousarray(array).data for array in (*corpus.source, *corpus.target))
        self._steps = StepFolder(folder, [words, *arrays])

    def result(self, name: str, compute: Callable[[], Sequence[NDArray[Any]]]) -> list[NDArray[Any]]:
        """The arrays of the step `name`, which must include its settings, as memory maps."""
        if (saved := self._steps.resume(name)) is None:
            arrays = compute()
            with self._steps.write(name) as writer:
                for number, array in enumerate(arrays):
                    writer.array(str(number), array)
            saved = self._steps.open(name)
        return [saved.array(str(number)) for number in range(len(saved.manifest["files"]))]
