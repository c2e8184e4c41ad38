"""Whether a corpus is in the languages that it is said to be in, and the right way round."""

import logging
from collections.abc import Sequence

from otherwords.files.corpus import Corpus, Pair
from otherwords.text.identify import labels_of, other_language

logger = logging.getLogger(__name__)

_PAIRS_IDENTIFIED = 200


def is_reversed(pairs: Sequence[Pair], corpus: Corpus) -> bool:
    """Whether the sides are plainly each other's. Any other doubt gets a warning."""
    if not (pairs and corpus.source and corpus.target):
        return False
    sides = list(zip(*pairs[:: 1 + len(pairs) // _PAIRS_IDENTIFIED], strict=True))
    languages = corpus.source, corpus.target
    found = list(map(other_language, sides, languages))
    every_known_side_wrong = all(
        other or not labels_of(own) for other, own in zip(found, languages, strict=True)
    )
    if any(found) and every_known_side_wrong and not any(map(other_language, sides[::-1], languages)):
        logger.warning("%s goes from %s to %s, so its sides are swapped.", corpus.name, *languages[::-1])
        return True
    for side, option, other, own in zip(Pair._fields, ("--from", "--to"), found, languages, strict=True):
        if other:
            logger.warning(
                "The %s side of %s looks like %s, not %s. Check %s and the order of the sides.",
                *(side, corpus.name, other, own, option),
            )
    return False


def swapped(pairs: Sequence[Pair]) -> list[Pair]:
    return [Pair(target, source) for source, target in pairs]
