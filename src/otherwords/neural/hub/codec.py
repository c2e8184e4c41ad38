"""A hub model's own tokeniser, without transformers."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import sentencepiece

from otherwords.neural.codec import Source
from otherwords.neural.engine import Ids
from otherwords.neural.hub.prompts import Prompt
from otherwords.neural.spans import SPAN, is_literal

# Ids are the model's own plus this, which leaves the low ones to mean what they do in our models.
SHIFT = 4


class _Pieces:
    """A SentencePiece model, or the `tokenizer.json` that some models have in its place."""

    encode: Callable[[str], list[str]]
    decode: Callable[[list[str]], str]

    def __init__(self, file: Path):
        if file.suffix == ".json":
            from tokenizers import Tokenizer

            tokenizer: Any = Tokenizer.from_file(str(file))
            tokenizer.no_truncation()
            tokenizer.no_padding()
            tokenizer.encode_special_tokens = True  # `</s>` in the text is just text
            self.encode = lambda text: [
                tokenizer.id_to_token(token) for token in tokenizer.encode(text, add_special_tokens=False).ids
            ]
            self.decode = tokenizer.decoder.decode
        else:
            processor = sentencepiece.SentencePieceProcessor(model_proto=file.read_bytes())
            self.encode = lambda text: processor.encode(text, out_type=str)
            self.decode = processor.decode_pieces


class HubCodec:
    def __init__(self, folder: Path, tokeniser: dict[str, Any], prompt: Prompt):
        """`tokeniser` names the files of the `source` and `target` sides, and the `special` tokens."""
        self._source, self._target = (_Pieces(folder / tokeniser[side]) for side in ("source", "target"))
        self.prompt = prompt
        self.names: list[str] = [""] * SHIFT + json.loads((folder / "tokens.json").read_text("utf-8"))
        self._ids = {name: token for token, name in enumerate(self.names)}
        self._special = set(tokeniser["special"])
        self._unknown = self._ids[tokeniser["unknown"]]

    def _numbered(self, names: Sequence[str]) -> list[int]:
        return [self._ids.get(name, self._unknown) for name in names]

    def source(self, text: str) -> Source:
        ids = self._numbered([*self.prompt.source_tokens, *self._source.encode(self.prompt.text + text)])
        spans, unreadable = list(SPAN.finditer(text)), []
        if self._unknown in ids:
            unreadable = [
                span for span in spans if self._unknown in self._numbered(self._source.encode(span[0]))
            ]
        # These models write numbers as the target language does, and cope with one odd letter in a word.
        copied = {span.span() for span in spans if is_literal(span) and span.lastgroup != "number"}
        copied |= {
            span.span() for span in unreadable if span.lastgroup != "word" or self._is_foreign(span[0])
        }
        return Source(text, ids, sorted(copied), doubts={"unknown": float(len(unreadable))})

    def _is_foreign(self, word: str) -> bool:
        return word[0].isupper() or set(self._numbered(self._source.encode(word))[1:]) <= {self._unknown}

    def target(self, text: str, source: Source) -> list[int]:
        return self._numbered([*self.prompt.target_tokens, *self._target.encode(text)])

    def decode(self, ids: Ids, source: Source) -> str | None:
        names = [self.names[token] for token in ids if self.names[token] not in self._special]
        # Marian's two sides share a vocabulary but not a tokeniser, which leaves the other's marks in.
        return " ".join(self._target.decode(names).replace("▁", " ").split())
