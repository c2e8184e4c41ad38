"""Writes out a sentence with a set of edits made.

Each cell is worked out once for each combination of the few edits that touch it, and each pair of
neighbours once, so a further variant costs little more than joining its words.
"""

import re
from itertools import pairwise

from otherwords.answers.variation.edits import AFTER, BEFORE, Edit, Word
from otherwords.answers.variation.forms import Morphology
from otherwords.answers.variation.joins import Joins
from otherwords.answers.variation.patterns import bits_of
from otherwords.answers.variation.sentence import CAPITAL, CAPITALISE, Sentence
from otherwords.answers.variation.tokens import ANY, Token

Tokens = tuple[Token, ...]

_FIRST_LETTER = re.compile(f"{CAPITALISE}(.?)")
_EDGE = Token("", frozenset(), tight_right=True)
_BANNED = Token("", frozenset())


class _ImpossibleError(Exception):
    """A word has no form for the grammar asked of it."""


class Renderer:
    def __init__(self, sentence: Sentence, edits: list[Edit], morphology: Morphology, joins: Joins):
        self._sentence, self._morphology, self._joins = sentence, morphology, joins
        self._features = list(dict.fromkeys(morphology.feature_of.values()))
        self._originals = [
            Token(cell.text, cell.readings[0].tags | cell.labels, cell.tight_left, cell.tight_right)
            for cell in sentence.cells
        ]
        self._tokens: dict[tuple[str, frozenset[str]], Token] = {}
        self._between: dict[tuple[Token, Token], str | Token] = {}
        self._keep_spelling()
        self.use(edits)

    def use(self, edits: list[Edit]) -> None:
        """Number the edits afresh."""
        self._edits = edits
        self._cells: list[tuple[int, int, dict[int, Tokens | None]]] = [
            (cell, mask, {0: (self._originals[cell],)}) for cell, mask in enumerate(self._find_touching())
        ]

    def _find_touching(self) -> list[int]:
        """For each cell, the bits of the edits that its output depends on."""
        touching = [0] * self._sentence.size
        sources: set[tuple[int, int]] = set()
        for index, edit in enumerate(self._edits):
            for cell in edit.cells():
                touching[cell] |= 1 << index
            placed = [*edit.words.items(), *((cell, pieces) for (cell, _), pieces in edit.insertions.items())]
            for cell, pieces in placed:
                followed = (piece if isinstance(piece, int) else piece.like for piece in pieces)
                sources.update((cell, source) for source in followed if source is not None)
        for _ in range(2):  # a moved cell brings along the words that follow a third
            own = list(touching)
            for cell, source in sources:
                touching[cell] |= own[source]
        return touching

    def _keep_spelling(self) -> None:
        """Neighbours that the author wrote apart stay apart, and are never banned."""
        inner = {start + 1: form for form, (start, end) in self._sentence.written if end - start > 1}
        for position, (left, right) in enumerate(pairwise(self._originals), 1):
            joined = Token(inner[position], right.tags) if position in inner else None
            self._between[left, right] = joined or _space(left, right)

    def text(self, chosen: int) -> str | None:
        """The sentence with the edits in the bits of `chosen`, or None if they make no sentence."""
        pieces, last, between = [""], _EDGE, self._between
        for cell, touching, known in self._cells:
            key = chosen & touching
            try:
                tokens = known[key]
            except KeyError:
                tokens = known[key] = self._cell(cell, key)
            if tokens is None:
                return None
            for token in tokens:
                link = between.get((last, token))
                if link is None:
                    link = between[last, token] = self._link(last, token)
                if isinstance(link, str):
                    pieces += (link, token.text)
                    last = token
                elif link is _BANNED:
                    return None
                else:
                    pieces[-1], last = link.text, link
        text = _FIRST_LETTER.sub(lambda first: first[1].upper(), "".join(pieces))
        return text.upper() if self._sentence.shouted else text

    def _link(self, left: Token, right: Token) -> str | Token:
        if self._joins.banned(left, right):
            return _BANNED
        return self._joins.join(left, right) or _space(left, right)

    def _cell(self, cell: int, chosen: int) -> Tokens | None:
        edits = [self._edits[index] for index in bits_of(chosen)]
        try:
            return () if any(cell in edit.moved for edit in edits) else tuple(self._write(cell, edits))
        except _ImpossibleError:
            return None

    def _write(self, cell: int, edits: list[Edit]) -> list[Token]:
        words = next((edit.words[cell] for edit in edits if cell in edit.words), None)
        if words is None:
            tokens = self._reinflect(cell, edits)
        else:
            tokens = [token for word in words for token in self._word(word, edits)]
        for edit in edits:
            for side in (BEFORE, AFTER):
                added = [
                    token
                    for piece in edit.insertions.get((cell, side), ())
                    for token in (
                        self._write(piece, edits) if isinstance(piece, int) else self._word(piece, edits)
                    )
                ]
                tokens = tokens + added if side == AFTER else added + tokens
        return tokens

    def _changed(self, cell: int, edits: list[Edit]) -> dict[str, frozenset[str]]:
        return {
            variable[1]: value
            for edit in edits
            for variable, value in edit.values.items()
            if self._sentence.variable(cell, variable[1]) == variable
        }

    def _reinflect(self, cell: int, edits: list[Edit]) -> list[Token]:
        original, reading = self._originals[cell], self._sentence.cells[cell].readings[0]
        changed = self._changed(cell, edits)
        if all(value <= reading.values.get(feature, value) for feature, value in changed.items()) and (
            len(changed.keys() & reading.values.keys()) < 2
        ):
            return [original]
        tokens = self._word(Word("", reading.lexeme, cell), edits)
        if tokens[0].text == original.text.lower():
            return [original]
        return (
            [self._token(tokens[0].text.capitalize(), tokens[0].tags)] if CAPITAL in original.tags else tokens
        )

    def _word(self, word: Word, edits: list[Edit]) -> list[Token]:
        if word.lexeme is None:
            return [self._token(word.text, self._morphology.readings(word.text.lower())[0].tags)]
        values = dict(word.values)
        if word.like is not None:
            own = self._sentence.values_at(word.like, self._features)
            values = {**own, **self._changed(word.like, edits), **values}
        inflected = self._morphology.inflect(word.lexeme, values)
        if inflected is None:
            raise _ImpossibleError
        form, reading = inflected
        if word.text != word.text.lower():
            form = word.text if form == word.text.lower() else form.capitalize()
        return [self._token(part, reading.tags) for part in form.replace("_", " ").split()]

    def _token(self, text: str, tags: frozenset[str]) -> Token:
        if (text, tags) not in self._tokens:
            self._tokens[text, tags] = Token(text, tags | {ANY}, tight_left=text[0] in "-,")
        return self._tokens[text, tags]


def _space(left: Token, right: Token) -> str:
    return "" if left.tight_right or right.tight_left else " "
