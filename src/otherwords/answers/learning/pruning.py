"""Finding the learned rules that are not worth their time.

A rule that held a few times for a common word fires in most sentences, and writing and scoring its changes
is most of the work of a set. Some are right where the ranker can tell. The rest can go.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from otherwords.answers.change_features import change_features
from otherwords.answers.changes import UNLABELLED, words_of
from otherwords.answers.forest import Forest
from otherwords.answers.learning.cases import Case, shown
from otherwords.answers.ranker import Forests
from otherwords.answers.search import predict_changes

_FEWEST_PROMPTS = 4
_LIKELY = 0.25  # a change that is less sure is hardly ever chosen
_LEAST_USE = 0.02  # as a share of the prompts that a rule is tried on


def idle_rules(cases: Sequence[Case], held_out: Sequence[Forests]) -> set[str]:
    """The rules that were tried on several prompts' references, and were of use on hardly any."""
    tried, used = Counter[str](), Counter[str]()
    for case in shown(cases, "Dropping idle rules"):
        uses = set(_uses(case, held_out[case.example.group % len(held_out)]))
        tried.update({rule for rule, _ in uses})
        used.update(rule for rule, useful in uses if useful)
    return {rule for rule, n in tried.items() if n >= _FEWEST_PROMPTS and used[rule] < _LEAST_USE * n}


def _uses(case: Case, forests: Forests) -> Iterator[tuple[str, bool]]:
    """Each firing of a learned rule, and whether its change was likely, right and not the pack's too."""
    example = case.example
    for text, changes, _ in case.trials[: len(example.references)]:
        learned = [[o.rule for o in change.offers if o.kind in UNLABELLED] for change in changes]
        if not any(learned):
            continue
        features = change_features(changes, words_of(text), example.prompt_words, case.hit_rates)
        confidence, _ = predict_changes(features, forests.change_confidence, Forest())
        for change, rules, p in zip(changes, learned, confidence.tolist(), strict=True):
            useful = p >= _LIKELY and change.key in example.weights and len(rules) == len(change.offers)
            yield from ((rule, useful) for rule in rules)
