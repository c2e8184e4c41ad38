"""What each forest predicts, which features its linear part sums, and how large it may grow."""

from otherwords.answers import candidates, change_features, evidence, seeds
from otherwords.answers.advised_search import LINEAR_CANDIDATE, LINEAR_SEED
from otherwords.answers.learning.boosting import Goal

GOALS = {
    "change_confidence": Goal("binary", change_features.LINEAR, change_features.RISING, most_trees=180),
    "change_ratio": Goal("l2", change_features.LINEAR, change_features.RISING, most_trees=60),
    "seed_confidence": Goal("binary", seeds.LINEAR, seeds.RISING, most_trees=200),
    "confidence": Goal("binary", candidates.LINEAR_CONFIDENCE, candidates.RISING_CONFIDENCE, most_trees=60),
    "weight": Goal("gamma", candidates.LINEAR_WEIGHT, candidates.RISING_WEIGHT, most_trees=50),
}
_CHANGE_LINEAR = (*evidence.LINEAR_CHANGE, "pair_odds", "rule_odds", "prior_odds")
_BORROWED_LINEAR = (*evidence.LINEAR_CHANGE, *change_features.LINEAR)
_CHANGE_RISING = evidence.RISING_CHANGE | change_features.RISING


def _advised(name: str, more: tuple[str, ...], most_trees: int) -> Goal:
    goal = GOALS[name]
    linear = *goal.linear, *evidence.LINEAR_SENTENCE, *more
    return Goal(goal.objective, linear, {*goal.rising, *evidence.RISING_SENTENCE}, most_trees)


ADVISED_GOALS = {
    "change_confidence": Goal("binary", _CHANGE_LINEAR, _CHANGE_RISING, most_trees=60),
    "change_ratio": Goal("l2", _CHANGE_LINEAR, _CHANGE_RISING, most_trees=60),
    "borrowed_confidence": Goal("binary", _BORROWED_LINEAR, _CHANGE_RISING, most_trees=150),
    "borrowed_ratio": Goal("l2", _BORROWED_LINEAR, _CHANGE_RISING, most_trees=60),
    "seed_confidence": _advised("seed_confidence", LINEAR_SEED, most_trees=100),
    "seed_ratio": _advised("seed_confidence", LINEAR_SEED, most_trees=60)._replace(objective="l2"),
    "confidence": _advised("confidence", LINEAR_CANDIDATE, most_trees=80),
    "weight": _advised("weight", LINEAR_CANDIDATE, most_trees=60),
}
