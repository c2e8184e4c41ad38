"""Trying the rules on each example, and counting hit rates that can leave the example out.

Examples are left out in groups, not one at a time. A rate that lacks just one prompt is a shade lower when
that prompt was a hit, and trees learn to read the label from it.
"""

from collections.abc import Container, Sequence
from dataclasses import dataclass

import numpy as np

from otherwords.answers.change_features import change_traits
from otherwords.answers.changes import Change, find_changes, words_of
from otherwords.answers.constraints import Constraints, Rules
from otherwords.answers.forest import Floats
from otherwords.answers.hit_rates import HitRates
from otherwords.answers.keys import answer_key
from otherwords.answers.learning.episodes import Episode, episodes
from otherwords.answers.learning.examples import N_GROUPS, Example
from otherwords.answers.rows import CourseRow
from otherwords.answers.seeds import Listing
from otherwords.progress import step

_NEAR_MISSES = 20


@dataclass(frozen=True)
class Case:
    """An example, with the changes open to each of its seeds, and the hit rates and rules that it may use."""

    example: Example
    constraints: Constraints
    changes: dict[str, list[Change]]
    episodes: list[Episode]
    hit_rates: HitRates
    ignored_rules: Container[str]


def try_rules(
    examples: Sequence[Example],
    rules: Rules,
    inherited: HitRates,
    unsupported: Sequence[Container[str]],
    translated: Sequence[Sequence[Listing]],
) -> tuple[list[Case], HitRates]:
    """The cases, and the hit rates of them all. `unsupported[g]` names rules that only group g supports."""
    tried = []
    counted: list[list[HitRates]] = [[HitRates.empty()] for _ in range(N_GROUPS)]
    with step("Trying rules", len(examples)) as advance:
        for example, listings in zip(examples, translated, strict=True):
            constraints = Constraints(CourseRow("", example.prompt), rules)
            changes = {
                text: find_changes(words_of(text), constraints.lattice(text)) for text in example.seeds
            }
            counted[example.group].append(_count(example, changes))
            misses = [c.choice.text for c in changes[example.texts[0]] if c.key not in example.weights]
            near_misses = misses[:: len(misses) // _NEAR_MISSES + 1]
            tried.append((example, constraints, changes, episodes(example, listings, near_misses)))
            advance(1)
    groups = list(map(HitRates.merged, counted))
    everything = HitRates.merged([inherited, *groups])
    others = [everything.without(group).pruned() for group in groups]
    cases = [Case(*parts, others[parts[0].group], unsupported[parts[0].group]) for parts in tried]
    return cases, everything.pruned()


def judge_changes(example: Example, text: str, changes: Sequence[Change]) -> tuple[Floats, Floats, Floats]:
    """For each change to `text`: whether it was decided, whether it is right, and its log weight ratio."""
    weight, known = example.judge([change.key for change in changes])
    return known, np.sign(weight), np.log(np.where(weight > 0, weight / example.weights[answer_key(text)], 1))


def _count(example: Example, changes: dict[str, list[Change]]) -> HitRates:
    flat = [change for found in changes.values() for change in found]
    if not flat:
        return HitRates.empty()
    counts = np.concatenate([np.stack(judge_changes(example, *item), axis=1) for item in changes.items()])
    traits = change_traits(flat, example.prompt_words)
    every = np.hstack([traits.own, traits.with_prompt.reshape(len(flat), -1)])
    table = HitRates.summed(every.ravel(), counts.repeat(every.shape[1], axis=0))
    tried = table.counts[:, 0] > 0
    return HitRates(table.traits[tried], table.counts[tried] / table.counts[tried, :1])
