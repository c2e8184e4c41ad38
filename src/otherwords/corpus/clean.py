"""Dropping the pairs that would harm a model or leak a test set, and accounting for each."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from otherwords.corpus.blocks import Block, blocks_of, read_blocks
from otherwords.corpus.languages import LanguageCheck
from otherwords.corpus.measures import NO_WORDS, Measures, measure
from otherwords.corpus.output import write_pairs
from otherwords.corpus.seen import Seen
from otherwords.errors import InputError
from otherwords.files.corpus import Corpus, Pair
from otherwords.parallel import batched, bounded_map, shard_map
from otherwords.plurals import counted
from otherwords.progress import step
from otherwords.text.hashing import join_hashes

REASONS = {
    "empty": "a side has no letter or digit",
    "overlap": "a side is in an excluded set",
    "length": "a side is too long",
    "ratio": "one side is much longer than the other",
    "copy": "the target repeats the source",
    "language": "a side is in another language",
    "duplicate": "the same pair came earlier",
}
"""A pair is counted under the first that applies."""

MAX_DROP = 0.3

_KEPT, _LANGUAGE, _DUPLICATE = -1, list(REASONS).index("language"), list(REASONS).index("duplicate")
_N_EXAMPLES = 3
_MOST_CHARACTERS_A_WORD = 15  # so that the word limit also holds for scripts without spaces
_LENGTH_SMOOTHING = 5  # characters added to both sides, since ratios of short lines mean little


@dataclass(frozen=True)
class Rules:
    max_words: int = 100
    max_ratio: float = 3.0
    duplicates: bool = True
    copies: bool = True


@dataclass
class Report:
    read: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    examples: dict[str, list[Pair]] = field(default_factory=dict)

    @property
    def kept(self) -> int:
        return self.read - self.dropped.total()

    def as_dict(self) -> dict[str, Any]:
        return {
            "read": self.read,
            "kept": self.kept,
            "dropped": {reason: self.dropped[reason] for reason in REASONS},
            "examples": {
                reason: [pair._asdict() for pair in pairs] for reason, pairs in self.examples.items()
            },
        }

    def summary(self, examples: bool = False) -> str:
        lines = [f"Kept {self.kept:,} of {counted(self.read, 'pair')}."]
        for reason, count in self.dropped.most_common():
            lines.append(f"  {count:>9,} {reason}: {REASONS[reason]}")
            lines += [f"{'':14}{_brief(s)} | {_brief(t)}" for s, t in self.examples[reason] if examples]
        return "\n".join(lines)


def _brief(text: str) -> str:
    text = " ".join(text.split())  # or a no-break space would be shown as an escape
    return repr(text if len(text) <= 45 else text[:44] + "…")


class Cleaner:
    """Judges pairs in the order given, and remembers them, to know duplicates.

    >>> cleaner = Cleaner(excluded=["good morning"])
    >>> pairs = [Pair("Hi!", "Oi!"), Pair("Good morning!", "Bom dia!"), Pair("Hi!", "Oi!")]
    >>> cleaner.accepts(pairs).tolist(), dict(cleaner.report.dropped)
    ([True, False, False], {'overlap': 1, 'duplicate': 1})
    """

    def __init__(
        self,
        rules: Rules | None = None,
        excluded: Iterable[str] = (),
        languages: tuple[str | None, str | None] | None = None,
    ):
        """A pair with a side in `excluded`, ignoring case, spacing and punctuation, is dropped."""
        self.rules, self.report = rules or Rules(), Report()
        self._languages = LanguageCheck(*languages) if languages else None
        self._seen, self._excluded = Seen(), Seen()
        for block in blocks_of((sentence, "") for sentence in excluded):
            self._excluded.add(measure(block).key[:, 0])

    def accepts(self, pairs: Sequence[tuple[str, str]]) -> NDArray[np.bool_]:
        verdicts = [kept for _, kept in self.judge(blocks_of(pairs), threads=1)]
        return np.concatenate(verdicts) if verdicts else np.zeros(0, bool)

    def filter(self, pairs: Iterable[Pair]) -> Iterator[Pair]:
        for batch in batched(pairs, 8192):
            yield from (pair for pair, kept in zip(batch, self.accepts(batch).tolist(), strict=True) if kept)

    def judge(
        self, blocks: Iterable[Block], threads: int | None = None
    ) -> Iterator[tuple[Block, NDArray[np.bool_]]]:
        """Each block, with which of its pairs to keep."""
        with ThreadPoolExecutor(1) as in_order:  # so that finding duplicates does not hold up reading
            judged = shard_map(self._judge_each, blocks, threads)
            yield from bounded_map(in_order, lambda each: self._judge_in_order(*each), judged, in_flight=4)

    def _judge_in_order(
        self, block: Block, reasons: NDArray[np.int64], hashes: NDArray[np.uint64]
    ) -> tuple[Block, NDArray[np.bool_]]:
        if self.rules.duplicates:
            candidates = np.flatnonzero(reasons == _KEPT)
            reasons[candidates[self._seen.add(hashes[candidates])]] = _DUPLICATE
        self._account(block, reasons)
        return block, reasons == _KEPT

    def check(self, max_drop: float = MAX_DROP) -> None:
        """Raise if so much was dropped that the settings, not the pairs, are probably at fault."""
        n_dropped = self.report.dropped.total()
        if n_dropped > max_drop * self.report.read:
            raise InputError(
                f"cleaning would drop {n_dropped / self.report.read:.0%} of the pairs, over the limit of "
                f"{max_drop:.0%}. Check the languages, the order of the columns and the excluded sets, "
                "or raise --max-drop.\n" + self.report.summary(examples=True).partition("\n")[2]
            )

    def clean_files(
        self,
        corpora: Iterable[Corpus],
        outputs: Sequence[str],
        max_drop: float = MAX_DROP,
        threads: int | None = None,
    ) -> None:
        """Write the pairs that pass, in order. Nothing is written if `check` fails."""

        def kept_pairs() -> Iterator[Block]:
            with step("Cleaning"):
                for block, kept in self.judge(chain.from_iterable(map(read_blocks, corpora)), threads):
                    yield block.take(kept)
            self.check(max_drop)

        write_pairs(kept_pairs(), outputs)

    def _judge_each(self, block: Block) -> tuple[Block, NDArray[np.int64], NDArray[np.uint64]]:
        """Apply the rules that need no memory of other pairs."""
        measures = measure(block)
        reasons = np.select(self._faults(measures), range(_LANGUAGE), _KEPT)
        if self._languages:
            reasons[self._languages.wrong(block, reasons == _KEPT)] = _LANGUAGE
        return block, reasons, join_hashes(*measures.text_hash.T)

    def _faults(self, measures: Measures) -> list[NDArray[np.bool_]]:
        """In the order of REASONS."""
        rules, (n_words, length, _, key) = self.rules, measures
        smoothed = length + _LENGTH_SMOOTHING
        by_side = [
            key == NO_WORDS,
            self._excluded.holds(key),
            (n_words > rules.max_words) | (length > rules.max_words * _MOST_CHARACTERS_A_WORD),
            smoothed > rules.max_ratio * smoothed[:, ::-1],
            # One word is often its own translation: a name, `OK`, `hotel`.
            (key == key[:, ::-1]) & (n_words > 1) & rules.copies,
        ]
        return [faulty[:, 0] | faulty[:, 1] for faulty in by_side]

    def _account(self, block: Block, reasons: NDArray[np.int64]) -> None:
        self.report.read += len(reasons)
        for index, reason in enumerate(REASONS):
            if len(dropped := np.flatnonzero(reasons == index)):
                self.report.dropped[reason] += len(dropped)
                examples = self.report.examples.setdefault(reason, [])
                examples += map(block.pair, dropped[: _N_EXAMPLES - len(examples)])
