"""The Moses tokeniser's rules, made reversible.

Words split where sacremoses splits them, with these departures:

- Nothing is escaped. Addresses, tags, placeholders, `10:30`, `AT&T`, `snake_case` and `|||` stay whole.
- A symbol that touched its neighbour carries `GLUE` on that side, so detokenising need not guess.
- A line's last full stop is always a token, and a curly apostrophe inside a word is a straight one.
- Chinese and Japanese characters are a token each. In those languages no space is kept beside one.
- Thai, Lao, Khmer and Burmese are cut into the words that `segmenting` learned, if those are given.

Text is tokenised once for each distinct chunk (what lies between spaces), which is what makes it fast.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from typing import TYPE_CHECKING

import regex

from otherwords.text.languages import base_language
from otherwords.text.letter_case import letter_case
from otherwords.text.segmenting import WORD_BREAK, is_unspaced, segment

if TYPE_CHECKING:
    from otherwords.text.vocabulary import Sentences, Vocabulary

GLUE = "￭"

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_LETTER = rf"[[\p{{L}}\p{{M}}]--[{_UNSPACED}]]"
_WORD = rf"""(?: [[\w\p{{N}}`\-]--[{_UNSPACED}]]+ | (?<!\.)\.(?!\.)
    | (?<=\p{{N}})[,:/](?=\p{{N}}) | (?<=\p{{Lu}})&(?=\p{{Lu}}) )++"""
_WHOLE = r"""(?: (?i:https?://|ftp://|www\.) (?:[^<>"()]|\([^<>"()]*\))* (?:[\w/=\#&%~+\-]|\([^<>"()]*\))
    | \w[\w.+\-]{0,63}@[\w\-]+(?:\.[\w\-]+)+
    | </?[A-Za-z][\w:\-]*/?> | &\#?\w+; | \{\w*\} | (?<!\d)%(?:\d\$|\(\w+\))?[a-z]\b | \|+ )"""
_WORDS_BY_LANGUAGE = {
    "en": rf"(?:(?<={_LETTER})'(?={_LETTER})|(?<=\p{{N}})'(?=s))?{_WORD}",
    "fr": rf"{_WORD}(?:(?<={_LETTER})'(?={_LETTER}))?",
}
_WORDS_BY_LANGUAGE["it"] = _WORDS_BY_LANGUAGE["fr"]

_PLAIN_WORD = re.compile(r"[A-Za-zÀ-ÖØ-öø-ɏ0-9\-]+").fullmatch
_CONTROLS = re.compile(r"[\x00-\x1f]")
_CURLY_APOSTROPHE = re.compile(r"(?<=\w)’(?=[^\W\d])")
_INNER_STOP = re.compile(r"\.(?=\s+(\S))")
_CLOSING = re.compile(r"[,.?!:;)]+").fullmatch
_IS_UNSPACED = regex.compile(rf"[{_UNSPACED}、。！？，：；「」『』（）《》]").fullmatch
_NUMERIC_ONLY = " #NUMERIC_ONLY#"


class Tokenizer:
    """
    >>> english = Tokenizer("en")
    >>> english.tokenize("Mr. Li isn't in and/or out at 10:30.")
    ['Mr.', 'Li', 'isn', "'t", 'in', 'and', '￭/￭', 'or', 'out', 'at', '10:30', '.']
    >>> english.detokenize(_)
    "Mr. Li isn't in and/or out at 10:30."
    """

    def __init__(
        self, language: str, abbreviations: Iterable[str] | None = None, unspaced_words: Iterable[str] = ()
    ):
        """`abbreviations` are Moses's non-breaking prefixes; by default, those for the language."""
        self.language = base_language(language)
        self.unspaced_words = frozenset(unspaced_words)
        self.lower = letter_case(language).lower
        # Whether a space goes between two tokens depends on how many are of an unspaced script.
        self._unspaced_to_join = 1 if self.language in ("ja", "yue", "zh") else 2
        self._given_abbreviations = None if abbreviations is None else list(abbreviations)
        word = _WORDS_BY_LANGUAGE.get(self.language, _WORD)
        self._pieces = regex.compile(rf"{_WHOLE}|{word}|\.\.+|\X", regex.VERBOSE | regex.V1).findall
        self._remembered_tokens = lru_cache(1 << 16)(self._chunk_tokens)
        self._remembered_spacing = lru_cache(1 << 16)(self._spacing)

    @cached_property
    def abbreviations(self) -> list[str]:
        """A model that stores these tokenises the same way for good, and never imports sacremoses."""
        if self._given_abbreviations is not None:
            return self._given_abbreviations
        from sacremoses.corpus import NonbreakingPrefixes

        return list(NonbreakingPrefixes().words(self.language))

    @cached_property
    def _abbreviation_set(self) -> frozenset[str]:
        return frozenset(self.abbreviations)

    def tokenize(self, text: str) -> list[str]:
        return list(chain.from_iterable(map(self._remembered_tokens, _chunks(text))))

    def encode(self, lines: Iterable[str], vocabulary: "Vocabulary") -> "Sentences":
        """Tokenise many lines to ids, adding new words to `vocabulary`."""
        from otherwords.text.vocabulary import Sentences, Vocabulary

        distinct = Vocabulary()
        chunks = distinct.encode(map(_chunks, lines))
        tokens = vocabulary.encode(map(self._chunk_tokens, distinct)).take(chunks.ids)
        return Sentences(tokens.ids, tokens.offsets[chunks.offsets])

    def detokenize(self, tokens: Iterable[str]) -> str:
        parts = []
        after_joining, after_unspaced = True, False
        for text, joins_left, joins_right, unspaced in map(self._remembered_spacing, tokens):
            joined = after_joining or joins_left or unspaced + after_unspaced >= self._unspaced_to_join
            parts.append(text if joined else " " + text)
            after_joining, after_unspaced = joins_right, unspaced
        return "".join(parts)

    def _spacing(self, token: str) -> tuple[str, bool, bool, bool]:
        """A token's text, whether it joins leftwards and rightwards, and whether its script is unspaced."""
        text = token.strip(GLUE)
        left, right = token.startswith(GLUE), token.endswith(GLUE) or text in ("(", "¿", "¡")
        if _CLOSING(text):
            left = left or not (self.language == "fr" and text in "?!:;")
        elif self.language == "en":
            left = left or (text[:1] == "'" and text[1:2].isalpha())
        elif self.language in _WORDS_BY_LANGUAGE:
            right = right or (text[-1:] == "'" and text[-2:-1].isalpha())
        return text, left, right, bool(_IS_UNSPACED(text) or (self.unspaced_words and is_unspaced(text)))

    def _chunk_tokens(self, chunk: str) -> Sequence[str]:
        if _PLAIN_WORD(chunk):
            return (chunk,)
        chunk, _, following = chunk.partition("\0")
        if not chunk.isprintable():
            chunk = _CONTROLS.sub("", chunk)
        if "’" in chunk:
            chunk = _CURLY_APOSTROPHE.sub("'", chunk)
        pieces = self._split(chunk.replace(GLUE, "■"))
        tokens: list[str] = []
        for piece, after in zip(pieces, [*pieces[1:], following], strict=False):
            if piece[-1] == "." and piece.strip(".") and not self._keeps_stop(piece[:-1], after[:1]):
                self._append_touching(tokens, piece[:-1])
                piece = "."
            self._append_touching(tokens, piece)
        return tokens

    def _split(self, chunk: str) -> list[str]:
        if not self.unspaced_words:
            return self._pieces(chunk)
        pieces = self._pieces(chunk.replace(WORD_BREAK, ""))
        return [
            part
            for piece in pieces
            for part in ([piece] if "/" in piece else segment(piece, self.unspaced_words))
        ]

    def _keeps_stop(self, word: str, following: str) -> bool:
        if not following:
            return False
        if following.islower() or ("." in word and any(map(str.isalpha, word))):
            return True
        if word + _NUMERIC_ONLY in self._abbreviation_set:
            return following.isdigit()
        return word in self._abbreviation_set

    def _append_touching(self, tokens: list[str], token: str) -> None:
        """Append a token that had no space before it, with a mark if `detokenize` would put one."""
        if tokens and not _CLOSING(token):
            before, _, joins_right, unspaced_before = self._remembered_spacing(tokens[-1])
            _, joins_left, _, unspaced = self._remembered_spacing(token)
            if not (joins_right or joins_left or unspaced_before + unspaced >= self._unspaced_to_join):
                if _markability(before) > _markability(token):
                    tokens[-1] += GLUE
                else:
                    token = GLUE + token
        tokens.append(token)


def _markability(token: str) -> int:
    """Marks go on rare symbols before common punctuation, and on words last, to keep words one type each."""
    if token[0].isalnum() or (token[0] in "'-." and token[1:2].isalnum()):
        return 0
    return 1 if _CLOSING(token) or token in "(¿¡" else 2


def _chunks(text: str) -> list[str]:
    """Split at spaces. A chunk that ends in a full stop gets NUL and the kind of character that follows."""
    return _INNER_STOP.sub(_with_following, text.replace("\0", "")).split()


def _with_following(stop: re.Match[str]) -> str:
    return ".\0a" if stop[1].islower() else ".\0" + "0" if stop[1].isdigit() else ".\0A"
