"""Word alignment is the slow step on a large corpus, so a run that is killed keeps it for the next."""

import logging
from pathlib import Path

import numpy as np
import xxhash

from otherwords.align.aligner import align
from otherwords.align.links import Links
from otherwords.errors import ModelError
from otherwords.files.model_folder import open_model, write_model
from otherwords.training.phrase.corpus import TokenisedCorpus

logger = logging.getLogger(__name__)

_KIND, _VERSION = "links", 1


def align_or_resume(corpus: TokenisedCorpus, folder: Path, threads: int | None) -> Links:
    source, target, source_words, target_words = corpus[:4]
    digest = xxhash.xxh3_128("\n".join([*source_words, *target_words]).encode())
    for array in (*source, *target):
        digest.update(np.ascontiguousarray(array).data)
    saved = folder / digest.hexdigest()
    try:
        stored = open_model(saved, _KIND, _VERSION)
    except ModelError:
        links = align(source, target, source_words, target_words, threads=threads)
        with write_model(saved, _KIND, _VERSION) as writer:
            for name, array in links._asdict().items():
                writer.array(name, array)
        return links
    logger.info("Resuming with the word alignment of an unfinished run.")
    return Links(*map(stored.array, Links._fields))
