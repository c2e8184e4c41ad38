"""Telling a slip of the fingers from a mistake in the language."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import NamedTuple
from unicodedata import normalize

from rapidfuzz.distance import OSA, Levenshtein

from otherwords.answers.grading.lexicon import Lexicon
from otherwords.answers.grading.verdicts import Verdict

MOST_TYPOS = 2
_WORDS_FOR_TWO_TYPOS = 5
_SHORT_WORD = 3
# A change to these letters at the end of a word is more likely another gender, number, person or tense.
_ENDING, _IN_ENDINGS, _PLURALS = 4, "aeiosm", "sm"

_NUMBER = re.compile(r"\d+")
_ACCENT = re.compile("[\u0300-\u036f]")
_INNER_HYPHEN = re.compile(r"(?<=[^\W\d])-(?=[^\W\d])")
_KEYS = {
    key: (row, column + row / 2)
    for row, keys in enumerate(["1234567890", "qwertyuiop", "asdfghjkl", "zxcvbnm"])
    for column, key in enumerate(keys)
}


class Ruling(NamedTuple):
    verdict: Verdict
    note: str = ""


def without_accents(key: str) -> str:
    return key if key.isascii() else normalize("NFC", _ACCENT.sub("", normalize("NFD", key)))


def words_of(key: str) -> list[str]:
    """A pronoun after a hyphen is a word of its own."""
    return (_INNER_HYPHEN.sub(" ", key) if "-" in key else key).split()


@dataclass(frozen=True)
class SlipJudge:
    """`written` has the words of the accepted answers, `prompted` the prompt's, and `kept` the drill's."""

    lexicon: Lexicon
    written: Container[str]
    prompted: Container[str]
    kept: Container[str]

    def judge(self, typed_key: str, expected_key: str) -> Ruling:
        typed, expected = words_of(typed_key), words_of(expected_key)
        rulings = [self._judge_run(*run) for run in _differing_runs(typed, expected)]
        if wrong := [ruling for ruling in rulings if ruling.verdict == "wrong"]:
            return wrong[0] if len(wrong) == 1 else Ruling("wrong")
        n_typos = sum(ruling.verdict == "typo" for ruling in rulings)
        if n_typos > (MOST_TYPOS if len(expected) >= _WORDS_FOR_TWO_TYPOS else 1):
            return Ruling("wrong", "There are too many slips.")
        if not self.lexicon:
            return Ruling("wrong", "No slip is forgiven in a language with no word list.")
        same_hyphens = typed_key.count("-") == expected_key.count("-")
        return Ruling("accent" if rulings and not n_typos and same_hyphens else "typo")

    def _judge_run(self, typed: list[str], expected: list[str]) -> Ruling:
        ours, theirs = " ".join(typed), " ".join(expected)
        plain, their_plain = without_accents(ours), without_accents(theirs)
        if not typed or not expected or OSA.distance(plain, their_plain) > 1:
            return Ruling("wrong")
        if _NUMBER.search(theirs) and _figures(ours) != _figures(theirs):
            return Ruling("wrong")
        if all(word in self.written or word in self.lexicon for word in typed):
            return Ruling("wrong", f"“{ours}” is another word or form, not a slip.")
        if any(word in self.kept for word in expected):
            return Ruling("wrong", f"The exercise is about “{theirs}”, so it must be exact.")
        if plain == their_plain:
            return Ruling("accent")
        if ours in self.prompted:
            return Ruling("wrong", f"“{ours}” is a word of the prompt, not a slip.")
        if len(typed) == len(expected) == 1 and self._reads_as_a_form(ours, theirs):
            return Ruling("wrong", f"“{ours}” reads as another form of “{theirs}”, not a slip.")
        return Ruling("typo")

    def _reads_as_a_form(self, typed: str, expected: str) -> bool:
        lexicon = self.lexicon
        # `estao` for `estou` is `estão` without its accent.
        spellings = [typed, *(word for word in lexicon.accented(typed) if word in lexicon)]
        return _is_deliberate(typed, expected) or any(lexicon.inflects(word, expected) for word in spellings)


def _figures(words: str) -> tuple[list[str], str]:
    """All that a slip must leave alone where there is a number: only a space beside it may change."""
    return _NUMBER.findall(words), words.replace(" ", "")


def _differing_runs(typed: list[str], expected: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    """The words that differ, one against one, except where a space has been added, lost or moved."""
    at = their_at = 0
    while at < len(typed) or their_at < len(expected):
        n, their_n = _next_run(typed[at : at + 2], expected[their_at : their_at + 2])
        ours, theirs = typed[at : at + n], expected[their_at : their_at + their_n]
        if ours != theirs:
            yield ours, theirs
        at, their_at = at + n, their_at + their_n


def _next_run(typed: list[str], expected: list[str]) -> tuple[int, int]:
    if typed[:1] == expected[:1]:
        return 1, 1
    for n, their_n in (1, 2), (2, 1), (2, 2):
        ours, theirs = (without_accents("".join(words)) for words in (typed[:n], expected[:their_n]))
        same_first = without_accents("".join(typed[:1])) == without_accents("".join(expected[:1]))
        if ours == theirs and not same_first:
            return n, their_n
    return 1, 1


def _is_deliberate(typed: str, expected: str) -> bool:
    """Whether an edit makes a new ending, or a new short word, that the keyboard does not explain."""
    plain, meant = without_accents(typed), without_accents(expected)
    edits = Levenshtein.editops(meant, plain)
    if len(edits) != 1:  # two letters have changed places
        return False
    [edit] = edits
    tag, meant_at, at = edit.tag, edit.src_pos, edit.dest_pos
    if not set(typed).difference(plain) <= set(expected):  # it has a new accent too
        return True
    if tag == "delete":
        return meant_at == len(meant) - 1 and meant[-1] in _PLURALS
    aimed_at = meant[meant_at] if tag == "replace" else meant[max(meant_at - 1, 0) : meant_at + 1]
    if any(_are_neighbours(plain[at], key) for key in aimed_at):
        return False
    return len(meant) <= _SHORT_WORD or (at >= len(plain) - _ENDING and plain[at] in _IN_ENDINGS)


def _are_neighbours(key: str, other: str) -> bool:
    if key not in _KEYS or other not in _KEYS:
        return key == other
    return all(abs(ours - theirs) <= 1 for ours, theirs in zip(_KEYS[key], _KEYS[other], strict=True))
