"""The Translator for every neural model: it cuts lines into pieces, and sees that nothing is lost."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from unicodedata import normalize

from otherwords.errors import InputError
from otherwords.neural.codec import Codec, Source
from otherwords.neural.engine import MAX_BEAM, Engine, Hypothesis, Ids
from otherwords.neural.shape import MAX_POSITIONS
from otherwords.neural.spans import SPAN
from otherwords.text.pieces import nbest_in_pieces, split_line
from otherwords.text.sentences import split_sentences
from otherwords.translator import Candidate, Translator

_MOST_CHARACTERS_A_TOKEN = 200  # a placeholder may stand for a long address
_WIDER_BEAMS = (5, 50)
_DIGITS = re.compile(r"\d+")
_NOTHING = dict.fromkeys(("logp", "tokens", "unknown", "rare", "broken"), 0.0)

_Decoder = Callable[[list[Ids]], list[list[Hypothesis]]]


@dataclass(frozen=True)
class Cutting:
    """How a line is cut: to at most `tokens` a piece and, unless `abbreviations` is None, into sentences."""

    tokens: int
    abbreviations: Collection[str] | None


class NeuralTranslator(Translator):
    """A candidate's score is its summed natural-log probability. docs/neural.md lists its features."""

    def __init__(self, source: str, target: str, codec: Codec, engine: Engine, cutting: Cutting, beam: int):
        self.source, self.target = source, target
        self.codec, self.engine, self.cutting, self.beam = codec, engine, cutting, beam

    def nbest(self, sentences: Sequence[str], n: int = 1) -> list[list[Candidate]]:
        if not 1 <= n <= MAX_BEAM:
            raise InputError(f"a neural model gives from 1 to {MAX_BEAM} translations, not {n}.")
        return self._lines(sentences, n, lambda sources: self.engine.search(sources, max(n, self.beam)))

    def sample(self, sentences: Sequence[str], *, temperature: float = 1.0, seed: int = 0) -> list[Candidate]:
        """One translation of each sentence, drawn from the model. The same call gives the same ones."""
        if not 0.01 <= temperature <= 100:
            raise InputError(f"the temperature is {temperature}. Give one from 0.01 to 100.")

        def draw(sources: list[Ids]) -> list[list[Hypothesis]]:
            return self.engine.sample(sources, temperature, seed)

        return [candidates[0] for candidates in self._lines(sentences, 1, draw)]

    def score(self, sentences: Sequence[str], translations: Sequence[str]) -> list[float]:
        """The natural-log probability of each translation, given its sentence."""
        if len(sentences) != len(translations):
            raise InputError(f"there are {len(sentences)} sentences but {len(translations)} translations.")
        pairs = [
            (index, source := self.codec.source(piece.strip()), self.codec.target(translated.strip(), source))
            for index, pair in enumerate(zip(sentences, translations, strict=True))
            for piece, translated in self._aligned_pieces(*map(_tidy, pair))
            if self._translates(piece) or piece != translated
        ]
        for index, source, target in pairs:
            if max(len(source.ids), len(target)) >= MAX_POSITIONS - 1:
                raise InputError(f"pair {index + 1} is too long to score whole. Split it into sentences.")
        totals = [0.0] * len(sentences)
        scores = self.engine.score([pair[1].ids for pair in pairs], [pair[2] for pair in pairs])
        for (index, _, _), logp in zip(pairs, scores, strict=True):
            totals[index] += logp
        return totals

    def _aligned_pieces(self, sentence: str, translation: str) -> list[tuple[str, str]]:
        """Sentence by sentence, as in translating, if both sides have as many."""
        left, right = self._sentences(sentence), self._sentences(translation)
        return list(zip(left, right, strict=True)) if len(left) == len(right) else [(sentence, translation)]

    def _sentences(self, line: str) -> list[str]:
        abbreviations = self.cutting.abbreviations
        return [line] if abbreviations is None else split_sentences(line, abbreviations)

    def _size(self, piece: str) -> int:
        """Its number of tokens, or a bound on it where that settles whether it fits."""
        at_most, at_least = len(piece.encode()) + 3, len(piece) // _MOST_CHARACTERS_A_TOKEN
        if at_most <= self.cutting.tokens:
            return at_most
        if not self._translates(piece):
            return 0
        return at_least if at_least > self.cutting.tokens else len(self.codec.source(piece).ids)

    def _split(self, line: str) -> list[str]:
        sentences = self._sentences(_tidy(line))
        return [piece for each in sentences for piece in split_line(each, self._size, self.cutting.tokens)]

    def _lines(self, lines: Sequence[str], n: int, decoder: _Decoder) -> list[list[Candidate]]:
        if isinstance(lines, str):
            raise InputError("expected a list of sentences, not one string. Put it in a list.")
        found = nbest_in_pieces(lines, n, self._split, lambda pieces: self._pieces(pieces, n, decoder))
        return [list(map(_completed, candidates)) for candidates in found]

    def _pieces(self, pieces: list[str], n: int, decoder: _Decoder) -> list[list[Candidate]]:
        found = [[Candidate(piece, 0.0)] for piece in pieces]
        sources = {
            index: self.codec.source(piece) for index, piece in enumerate(pieces) if self._translates(piece)
        }
        if not sources:
            return found
        failed = list(sources)
        for attempt in self._attempts(decoder):
            searched = attempt([sources[index].ids for index in failed]) if failed else []
            for index, hypotheses in zip(failed, searched, strict=True):
                found[index] = self._candidates(sources[index], hypotheses, n)
            failed = [index for index in failed if not found[index]]
        mended = self._in_parts([sources[index] for index in failed], n, decoder)
        for index, candidates in zip(failed, mended, strict=True):
            found[index] = [replace(each, features={**each.features, "broken": 1.0}) for each in candidates]
        return found

    def _attempts(self, decoder: _Decoder) -> Iterator[_Decoder]:
        """Half a sentence can be translated, but half a query cannot, so that is searched more widely."""
        yield decoder
        for width in _WIDER_BEAMS if self.cutting.abbreviations is None else ():
            yield partial(self.engine.search, beam=width)

    def _in_parts(self, sources: list[Source], n: int, decoder: _Decoder) -> list[list[Candidate]]:
        """For pieces that the network could not translate whole. One that has no parts is copied."""
        parts = {source.text: _parts(source) for source in sources}
        divisible = [source.text for source in sources if len(parts[source.text]) > 1]

        def each_once(texts: list[str]) -> list[list[Candidate]]:
            distinct = list(dict.fromkeys(texts))
            known = dict(zip(distinct, self._pieces(distinct, n, decoder), strict=True))
            return [known[text] for text in texts]

        found = iter(nbest_in_pieces(divisible, n, parts.__getitem__, each_once))
        return [
            next(found) if len(parts[source.text]) > 1 else [Candidate(source.text, 0.0, source.doubts)]
            for source in sources
        ]

    def _translates(self, piece: str) -> bool:
        return bool(piece) if self.cutting.abbreviations is None else _has_words(piece)

    def _says_something(self, text: str) -> bool:
        """Punctuation alone is no translation of words."""
        return self.cutting.abbreviations is None or any(map(str.isalnum, text))

    def _candidates(self, source: Source, hypotheses: list[Hypothesis], n: int) -> list[Candidate]:
        """The distinct hypotheses that keep everything that must be copied."""
        copied = [source.text[start:end] for start, end in source.copied]
        must_pair = bool(source.openings) and _brackets_pair(source.text)
        candidates: dict[str, Candidate] = {}
        for ids, logp in hypotheses:
            text = self.codec.decode(ids, source)
            if text and must_pair and not _brackets_pair(text):
                continue
            if text and text not in candidates and _keeps(text, copied) and self._says_something(text):
                features = source.doubts | {"logp": logp, "tokens": len(ids) + 1.0}
                candidates[text] = Candidate(text, logp, features)
                if len(candidates) == n:
                    break
        return list(candidates.values())


