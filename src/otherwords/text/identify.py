"""Whether text is in the language that it should be in, by py3langid's model.

Short lines fit many languages, so the question is never which is likeliest, only whether another is far
likelier than the expected one.
"""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Any

from otherwords.cache import cache_folder
from otherwords.errors import InputError, ModelError
from otherwords.files.model_folder import open_model, write_model
from otherwords.text.languages import base_language

NOT_A_LANGUAGE = "zxx"

_KIND, _ARRAYS = "identifier", ("nb_ptc", "nb_pc", "tk_nextmove", "tk_output", "tk_row")

MARGIN = 12.0
_WORDS_TRUSTED = 4
# Too alike for a sentence to tell apart, or one language under several codes.
_FAMILIES = [
    {"ar", "ary", "arz"},
    {"bs", "cnr", "hr", "sh", "sr"},
    {"el", "grc"},
    {"fil", "tl"},
    {"gn", "gug"},
    {"hbo", "he", "iw"},
    {"id", "ms"},
    {"ki", "kik"},
    {"nb", "nn", "no"},
    {"uz", "uzs"},
    {"cmn", "wuu", "yue", "zh"},
]


@cache
def identifier() -> Any:
    """Unpacking its model takes half a second, so an unpacked copy is kept in the cache folder."""
    import numpy as np
    import py3langid
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    path = cache_folder() / f"py3langid-{py3langid.__version__}"
    with suppress(ModelError, OSError):
        kept = open_model(path, _KIND, 1)
        ptc, pc, moves, outputs, rows = map(kept.array, _ARRAYS)
        # It reads these one at a time, which is slow with NumPy's integers.
        return LanguageIdentifier(ptc, pc, kept.words("labels"), moves.data, outputs.data, tk_row=rows.data)
    unpacked = LanguageIdentifier.from_model_file(MODEL_FILE)
    shutil.rmtree(path, ignore_errors=True)
    with suppress(InputError, OSError), write_model(path, _KIND, 1) as writer:
        writer.words("labels", unpacked.nb_classes)
        for name in _ARRAYS:
            writer.array(name, np.asarray(getattr(unpacked, name)))
    return unpacked


@cache
def labels_of(language: str) -> frozenset[str]:
    """The identifier's labels that count as `language`; none if it does not know the language."""
    base = base_language(language)
    family = next((family for family in _FAMILIES if base in family), {base})
    return frozenset(family.intersection(identifier().labels))


def margin_needed(n_words: float) -> float:
    """By how many nats another language must lead. A word or two, often a name or a loan, needs more."""
    return MARGIN * max(1, _WORDS_TRUSTED / max(n_words, 1))


def other_language(texts: Iterable[str], expected: str, margin: float | None = None) -> str | None:
    """The language of the texts, taken together, if it clearly is not `expected`, or leads it by `margin`.

    >>> other_language(["Where did you leave the keys?"], "pt"), other_language(["Oi!"], "pt")
    ('en', None)
    """
    own = labels_of(expected)
    if not own:
        return None
    text = " ".join(texts)
    ranking = [entry for entry in identifier().rank(text) if entry[0] != NOT_A_LANGUAGE]
    best, best_score = ranking[0]
    own_score = next(score for label, score in ranking if label in own)
    return best if best_score - own_score > (margin or margin_needed(len(text.split()))) else None
