from itertools import combinations

import lightgbm
import numpy as np
import pytest

from otherwords.answers.forest import DEPTH, Forest, matrix
from otherwords.answers.hit_rates import HitRates
from otherwords.answers.learning.boosting import N_FOLDS, Goal, Rows, cross_fit, to_forest
from otherwords.answers.learning.report import Outcome, accept_threshold
from otherwords.answers.ranker import NEVER
from otherwords.answers.seeds import Listing, gather_seeds, seed_features
from otherwords.answers.selection import select
from otherwords.translator import Candidate


def expected_f1(confidence, weight, chosen):
    precision, recall = confidence[chosen].mean(), (confidence * weight)[chosen].sum()
    return 2 * precision * recall / (precision + recall)


@pytest.mark.parametrize("n_required", [0, 1, 3])
def test_selection_matches_the_best_of_all_subsets(rng, n_required):
    for _ in range(20):
        confidence, weight = rng.random(8), rng.dirichlet(np.ones(12))[:8]
        required = np.arange(8) < n_required
        subsets = [list(s) for k in range(1, 9) for s in combinations(range(8), k)]
        best = max(expected_f1(confidence, weight, s) for s in subsets if required[s].sum() == n_required)
        chosen = select(confidence, weight, required)
        assert required[chosen].sum() == n_required
        assert expected_f1(confidence, weight, chosen) == pytest.approx(best, rel=0.005)


def fitted(rng, names):
    features = {name: rng.integers(-3, 4, 2000) / 10 + rng.random(2000) * (name != "a") for name in names}
    rows = matrix(features, names)
    settings = {"max_depth": DEPTH, "num_leaves": 11, "verbosity": -1, "num_threads": 1}
    booster = lightgbm.train(settings, lightgbm.Dataset(rows, rows[:, 0] * rows[:, 1]), 30)
    return features, booster, to_forest(booster, names, 30)


def test_a_forest_predicts_what_lightgbm_does(rng):
    features, booster, forest = fitted(rng, ("a", "b", "c"))
    assert forest.predict(features) == pytest.approx(
        booster.predict(matrix(features, forest.names)), abs=1e-6
    )


def test_forests_over_different_features_add_up(rng):
    (one, _, first), (other, _, second) = fitted(rng, ("a", "b")), fitted(rng, ("c", "a"))
    features = one | other
    assert (first + second).predict(features) == pytest.approx(
        first.predict(features) + second.predict(features)
    )


def test_a_held_out_forest_has_not_seen_its_fold(rng):
    fold, x = np.arange(900) % N_FOLDS, rng.random(900)
    rows = Rows({"x": x, "fold": fold * 1.0}, np.zeros(900), x + 10 * (fold == 0) * x, np.ones(900), fold)
    final, held_out = cross_fit(rows, Goal("l2", ("x",), (), 30), Forest(), threads=1)
    assert held_out[0].predict(rows.features).max() < 1.1 < final.predict(rows.features).max()


def test_leaving_a_prompt_out_equals_never_counting_it(rng):
    tables = [HitRates.summed(rng.integers(0, 50, 40, np.uint32), rng.random((40, 3))) for _ in range(5)]
    traits = np.arange(60, dtype=np.uint32).reshape(6, 10)
    left_out = HitRates.merged(tables).without(tables[0]).look_up(traits)
    assert left_out == pytest.approx(HitRates.merged(tables[1:]).look_up(traits), abs=1e-3)
    assert not left_out[-1].any()


def outcomes(rng, n_prompts, chance):
    confidences = rng.uniform(0.5, 1, (n_prompts, 10))
    return [Outcome(c, 1.0 * (rng.random(10) < chance(c)), np.zeros(10, bool)) for c in confidences]


def test_the_threshold_follows_the_evidence(rng):
    calibrated = accept_threshold(outcomes(rng, 500, lambda c: c), NEVER)
    overconfident = accept_threshold(outcomes(rng, 500, lambda c: c**2), NEVER)
    assert 0.8 <= calibrated <= 0.86 < overconfident < 1
    assert accept_threshold(outcomes(rng, 500, lambda c: 0.7), 0.85) == NEVER


def test_a_few_prompts_keep_an_inherited_threshold_and_earn_none(rng):
    few = outcomes(rng, 5, lambda c: 1)
    assert (accept_threshold(few, 0.87), accept_threshold(few, NEVER)) == (0.87, NEVER)


def test_seed_features_do_not_depend_on_the_scale_of_scores():
    def features(scale, shift):
        texts = {"Um gato.": -1, "Uma gata.": -2, "O gato.": -5}
        listings = [Listing("m", [Candidate(text, score * scale + shift) for text, score in texts.items()])]
        return np.array(list(seed_features(gather_seeds([], listings), "A cat.", [], listings).values()))

    assert features(1, 0) == pytest.approx(features(250, 40))
