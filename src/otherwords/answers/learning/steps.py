"""The steps from examples to a ranker: first without models, then corrections that read their evidence."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from otherwords.answers.constraints import Rules
from otherwords.answers.learning.cases import try_advice, try_rules
from otherwords.answers.learning.checkpoints import Checkpoints, Outcomes
from otherwords.answers.learning.episodes import ALL_MODELS, HEAVIEST, HEAVIEST_ADVISED, Heard, hear
from otherwords.answers.learning.examples import N_GROUPS, Example
from otherwords.answers.learning.fitting import Fitting
from otherwords.answers.learning.pruning import idle_rules
from otherwords.answers.learning.report import Figures, accept_threshold
from otherwords.answers.ranker import Forests, Margins, Ranker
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


class Fitted(NamedTuple):
    ranker: Ranker
    figures: dict[str, Figures]  # on held-out prompts, for each kind of episode
    idle_rules: set[str]  # learned rules that cost time and never make a likely change


def fit_ranker(material: Material, base: Ranker, work: Path, threads: int | None = None) -> Fitted:
    """`base` with what the material teaches. The same call resumes from the finished steps in `work`."""
    panel, unseen, threads = material.panel, material.unseen, threads or core_count()
    heard = dict(zip([e.prompt for e in unseen], hear(unseen, panel), strict=True)) if panel else {}
    cases, rates = try_rules(
        material.examples, material.rules, base.hit_rates, material.unsupported, panel, heard
    )
    ranker = replace(base, hit_rates=rates)
    saved = Checkpoints(work, _identity(material, ranker, heard))
    fitting = Fitting(cases, base.forests, threads)
    saved.run("changes", fitting, fitting.fit_changes)
    idle = idle_rules(cases, fitting.held_out)
    if panel.systems:  # simulated files alone would teach it nothing about real systems
        saved.run("seeds", fitting, fitting.fit_seeds)
    outcomes = saved.run("candidates", fitting, fitting.fit_candidates)
    accept_from = accept_threshold(outcomes[HEAVIEST], base.accept_from)
    ranker = replace(ranker, forests=fitting.final, accept_from=accept_from)
    figures = _figures(outcomes, accept_from, Margins())
    if heard:
        cases, rates = try_advice(cases, base.borrowed_rates)
        under = [forests.correctable() for forests in fitting.held_out]
        fitting = Fitting(cases, base.corrections or Forests(), threads, under)
        saved.run("judged changes", fitting, fitting.fit_changes)
        saved.run("judged seeds", fitting, fitting.fit_advised_seeds)
        outcomes = saved.run("judged candidates", fitting, fitting.fit_candidates)
        margins = _margins(outcomes, base, accept_from)
        ranker = replace(ranker, corrections=fitting.final, borrowed_rates=rates, margins=margins)
        figures |= _figures(outcomes, accept_from, margins)
    return Fitted(ranker, figures, idle)


def _margins(outcomes: Outcomes, base: Ranker, accept_from: float) -> Margins:
    groups = outcomes[HEAVIEST_ADVISED], outcomes.get(ALL_MODELS, [])
    thresholds = map(accept_threshold, groups, [base.accept_from + margin for margin in base.margins])
    return Margins(*(max(round(threshold - accept_from, 2), 0) for threshold in thresholds))


def _identity(material: Material, start: Ranker, heard: Mapping[str, Heard]) -> Iterator[bytes]:
    """The hit rates stand for the rules, and a judge's scores of some answers for the judge."""
    yield from (start.hit_rates.traits.tobytes(), start.hit_rates.counts.tobytes())
    yield from (forest.trees.tobytes() for forest in (*start.forests, *start.informed))
    for example in material.examples:
        said = example.prompt, example.weights, sorted(example.undecided), heard.get(example.prompt)
        yield repr(said).encode()
    for example in material.unseen[:3]:
        yield from (
            judge.score(example.prompt, example.texts[:9]).tobytes() for judge in material.panel.judges
        )


def _figures(outcomes: Outcomes, accept_from: float, margins: Margins) -> dict[str, Figures]:
    ordered = sorted(outcomes, key=lambda name: (name not in (HEAVIEST, HEAVIEST_ADVISED), name))
    figures = {}
    for name in ordered:
        has_reference = outcomes[name][0].is_reference.any()
        margin = margins.with_reference if has_reference else margins.without_reference
        figures[name] = Figures.of(outcomes[name], accept_from + margin)
    return figures
