"""The phrase-based Translator: text in, n-best lists out, on all cores."""

from collections.abc import Sequence
from unicodedata import normalize

import numpy as np

from otherwords.errors import InputError
from otherwords.parallel import thread_map
from otherwords.phrase.decoder import MAX_NBEST, MAX_WORDS, Decoder, SearchSettings
from otherwords.phrase.model import PhraseModel
from otherwords.phrase.zones import find_zones
from otherwords.text.letter_case import capitalises_nouns
from otherwords.text.pieces import nbest_in_pieces, split_line
from otherwords.translator import Candidate, Translator


class PhraseTranslator(Translator):
    def __init__(
        self, model: PhraseModel, settings: SearchSettings | None = None, threads: int | None = None
    ):
        self.model, self.source, self.target = model, model.source, model.target
        self._decoder = Decoder(model.arrays, model.weights, settings or SearchSettings())
        self._threads, self._capitalised_nouns = threads, capitalises_nouns(model.source)

    def nbest(self, sentences: Sequence[str], n: int = 1) -> list[list[Candidate]]:
        if isinstance(sentences, str):
            raise InputError("pass a list of sentences, not one string.")
        if not 1 <= n <= MAX_NBEST:
            raise InputError(f"an n-best list holds from 1 to {MAX_NBEST:,} translations.")
        tokenize = self.model.lexicon.source_tokenizer.tokenize

        def split(line: str) -> list[str]:
            return split_line(normalize("NFC", line), lambda piece: len(tokenize(piece)), MAX_WORDS)

        def translate_all(pieces: list[str]) -> list[list[Candidate]]:
            threads = 1 if len(pieces) == 1 else self._threads
            return list(thread_map(lambda piece: self._translate(tokenize(piece), n), pieces, threads))

        return nbest_in_pieces(sentences, n, split, translate_all)

    def _translate(self, tokens: list[str], n: int) -> list[Candidate]:
        if not tokens:
            return [Candidate("", 0.0)]
        lexicon, names = self.model.lexicon, self.model.feature_names
        known, lower = lexicon.target_words.words, lexicon.target_tokenizer.lower
        # A word that the target side never had gets an id past the vocabulary, and keeps its spelling.
        copies = [
            lexicon.target_words.get(lower(token), len(known) + tokens.index(token)) for token in tokens
        ]
        decoded = self._decoder.decode(
            lexicon.source_ids(tokens), np.array(copies, np.int32), n, find_zones(tokens)
        )
        scores = (decoded.features * self.model.weights).sum(1).tolist()
        capitalize = not next((token for token in tokens if token[0].isalpha()), "A").islower()
        # A German noun's capital is no reason to write `Hotel` in English.
        cased = [t.lower() if t.istitle() else t for t in tokens] if self._capitalised_nouns else tokens
        candidates: dict[str, Candidate] = {}
        for ids, score, values in zip(decoded.words, scores, decoded.features.tolist(), strict=True):
            words = [known[i] if i < len(known) else tokens[i - len(known)] for i in ids.tolist()]
            text = lexicon.target_tokenizer.detokenize(lexicon.truecaser.restore(words, cased, capitalize))
            if text not in candidates:
                candidates[text] = Candidate(text, score, dict(zip(names, values, strict=True)))
        return list(candidates.values())
