"""From an example to the words that a network reads and writes, and from its words back to a response."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from otherwords.files.jsonl import Record
from otherwords.recipes.cosql.factors import add_factors, remove_factors
from otherwords.recipes.cosql.keywords import generalise
from otherwords.text.tokens import Tokenizer
from otherwords.text.truecase import Truecaser
from otherwords.text.vocabulary import Vocabulary

PREPARATION = "preparation.json"
_WORD_OR_MARK = re.compile(r"\w+|\S")


def source_sentence(query: str, rows: Sequence[Sequence[object]] | None) -> str:
    """
    >>> source_sentence("SELECT name,  age FROM singer", [["Ana Reis", 31], ["Li", None]])
    'SELECT name, age FROM singer | Ana Reis , 31 ; Li , NULL'
    """
    result = " ; ".join(
        " , ".join("NULL" if cell is None else str(cell) for cell in row) for row in rows or ()
    )
    return " ".join(f"{query} | {result}".split())


@dataclass(frozen=True)
class Preparation:
    """Without `tokenise`, words are what lies between spaces, as in the paper."""

    max_words: int = 60
    generalise: bool = False
    truecase: bool = False
    tokenise: bool = False
    factors: bool = False
    source_forms: Sequence[str] = ()  # for true-casing: the words that are not usually lower case
    target_forms: Sequence[str] = ()

    def fitted(self, examples: Sequence[Record]) -> Self:
        if not self.truecase:
            return self
        return replace(
            self,
            source_forms=_usual_forms(map(self._sentence, examples)),
            target_forms=_usual_forms(example["response"] for example in examples),
        )

    def source(self, example: Record) -> str:
        return " ".join(self._words(self._sentence(example), self._casers[0]))

    def target(self, response: str) -> str:
        words = self._words(response, self._casers[1])
        return " ".join(add_factors(words) if self.factors else words)

    def response(self, target: str) -> str:
        """Undo `target`."""
        words = remove_factors(target.split()) if self.factors else target.split()
        text = self._tokenizer.detokenize(words) if self.tokenise else " ".join(words)
        if self.truecase:
            return _in_place(text, Truecaser("en").restore(_WORD_OR_MARK.findall(text)))
        return text

    def _sentence(self, example: Record) -> str:
        query = generalise(example["query"]) if self.generalise else example["query"]
        return source_sentence(query, example.get("rows"))

    def _words(self, text: str, caser: Truecaser) -> list[str]:
        if self.truecase:
            lowered = [word.lower() for word in _WORD_OR_MARK.findall(text)]
            text = _in_place(text, caser.restore(lowered, capitalize=False))
        return (self._tokenizer.tokenize(text) if self.tokenise else text.split())[: self.max_words]

    @cached_property
    def _casers(self) -> list[Truecaser]:
        return [Truecaser("en", forms) for forms in (self.source_forms, self.target_forms)]

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer("en")

    def save(self, folder: Path) -> None:
        (folder / PREPARATION).write_text(json.dumps(asdict(self)), "utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / PREPARATION).read_text("utf-8")))


def _usual_forms(lines: Iterable[str]) -> list[str]:
    vocabulary = Vocabulary()
    sentences = vocabulary.encode(map(_WORD_OR_MARK.findall, lines))
    return Truecaser.train(sentences, vocabulary, "en").forms


def _in_place(text: str, words: list[str]) -> str:
    """Replace the words of `text` and keep its spacing, so that true-casing does not tokenise too."""
    replacements = iter(words)
    return _WORD_OR_MARK.sub(lambda _: next(replacements), text)
