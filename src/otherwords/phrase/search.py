"""Stack decoding with cube pruning (Huang and Chiang 2007).

Stack k holds hypotheses that cover k source words. A cube is a group of hypotheses (one coverage and end,
best first) by the options of one span (best first). Unlike Moses, we score a cube's corner only when its
estimate comes to the top of the queue, which spares most corners.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords.kernel import as_int, kernel
from otherwords.phrase.containers import MAP_ITEM, clear, empty_heap, exchange, heap_item, index_of, pop, push
from otherwords.phrase.coverage import cover, is_free, keeps_zones
from otherwords.phrase.features import DISTORTION
from otherwords.phrase.future_cost import future_score
from otherwords.phrase.hashing import table_size
from otherwords.phrase.hypothesis import HYPOTHESIS, begin, extend, group_key, state_key
from otherwords.phrase.options import Options
from otherwords.phrase.scorer import Scorer
from otherwords.text.hashing import SEED

CORNER = np.dtype([("previous", np.int32), ("option", np.int32), ("future", np.float64)])


class Limits(NamedTuple):
    pops: int  # hypotheses made for each stack
    distortion: int  # the longest jump, in source words
    zones: NDArray[np.int64]  # (n, 2) the first and last words of stretches that move only as wholes


class Space(NamedTuple):
    """Where a search works. One thread reuses it for all its sentences."""

    hypotheses: NDArray[Any]  # stack after stack; afterwards, the search graph
    groups: NDArray[np.int32]  # the best hypothesis of each group, stack after stack
    stack_groups: NDArray[np.int64]  # where each stack starts in `groups`
    corners: NDArray[Any]
    corner_queue: NDArray[np.int64]
    candidates: NDArray[Any]
    queue: NDArray[np.int64]
    popped: NDArray[np.int64]
    table: NDArray[Any]


def empty_space(n_words: int, max_length: int, limits: Limits) -> Space:
    n_corners = limits.pops * max_length * (limits.distortion + 1)
    n_candidates = n_corners + 2 * limits.pops
    return Space(
        np.empty(n_words * limits.pops + 1, HYPOTHESIS),
        np.empty(n_words * limits.pops + 1, np.int32),
        np.empty(n_words + 2, np.int64),
        np.empty(n_corners, CORNER),
        empty_heap(n_corners),
        np.empty(n_candidates, HYPOTHESIS),
        empty_heap(n_candidates),
        empty_heap(limits.pops),
        np.empty(table_size(2 * limits.pops), MAP_ITEM),
    )


@kernel
def search(scorer: Scorer, found: Options, spans: NDArray[np.float64], limits: Limits, space: Space) -> int:
    """Returns the best complete hypothesis. All other complete ones are its rivals."""
    begin(scorer, space.hypotheses[0])
    space.groups[0], space.stack_groups[0], space.stack_groups[1] = 0, 0, 1
    best, n_hypotheses = 0, space.stack_groups[1]
    for covered in range(1, len(found.first) + 1):
        n_corners = _list_corners(scorer, found, spans, limits, space, covered)
        n_popped = _fill_stack(scorer, found, limits, space, n_corners)
        _recombine(space, covered, covered == len(found.first), n_popped, n_hypotheses)
        best, n_hypotheses = n_hypotheses, n_hypotheses + n_popped
    return best


@kernel(inline=True)
def _list_corners(
    scorer: Scorer, found: Options, spans: NDArray[np.float64], limits: Limits, space: Space, covered: int
) -> int:
    """Queue the corner of each cube that leads to stack `covered`, by its estimate."""
    n_words, max_length = found.first.shape
    distortion_weight = scorer.weights[DISTORTION]
    n_corners = 0
    for length in range(1, min(max_length, covered) + 1):
        for group in range(space.stack_groups[covered - length], space.stack_groups[covered - length + 1]):
            old = space.hypotheses[space.groups[group]]
            gap = as_int(old.gap)
            # A span that leaves a gap must end within a jump of it.
            for start in range(gap, min(max(gap, gap + limits.distortion - length), n_words - length) + 1):
                option, jump = found.first[start, length - 1], abs(start - old.end)
                if (
                    option < 0
                    or jump > limits.distortion
                    or not is_free(gap, old.window, start, start + length)
                    or not keeps_zones(
                        limits.zones, gap, old.window, start, start + length, limits.distortion
                    )
                ):
                    continue
                new_gap, window = cover(gap, old.window, start, start + length)
                corner = space.corners[n_corners]
                corner.previous, corner.option = space.groups[group], option
                corner.future = future_score(spans, new_gap, window, start + length, distortion_weight)
                estimate = (
                    old.score + found.options[option].estimate + distortion_weight * jump + corner.future
                )
                n_corners = push(space.corner_queue, n_corners, heap_item(estimate, n_corners))
    return n_corners


@kernel(inline=True)
def _fill_stack(scorer: Scorer, found: Options, limits: Limits, space: Space, n_corners: int) -> int:
    """Move the best candidates from `queue` to `popped`, offering each one's neighbours in its cube."""
    n_made = n_queued = n_popped = 0
    while n_popped < limits.pops and n_queued + n_corners > 0:
        if n_corners and (n_queued == 0 or space.corner_queue[0] > space.queue[0]):
            item, n_corners = pop(space.corner_queue, n_corners)
            corner = space.corners[index_of(item)]
            future, offers = corner.future, ((as_int(corner.previous), as_int(corner.option)), (-1, -1))
        else:
            item, n_queued = pop(space.queue, n_queued)
            n_popped, index = push(space.popped, n_popped, item), index_of(item)
            future, offers = float(space.candidates[index].future), _neighbours(found, space, index)
        for previous, option in offers:
            if previous >= 0:
                new = space.candidates[n_made]
                extend(scorer, found, space.hypotheses[previous], found.options[option], new)
                new.previous, new.option, new.future = previous, option, future
                n_queued = push(space.queue, n_queued, heap_item(new.score + new.future, n_made))
                n_made += 1
    return n_popped


@kernel(inline=True)
def _neighbours(found: Options, space: Space, index: int) -> tuple[tuple[int, int], tuple[int, int]]:
    """The next option, and the next hypothesis in the cube's first column only, so no cell comes twice."""
    previous, at = as_int(space.candidates[index].previous), as_int(space.candidates[index].option)
    option = found.options[at]
    in_first_column = at == found.first[option.start, option.end - option.start - 1]
    sibling = as_int(space.hypotheses[previous].sibling) if in_first_column else -1
    return (-1 if option.last else previous, at + 1), (sibling, at)


@kernel(inline=True)
def _recombine(space: Space, covered: int, complete: bool, n_popped: int, first: int) -> None:
    """Store the popped candidates best first from `first`, each chained to the last of its state or group."""
    size = len(space.table)
    while size > 8 * n_popped:
        size >>= 1
    table, n_groups = space.table[:size], space.stack_groups[covered]
    clear(table)
    for at in range(first, first + n_popped):
        item, n_popped = pop(space.popped, n_popped)
        space.hypotheses[at] = space.candidates[index_of(item)]
        hypothesis = space.hypotheses[at]
        hypothesis.rival = hypothesis.sibling = -1
        better = exchange(table, SEED if complete else state_key(hypothesis), at)
        if better >= 0:
            space.hypotheses[better].rival = at
            continue
        better = exchange(table, group_key(hypothesis), at)
        if better >= 0:
            space.hypotheses[better].sibling = at
        else:
            space.groups[n_groups] = at
            n_groups += 1
    space.stack_groups[covered + 1] = n_groups
