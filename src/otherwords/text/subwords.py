"""Byte-pair subwords, by SentencePiece.

Text is not normalised, since NFKC rewrites letters that small languages use, and a character outside the
vocabulary is spelled in bytes, so nothing is ever unknown.
"""

import io
from collections.abc import Iterable, Sequence
from typing import Any

import sentencepiece

PAD, UNKNOWN, START, END = range(4)
_N_BYTES = 256
_MOST_LINES = 2_000_000


class Subwords:
    """
    >>> subwords = Subwords.learn(["a cat", "a hat"], size=8000)
    >>> subwords.decode(subwords.encode("tʰa <s> ma³"))
    'tʰa <s> ma³'
    """

    def __init__(self, model: bytes):
        self.model = model
        self._processor = sentencepiece.SentencePieceProcessor(model_proto=model)

    @classmethod
    def learn(cls, lines: Iterable[str], size: int, symbols: Sequence[str] = ()) -> "Subwords":
        """`size` is shrunk to what the text allows, or grown to hold its alphabet. `symbols` stay whole."""
        lines = _sample(lines)
        alphabet = set().union(*lines)
        return cls._trained(
            lines,
            model_type="bpe",
            vocab_size=max(size, END + 2 + _N_BYTES + len(symbols) + len(alphabet)),
            byte_fallback=True,
            character_coverage=0.9999,
            split_digits=True,
            user_defined_symbols=list(symbols),
        )

    @classmethod
    def learn_words(cls, lines: Iterable[str], size: int) -> "Subwords":
        """The commonest words, split at spaces and kept whole. A run of other words is one UNKNOWN.

        >>> Subwords.learn_words(["a cat.", "a hat"], size=8000).encode("a cat sat")
        [4, 1]
        """
        size = max(size, END + 2)
        return cls._trained(_sample(lines), model_type="word", vocab_size=size, character_coverage=1.0)

    @classmethod
    def _trained(cls, lines: list[str], **options: Any) -> "Subwords":
        model = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(lines),
            model_writer=model,
            hard_vocab_limit=False,
            normalization_rule_name="identity",
            max_sentence_length=1 << 16,
            pad_id=PAD,
            unk_id=UNKNOWN,
            bos_id=START,
            eos_id=END,
            num_threads=1,
            minloglevel=2,
            **options,
        )
        return cls(model.getvalue())

    def __len__(self) -> int:
        return self._processor.get_piece_size()

    @property
    def pieces(self) -> list[str]:
        return self._processor.id_to_piece(list(range(len(self))))

    def encode(self, text: str) -> list[int]:
        return self._processor.encode(text)

    def decode(self, ids: Sequence[int]) -> str:
        return self._processor.decode(list(ids))

    def can_spell(self, text: str) -> bool:
        """Whether every character of `text` is in the vocabulary, so that none needs bytes."""
        return not any(map(self._processor.is_byte, self.encode(text)))


def _sample(lines: Iterable[str]) -> list[str]:
    lines = list(lines)
    return lines[:: len(lines) // _MOST_LINES | 1]  # an odd stride, since two languages may alternate
