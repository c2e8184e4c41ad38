"""The key that says when two answers are the same answer, and ids made from prompts."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from unicodedata import category, normalize

_MARK = re.compile(r"[^\w\s]|ʼ")
_APOSTROPHES = "'’‘ʼ`´"
_HYPHENS = "-‐‑"
_MINUS_SIGNS = "–−"  # word processors put these for a hyphen
_INSIDE_NUMBERS = ".,:/"
# Unicode calls these punctuation, but they are read aloud as words.
_SPOKEN = "%‰&@#§"
# Invisible, yet part of the spelling in Persian and the Indic scripts.
_JOINERS = "\u200c\u200d"


def answer_key(text: str) -> str:
    """`text` without the case, spacing and punctuation that a learner may get wrong unpunished.

    Accents, inner apostrophes and hyphens, and the marks inside numbers all count.

    >>> answer_key("  We’re here,  at 1,5 km — d'accord?")
    "we're here at 1,5 km d'accord"
    >>> answer_key("–5 – or −5")
    '-5 or -5'
    """
    return " ".join(_MARK.sub(_what_remains, normalize("NFC", text.lower())).split())


def _what_remains(found: re.Match[str]) -> str:
    mark, at = found[0], found.start()
    before, after = found.string[at - 1 : at], found.string[at + 1 : at + 2]
    if mark in _APOSTROPHES:
        return "'" if _in_word(before) and _in_word(after) else " "
    if mark in _MINUS_SIGNS and after.isdigit():
        return "-"
    if mark in _HYPHENS:
        return "-" if after.isdigit() or (_in_word(before) and _in_word(after)) else " "
    if mark in _INSIDE_NUMBERS:
        return mark if before.isdigit() and after.isdigit() else " "
    kind = category(mark)
    if kind == "Cf":
        return mark if mark in _JOINERS else ""
    return " " if kind[0] == "P" and mark not in _SPOKEN else mark


def _in_word(character: str) -> bool:
    return bool(character) and category(character)[0] in "LMN"


def has_phrase(text: str, phrase: str) -> bool:
    """Whether the words of `phrase` stand in a row in `text`. A hyphen parts words.

    >>> has_phrase("Ligue-me hoje.", "me"), has_phrase("Meu gato.", "me")
    (True, False)
    """
    spaced_text, spaced_phrase = (f" {answer_key(words).replace('-', ' ')} " for words in (text, phrase))
    return spaced_phrase in spaced_text


def keeps_words(text: str, keep: Sequence[str], references: Iterable[str]) -> bool:
    """Whether `text` has the phrases to keep. With several references, each may have its own share."""
    found = ([phrase for phrase in keep if has_phrase(reference, phrase)] for reference in references)
    shares = [share for share in found if share] or [list(keep)]
    return any(all(has_phrase(text, phrase) for phrase in share) for share in shares)


def prompt_id(prompt: str) -> str:
    """The id of a prompt that was given none. Decisions are stored under it, so it must never change.

    Case and punctuation count: "You are tired." and "You are tired?" have different answers.

    >>> prompt_id("I have a cat.")
    'i-have-a-cat-dcec1b9b'
    """
    text = " ".join(normalize("NFC", prompt).replace("’", "'").split())
    words = re.findall(
        r"[a-z0-9]+", normalize("NFD", text.lower().replace("'", "")).encode("ascii", "ignore").decode()
    )
    digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]
    return "-".join([*(word[:12] for word in words[:4]), digest])
