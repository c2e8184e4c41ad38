"""How often changes with a given trait were right, in a table of hashed traits. It holds no text."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from otherwords.answers.forest import Floats

Traits = NDArray[np.uint32]

# A trait with this bit counts only if two prompts have it. Most traits are such, and most are seen once.
MINOR = np.uint32(1)


@dataclass(frozen=True)
class HitRates:
    """Each prompt counts as one try of a trait, so that one with many sentences does not swamp the rest."""

    traits: Traits  # sorted, distinct
    counts: NDArray[np.floating]  # (traits, 3)

    @classmethod
    def empty(cls) -> "HitRates":
        return cls(np.zeros(0, np.uint32), np.zeros((0, 3), np.float32))

    @classmethod
    def summed(cls, traits: Traits, counts: NDArray[np.floating]) -> "HitRates":
        distinct, index = np.unique(traits, return_inverse=True)
        sums = [np.bincount(index, column, len(distinct)) for column in counts.T]
        return cls(distinct, np.stack(sums, axis=1).astype(np.float32))

    @classmethod
    def merged(cls, tables: list["HitRates"]) -> "HitRates":
        return cls.summed(
            np.concatenate([t.traits for t in tables]), np.concatenate([t.counts for t in tables])
        )

    def without(self, part: "HitRates") -> "HitRates":
        """This table less one that was merged into it."""
        counts = self.counts.copy()
        counts[self.traits.searchsorted(part.traits)] -= part.counts
        return HitRates(self.traits, counts.round(3))

    def pruned(self, fewest_prompts: int = 1) -> "HitRates":
        kept = self.counts[:, 0] > fewest_prompts - 0.5 + (self.traits & MINOR)
        return HitRates(self.traits[kept], self.counts[kept])

    def look_up(self, traits: Traits) -> Floats:
        """For each trait, along a new last axis: tries, hits, and the hits' summed log weight ratios."""
        if not len(self.traits):
            return np.zeros((*traits.shape, 3))
        at = np.minimum(self.traits.searchsorted(traits), len(self.traits) - 1)
        return self.counts.take(at, axis=0) * (self.traits.take(at) == traits)[..., None].astype(np.float64)
