"""Trying the rules on each example, and counting hit rates that can leave the example out.

Examples are left out in groups, not one at a time. A rate that lacks just one prompt is a shade lower when
that prompt was a hit, and trees learn to read the label from it.
"""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

import numpy as np

from otherwords.answers.change_features import change_traits
from otherwords.answers.changes import Change, find_changes, words_of
from otherwords.answers.constraints import Constraints, Rules
from otherwords.answers.evidence import Evidence
from otherwords.answers.forest import Floats
from otherwords.answers.hit_rates import HitRates
from otherwords.answers.keys import answer_key
from otherwords.answers.learning.episodes import Episode, Heard, Simulator
from otherwords.answers.learning.examples import N_GROUPS, Example
from otherwords.answers.rows import CourseRow
from otherwords.answers.systems import Panel
from otherwords.progress import step

T = TypeVar("T")

_NEAR_MISSES = 20
_FEWEST_PROMPTS_IF_BORROWED = 2  # nearly all traits of these are met once, and would swell the table


class Trial(NamedTuple):
    """A right sentence and the changes open to it."""

    text: str
    changes: list[Change]
    evidence: Evidence | None = None


@dataclass(frozen=True)
class Case:
    """An example, with its trials and episodes, and the hit rates and rules that it may use."""

    example: Example
    constraints: Constraints
    trials: list[Trial]
    episodes: list[Episode]
    ignored_rules: Container[str]
    advised_episodes: list[Episode]
    hit_rates: HitRates = field(default_factory=HitRates.empty)
    borrowed_rates: HitRates = field(default_factory=HitRates.empty)


def try_rules(
    examples: Sequence[Example],
    rules: Rules,
    inherited: HitRates,
    unsupported: Sequence[Container[str]],
    panel: Panel,
    heard: Mapping[str, Heard],
) -> tuple[list[Case], HitRates]:
    """The cases, and the hit rates of them all.

    `unsupported[g]` names rules that only group g supports. `heard` has the prompts that are new to `panel`.
    """
    cases = []
    for example in shown(examples, "Trying rules"):
        constraints = Constraints(CourseRow("", example.prompt), rules)
        trials = [Trial(t, find_changes(words_of(t), constraints.lattice(t))) for t in example.seeds]
        misses = [c.choice.text for c in trials[0].changes if c.key not in example.weights]
        near_misses = misses[:: len(misses) // _NEAR_MISSES + 1]
        simulator = Simulator(example, heard.get(example.prompt, Heard()), near_misses)
        plain = simulator.without_models()
        advised = simulator.with_models(panel) if example.prompt in heard else []
        cases.append(Case(example, constraints, trials, plain, unsupported[example.group], advised))
    everything, others = _hit_rates(cases, inherited, borrowed=False)
    return [replace(case, hit_rates=others[case.example.group]) for case in cases], everything


def try_advice(cases: Sequence[Case], inherited: HitRates) -> tuple[list[Case], HitRates]:
    """The cases that models have spoken on, with those episodes alone, and the rates of borrowed changes."""
    advised = []
    for case in shown([case for case in cases if case.advised_episodes], "Borrowing from the models"):
        trials = [trial for episode in case.advised_episodes for trial in _advised_trials(case, episode)]
        advised.append(replace(case, trials=trials, episodes=case.advised_episodes))
    everything, others = _hit_rates(advised, inherited, borrowed=True)
    others[0] = HitRates.empty()  # as in a language that the ranker was not fitted on
    return [replace(case, borrowed_rates=others[case.example.group]) for case in advised], everything


def _advised_trials(case: Case, episode: Episode) -> Iterator[Trial]:
    """The first right sentence that the episode has, tried with what the models offer."""
    proposed = (c.text for listing in episode.listings for c in listing.candidates[:3])
    right = (text for text in (*episode.references, *proposed) if answer_key(text) in case.example.weights)
    if episode.advice and (text := next(right, None)):
        evidence = Evidence(case.constraints.prompt, episode.references, episode.listings, episode.advice)
        lattice = case.constraints.lattice(text, evidence.borrowed(text))
        yield Trial(text, find_changes(words_of(text), lattice), evidence)


def _hit_rates(cases: Sequence[Case], inherited: HitRates, borrowed: bool) -> tuple[HitRates, list[HitRates]]:
    """The rates of all the cases, and for each group those of the other groups."""
    counted: list[list[HitRates]] = [[HitRates.empty()] for _ in range(N_GROUPS)]
    for case in cases:
        tried = [(t.text, [c for c in t.changes if c.is_borrowed == borrowed]) for t in case.trials]
        counted[case.example.group].append(_count(case.example, tried))
    groups = list(map(HitRates.merged, counted))
    everything = HitRates.merged([inherited, *groups])
    fewest = _FEWEST_PROMPTS_IF_BORROWED if borrowed else 1
    return everything.pruned(fewest), [everything.without(group).pruned(fewest) for group in groups]


def shown(items: Sequence[T], description: str) -> Iterator[T]:
    with step(description, len(items)) as advance:
        for item in items:
            yield item
            advance(1)


def judge_changes(example: Example, text: str, changes: Sequence[Change]) -> tuple[Floats, Floats, Floats]:
    """For each change to `text`: whether it was decided, whether it is right, and its log weight ratio."""
    weight, known = example.judge([change.key for change in changes])
    return known, np.sign(weight), np.log(np.where(weight > 0, weight / example.weights[answer_key(text)], 1))


def _count(example: Example, changes: list[tuple[str, list[Change]]]) -> HitRates:
    flat = [change for _, found in changes for change in found]
    if not flat:
        return HitRates.empty()
    counts = np.concatenate([np.stack(judge_changes(example, *item), axis=1) for item in changes])
    traits = change_traits(flat, example.prompt_words)
    every = np.hstack([traits.own, traits.with_prompt.reshape(len(flat), -1)])
    table = HitRates.summed(every.ravel(), counts.repeat(every.shape[1], axis=0))
    tried = table.counts[:, 0] > 0
    return HitRates(table.traits[tried], table.counts[tried] / table.counts[tried, :1])
