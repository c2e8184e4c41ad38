"""The steps from examples to a ranker: first without models, then corrections that read their evidence."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from otherwords.answers.constraints import Rules
from otherwords.answers.learning.cases import try_advice, try_rules
from otherwords.answers.learning.checkpoints import Checkpoints, Outcomes
from otherwords.answers.learning.episodes import HEAVIEST, Heard, hear
from otherwords.answers.learning.examples import N_GROUPS, Example
from otherwords.answers.learning.fitting import Fitting
from otherwords.answers.learning.report import Figures, accept_threshold
from otherwords.answers.ranker import Forests, Ranker
from otherwords.answers.systems import Panel
from otherwords.parallel import core_count


@dataclass(frozen=True)
class Material:
    """What a ranker learns from. `unseen` has the examples that no model of `panel` was trained on."""

    examples: Sequence[Example]
    rules: Rules
    panel: Panel = field(default_factory=Panel)
    unseen: Sequence[Example] = ()
    unsupported: Sequence[Container[str]] = ((),) * N_GROUPS  # rules that only one group supports


def fit_ranker(
    material: Material, base: Ranker, work: Path, threads: int | None = None
) -> tuple[Ranker, dict[str, Figures]]:
    """`base` with what the material teaches, and its held-out figures for each kind of episode.

    Finished steps are kept in the folder `work`, and the same call resumes from them.
    """
    panel, unseen, threads = material.panel, material.unseen, threads or core_count()
    heard = dict(zip([e.prompt for e in unseen], hear(unseen, panel), strict=True)) if panel else {}
    cases, rates = try_rules(
        material.examples, material.rules, base.hit_rates, material.unsupported, panel, heard
    )
    ranker = replace(base, hit_rates=rates)
    saved = Checkpoints(work, _identity(material, ranker, heard))
    fitting = Fitting(cases, base.forests, threads)
    saved.run("changes", fitting, fitting.fit_changes)
    if panel.systems:  # simulated files alone would teach it nothing about real systems
        saved.run("seeds", fitting, fitting.fit_seeds)
    outcomes = saved.run("candidates", fitting, fitting.fit_candidates)
    accept_from = accept_threshold(outcomes[HEAVIEST], base.accept_from)
    ranker = replace(ranker, forests=fitting.final, accept_from=accept_from)
    if heard:
        cases, rates = try_advice(cases, base.borrowed_rates)
        fitting = Fitting(cases, base.corrections or Forests(), threads, under=fitting.held_out)
        saved.run("judged changes", fitting, fitting.fit_changes)
        saved.run("judged seeds", fitting, fitting.fit_advised_seeds)
        outcomes |= saved.run("judged candidates", fitting, fitting.fit_candidates)
        ranker = replace(ranker, corrections=fitting.final, borrowed_rates=rates)
    return ranker, _figures(outcomes, accept_from)


def _identity(material: Material, start: Ranker, heard: Mapping[str, Heard]) -> Iterator[bytes]:
    """The hit rates stand for the rules, and a judge's scores of some answers for the judge."""
    yield from (start.hit_rates.traits.tobytes(), start.hit_rates.counts.tobytes())
    yield from (forest.trees.tobytes() for forest in start.informed)
    for example in material.examples:
        said = example.prompt, example.weights, sorted(example.undecided), heard.get(example.prompt)
        yield repr(said).encode()
    for example in material.unseen[:3]:
        yield from (
            judge.score(example.prompt, example.texts[:9]).tobytes() for judge in material.panel.judges
        )


def _figures(outcomes: Outcomes, accept_from: float) -> dict[str, Figures]:
    ordered = sorted(outcomes, key=lambda name: (name != HEAVIEST, name))
    return {name: Figures.of(outcomes[name], accept_from) for name in ordered}
