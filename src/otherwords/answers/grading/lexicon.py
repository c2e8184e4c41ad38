"""Which spellings are real words or forms, and so are never taken for slips.

A language with a pack has the pack's paradigms and simplemma's list of forms. simplemma has more languages,
but a list without paradigms misses too many forms to forgive by, so those need the author's own list.
"""

import mmap
import tomllib
from array import array
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from otherwords.answers.keys import answer_key
from otherwords.cache import cache_folder
from otherwords.errors import InputError
from otherwords.files.atomic import write_bytes
from otherwords.files.lines import StrPath, read_lines
from otherwords.text.languages import base_language

if TYPE_CHECKING:
    from otherwords.answers.variation.forms import Morphology

_SHORT_WORD = 2


class Lexicon:
    """The words of a language, loaded at the first slip. `words` is a file of more, one a line."""

    def __init__(self, language: str, words: StrPath | None = None):
        self._language = base_language(language)
        facts = Path(__file__).with_name(f"{self._language}.toml")
        self._built_in = facts.is_file()
        known = tomllib.loads(facts.read_text("utf-8")) if self._built_in else {}
        self._short, self._unmeant = (set(known.get(name, "").split()) for name in ("short", "unmeant"))
        self._accents: dict[str, str] = known.get("accents", {})
        lines = () if words is None else read_lines(words)
        self._own = {word for line in lines for word in answer_key(line).replace("-", " ").split()}
        if words is not None and not self._own:
            raise InputError("has no words. List every form of every word, one a line.", words)

    def __bool__(self) -> bool:
        return self._built_in or bool(self._own)

    def __contains__(self, word: str) -> bool:
        if word in self._own or not self._built_in:
            return word in self._own
        if len(word) <= _SHORT_WORD or word in self._unmeant:
            return word in self._short or word.isdigit()
        return _is_listed(word, self._language) or bool(self._morphology.known(word))

    def inflects(self, word: str, other: str) -> bool:
        """Whether a regular paradigm makes `word` from the lemma of `other`: `pãos` and `pães`."""
        if not self._built_in:
            return False
        ours, theirs = ({r.lexeme.lemma for r in self._morphology.readings(w)} for w in (word, other))
        return not ours.isdisjoint(theirs)

    def accented(self, word: str) -> list[str]:
        """The spellings that have one more accent than `word`."""
        return [
            word[:at] + marked + word[at + 1 :]
            for at, letter in enumerate(word)
            for marked in self._accents.get(letter, "")
        ]

    @cached_property
    def _morphology(self) -> "Morphology":
        from otherwords.answers.variation import load_pack

        return load_pack(self._language).morphology


@lru_cache(64)  # a server's callers choose the language
def lexicon_of(language: str) -> Lexicon:
    return Lexicon(language)


def _is_listed(word: str, language: str) -> bool:
    hashes, wanted = _hashes(language), _hash(word)
    at = bisect_left(hashes, wanted)
    return at < len(hashes) and hashes[at] == wanted


def _hash(word: str) -> int:
    from xxhash import xxh3_64_intdigest

    return xxh3_64_intdigest(word.encode(errors="replace"))


@cache
def _hashes(language: str) -> Sequence[int]:
    """The list's sorted hashes. Unpacking it takes a second and 150 MB, so they are kept for later runs."""
    from importlib.metadata import version

    path = cache_folder() / "words" / f"{language}-{version('simplemma')}.u64"
    with suppress(OSError, ValueError, TypeError):
        return _mapped(path)
    from simplemma.strategies import DefaultDictionaryFactory

    words = DefaultDictionaryFactory(cache_max_size=0).get_dictionary(language)
    hashes = array("Q", sorted(map(_hash, words)))
    with suppress(InputError, OSError), write_bytes(path) as stream:
        hashes.tofile(stream)
    return hashes


def _mapped(path: Path) -> Sequence[int]:
    with path.open("rb") as stream:
        return memoryview(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)).cast("Q")
