"""Splits an identifier into English words."""

import re
from functools import cache, lru_cache
from pathlib import Path

_PIECE = re.compile(
    r"[A-Z]{2,}s\b|[A-Z]+(?![^\W\dA-Z_])|[^\W\d_][^\W\dA-Z_]*|\d+(?:st|nd|rd|th|k)?(?![a-z])|\d+|%"
)
_LONGEST_WORD = 16


@cache
def _lexicon() -> dict[str, str]:
    """Each known word or abbreviation, with its reading."""
    lexicon = {}
    for line in Path(__file__).with_name("words.txt").read_text("utf-8").splitlines():
        for entry in line.partition("#")[0].split():
            short, _, full = entry.partition("=")
            lexicon[short] = (full or short).replace("_", " ")
    return lexicon


def is_word(piece: str) -> bool:
    return _reading(piece) is not None


def _reading(piece: str) -> str | None:
    lexicon = _lexicon()
    if piece in lexicon:
        return lexicon[piece]
    if len(piece) > 3 and piece.endswith("s") and (full := lexicon.get(piece[:-1])):
        return re.sub(r"(?<=[^aeiou])y$", "ie", full) + "s" * (not full.endswith("s"))
    endings = (("ies", "y"), ("es", ""), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e"))
    stems = [piece.removesuffix(ending) + rest for ending, rest in endings if piece.endswith(ending)]
    return piece if len(piece) > 5 and any(lexicon.get(stem) == stem for stem in stems) else None


def _run_together(piece: str) -> list[str]:
    """The fewest known words that spell `piece`; `piece` itself if none do."""
    best: dict[int, list[str]] = {0: []}
    for end in range(2, len(piece) + 1):
        for start in range(max(0, end - _LONGEST_WORD), end - 1):
            word = piece[start:end]
            # Short words match by chance, so only a few may stand, and only where they are usual.
            is_placed = (
                len(word) > 2
                or word in (("id", "no", "by", "at") if start else ("is",))
                or (word == "of" and 0 < start < end < len(piece))
            )
            # So do abbreviations: `attractions` is not `attr actions`.
            is_placed = is_placed and (
                _lexicon().get(word, word) == word or piece[end : end + 1] not in tuple("aeou")
            )
            if start in best and is_placed and (reading := _reading(word)):
                split = [*best[start], reading]
                best[end] = min(best.get(end, split), split, key=len)
    return best.get(len(piece), [piece])


@lru_cache(maxsize=8192)
def spelled_out(identifier: str) -> tuple[str, ...]:
    """
    >>> [" ".join(spelled_out(name)) for name in ("cust_nm", "dtCreated", "unitprice", "carpet")]
    ['customer name', 'date created', 'unit price', 'carpet']
    """
    pieces = [piece.lower() for piece in _PIECE.findall(identifier.replace("'s", ""))]
    if len(pieces) == 2 and len(pieces[0]) == 1 and is_word("".join(pieces)):  # LName
        pieces = ["".join(pieces)]
    words: list[str] = []
    for i, piece in enumerate(pieces):
        if piece == "no" and (0 < i == len(pieces) - 1 or pieces[i + 1 : i + 2] == ["of"]):
            words.append("number")
        elif piece in ("num", "nbr") and i == 0 and len(pieces) > 1 and pieces[1] != "of":
            words += ["number", "of"]
        elif reading := _reading(piece):
            words += reading.split()
        else:
            parts = _run_together(piece) if 4 < len(piece) < 60 else [piece]
            words += " ".join(["number" if p == "no" else p for p in parts]).split()
    return tuple(words)