def _tidy(line: str) -> str:
    return " ".join(normalize("NFC", line).encode(errors="replace").decode().split())


def _has_words(piece: str) -> bool:
    return any(span.lastgroup == "word" for span in SPAN.finditer(piece))


def _keeps(text: str, spans: list[str]) -> bool:
    """
    >>> _keeps("a|3", ["3", "|"]), _keeps("a|30", ["3", "|"])
    (True, False)
    """
    if not spans:
        return True
    numbers_kept = Counter(_DIGITS.findall(" ".join(spans))) <= Counter(_DIGITS.findall(text))
    return numbers_kept and all(text.count(span) >= spans.count(span) for span in spans)


def _brackets_pair(text: str) -> bool:
    """
    >>> _brackets_pair('a (b) "c"'), _brackets_pair("a b)")
    (True, False)
    """
    return text.count("(") == text.count(")") and sum(map(text.count, '"“”„')) % 2 == 0


def _parts(source: Source) -> list[str]:
    """Cut around its symbols; failing those, around one name or number; failing that, into halves."""
    text = source.text
    if not source.copied:
        return split_line(text, lambda part: len(part.split()), (len(text.split()) + 1) // 2)
    symbols = [span for span in source.copied if not text[span[0]].isalnum()]
    cuts = {0, len(text)}
    for start, end in symbols or [source.copied[len(source.copied) // 2]]:
        cuts |= {start, end + text.startswith(" ", end)}
    return [text[start:end] for start, end in pairwise(sorted(cuts))]


def _completed(candidate: Candidate) -> Candidate:
    features = _NOTHING | dict(candidate.features)
    features["mean_logp"] = candidate.score / max(1.0, features["tokens"])
    return Candidate(candidate.text, candidate.score, features)
