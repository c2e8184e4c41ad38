"""The best distinct strings in a search graph.

An A* search runs backward from the end of the sentence; a hypothesis's own score is an exact heuristic. Each
state is entered once for each distinct suffix, so the many derivations of one string cost almost nothing
(Mohri and Riley 2002).
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords.kernel import as_int, kernel
from otherwords.phrase.containers import MAP_ITEM, clear, empty_heap, exchange, heap_item, index_of, pop, push
from otherwords.phrase.hashing import table_size
from otherwords.phrase.hypothesis import extend
from otherwords.phrase.options import Options, charge_option
from otherwords.phrase.scorer import Scorer
from otherwords.phrase.table import MAX_PHRASE_LENGTH
from otherwords.text.hashing import SEED, extend_hash

PATH = np.dtype(
    [
        ("suffix", np.uint64),  # the key of the words after `hypothesis`
        ("suffix_score", np.float64),
        ("hypothesis", np.int32),
        ("rest", np.int32),  # the path that this one leads into, or -1
    ]
)


class Paths(NamedTuple):
    paths: NDArray[Any]
    queue: NDArray[np.int64]
    entered: NDArray[Any]
    ends: NDArray[np.int32]  # (n,) the complete paths


class Derivations(NamedTuple):
    words: NDArray[np.int32]  # (n, max_words)
    lengths: NDArray[np.int32]
    features: NDArray[np.float64]  # (n, n_features)


def best_derivations(
    scorer: Scorer, found: Options, graph: NDArray[Any], best: int, n: int
) -> tuple[list[NDArray[np.int32]], NDArray[np.float64]]:
    """The words and feature values of up to `n` derivations with distinct words, best first."""
    n_source_words = len(found.first)
    size = 8 * n * (n_source_words + 1)
    while True:
        paths = Paths(
            np.empty(size, PATH),
            empty_heap(size),
            np.empty(table_size(size), MAP_ITEM),
            np.empty(n, np.int32),
        )
        if (n_found := _find_paths(found, graph, best, paths)) >= 0:
            break
        size *= 4
    derivations = Derivations(
        np.empty((n_found, n_source_words * MAX_PHRASE_LENGTH), np.int32),
        np.zeros(n_found, np.int32),
        np.empty((n_found, len(scorer.weights))),
    )
    _replay(scorer, found, graph, paths, np.empty(1, graph.dtype), derivations)
    rows = zip(derivations.words, derivations.lengths.tolist(), strict=True)
    return [words[:length] for words, length in rows], derivations.features


@kernel
def _find_paths(found: Options, graph: NDArray[Any], best: int, space: Paths) -> int:
    """Returns how many it put in `space.ends`, or -1 if `space` was too small."""
    clear(space.entered)
    n_paths = n_queued = n_found = 0
    n_paths, n_queued = _offer(graph, space, n_paths, n_queued, best, SEED, 0.0, n_found - 1)
    while n_queued and n_found < len(space.ends):
        if n_paths + 2 > len(space.paths):
            return -1
        item, n_queued = pop(space.queue, n_queued)
        index = index_of(item)
        path = space.paths[index]
        last = graph[path.hypothesis]
        rival, previous = as_int(last.rival), as_int(last.previous)
        if rival >= 0:
            n_paths, n_queued = _offer(
                graph, space, n_paths, n_queued, rival, path.suffix, path.suffix_score, as_int(path.rest)
            )
        option, suffix = found.options[last.option], path.suffix
        for i in range(option.words + option.n_words - 1, option.words - 1, -1):
            suffix = extend_hash(suffix, found.words[i])
        if exchange(space.entered, extend_hash(suffix, ~previous), index) >= 0:
            continue
        if previous == 0:
            space.ends[n_found] = index
            n_found += 1
        else:
            suffix_score = path.suffix_score + last.score - graph[previous].score
            n_paths, n_queued = _offer(graph, space, n_paths, n_queued, previous, suffix, suffix_score, index)
    return n_found


@kernel(inline=True)
def _offer(
    graph: NDArray[Any],
    space: Paths,
    n_paths: int,
    n_queued: int,
    hypothesis: int,
    suffix: np.uint64,
    suffix_score: float,
    rest: int,
) -> tuple[int, int]:
    path = space.paths[n_paths]
    path.hypothesis, path.suffix, path.suffix_score, path.rest = hypothesis, suffix, suffix_score, rest
    return n_paths + 1, push(
        space.queue, n_queued, heap_item(graph[hypothesis].score + suffix_score, n_paths)
    )


@kernel
def _replay(
    scorer: Scorer, found: Options, graph: NDArray[Any], space: Paths, spare: NDArray[Any], out: Derivations
) -> None:
    """The search keeps only total scores, so each path is scored again to tally its features."""
    for row in range(len(out.lengths)):
        for feature in range(len(scorer.tally)):
            scorer.tally[feature] = 0.0
        index = space.ends[row]
        while index >= 0:
            step = graph[space.paths[index].hypothesis]
            option = found.options[step.option]
            charge_option(scorer, option)
            extend(scorer, found, graph[step.previous], option, spare[0])
            for i in range(option.words, option.words + option.n_words):
                out.words[row, out.lengths[row]] = found.words[i]
                out.lengths[row] += 1
            index = space.paths[index].rest
        for feature in range(len(scorer.tally)):
            out.features[row, feature] = scorer.tally[feature]
