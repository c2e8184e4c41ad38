"""Selecting the pairs of a general corpus that are most like in-domain text."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from otherwords.corpus.blocks import Block, read_blocks
from otherwords.corpus.difference import cross_entropy_differences
from otherwords.corpus.domain import SIDES, read_domain
from otherwords.corpus.output import write_pairs
from otherwords.corpus.spool import spooled
from otherwords.corpus.sweep import Point, best_point, sweep
from otherwords.errors import InputError
from otherwords.files.atomic import write_text
from otherwords.files.corpus import Corpus
from otherwords.plurals import counted

_MOST_HELD_OUT = 2000
_FEWEST_FOR_HOLDING_OUT = 10


@dataclass(frozen=True)
class Size:
    """How much to keep. With none of these, a sweep decides."""

    count: int | None = None
    share: float | None = None
    threshold: float | None = None

    def __post_init__(self) -> None:
        if sum(value is not None for value in vars(self).values()) > 1:
            raise InputError("--count, --share and --threshold each set the size. Give only one.")
        if (self.count or 0) < 0 or not 0 <= (self.share or 0) <= 1 or math.isnan(self.threshold or 0):
            raise InputError("the size is out of range. Give a count of 0 or more, or a share from 0 to 1.")


@dataclass(frozen=True, eq=False)
class Selection:
    scores: NDArray[np.float32]
    kept: NDArray[np.bool_]
    sweep: list[Point]

    @property
    def threshold(self) -> float | None:
        """The highest score kept."""
        return float(self.scores.max(where=self.kept, initial=-np.inf)) if self.kept.any() else None

    def as_dict(self) -> dict[str, Any]:
        return {
            "read": len(self.kept),
            "kept": int(self.kept.sum()),
            "threshold": self.threshold,
            "suggested": best_point(self.sweep).pairs if self.sweep else None,
            "sweep": [point._asdict() for point in self.sweep],
        }

    def summary(self) -> str:
        lines = [f"{'pairs':>12}{'threshold':>11}{'held-out perplexity':>21}"] if self.sweep else []
        for point in self.sweep:
            note = "  suggested" if point == best_point(self.sweep) else ""
            lines.append(f"{point.pairs:12,}{point.threshold:11.3f}{point.perplexity:21,.1f}{note}")
        scored = "" if self.threshold is None else f", with scores up to {self.threshold:.3f}"
        return "\n".join([*lines, f"Kept {self.kept.sum():,} of {counted(len(self.kept), 'pair')}{scored}."])

    def write_scores(self, path: str) -> None:
        with write_text(path) as stream:
            for part in np.array_split(self.scores, len(self.scores) // 65536 + 1):
                stream.write("%.4f\n" * len(part) % tuple(part.tolist()))


def select_pairs(
    corpora: Sequence[Corpus],
    in_domain: Sequence[Corpus],
    outputs: Sequence[str],
    size: Size | None = None,
    *,
    with_sweep: bool = False,
    dev: Sequence[Corpus] = (),
    side: str = "both",
    order: int = 2,
    threads: int | None = None,
) -> Selection:
    """Write the closest pairs, in their original order. A sweep uses `dev`, or part of `in_domain`."""
    size, sides = size or Size(), SIDES[side]
    domain, held_out = read_domain(in_domain, sides), None
    if dev:
        held_out = read_domain(dev, sides)
    elif with_sweep or size == Size():
        domain, held_out = _hold_out(domain, in_domain[0].name)
    with spooled(chain.from_iterable(map(read_blocks, corpora))) as pool:
        scores = cross_entropy_differences(pool, domain, sides, order, threads) if pool.n_pairs else None
        if scores is None or np.isinf(scores).all():
            raise InputError("has no pairs to select from. Check the input.", corpora[0].name)
        points = [] if held_out is None else sweep(pool, scores, held_out, sides, threads)
        kept = _lowest(scores, Size(count=best_point(points).pairs) if size == Size() else size)
        write_pairs(pool.take(kept), outputs)
    return Selection(scores, kept, points)


def _hold_out(domain: Block, name: str) -> tuple[Block, Block]:
    if domain.n_pairs < _FEWEST_FOR_HOLDING_OUT:
        raise InputError(
            f"has too few pairs ({domain.n_pairs}) to hold some out for a sweep. "
            "Pass --dev, or give --count, --share or --threshold.",
            name,
        )
    held = np.random.default_rng(0).permutation(domain.n_pairs) < min(domain.n_pairs // 10, _MOST_HELD_OUT)
    return domain.take(~held), domain.take(held)


def _lowest(scores: NDArray[np.float32], size: Size) -> NDArray[np.bool_]:
    """Never a pair with an empty side. Of equal scores, the earlier is kept."""
    usable = np.isfinite(scores)
    if size.threshold is not None:
        return usable & (scores <= size.threshold)
    count = round((size.share or 0) * len(scores)) if size.count is None else size.count
    if count >= len(scores):
        return usable
    first_left_out = np.partition(scores, count)[count]
    kept = scores < first_left_out
    kept[np.flatnonzero(scores == first_left_out)[: count - kept.sum()]] = True
    return usable & kept
