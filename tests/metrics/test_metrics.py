import subprocess
import sys
from statistics import NormalDist

import numpy as np
import pytest
import sacrebleu

from otherwords.metrics.aer import GoldLinks, alignment_scores
from otherwords.metrics.bleu import bleu, chrf
from otherwords.metrics.score import Score, paired_bootstrap
from otherwords.metrics.staple import gold_weights, staple_key, staple_scores


def test_the_staple_key_drops_case_and_punctuation_only():
    assert staple_key(" «Dê-me» R$ 1,5 — já… ") == "dême r$ 15  já"


def test_the_later_of_two_colliding_weights_wins():
    assert gold_weights([("Oi!", 0.6), ("oi.", 0.1)]) == {"oi": 0.1}


def test_staple_figures_on_a_worked_case():
    gold = [[("a", 0.5), ("b", 0.3), ("c", 0.2)], [("d", 1.0)], [("e", 0.9), ("f", 0.1)]]
    scores = staple_scores(gold, [["A!", "a", "c", "x", "y"], ["d"], []])
    assert {name: score.value / 100 for name, score in scores.items()} == pytest.approx(
        {
            "precision": 3 / 5,
            "recall": 3 / 6,
            "weighted_recall": 1.7 / 3,
            "micro_f1": 6 / 11,
            "macro_f1": (4 / 7 + 1 + 0) / 3,
            "weighted_micro_f1": 2 / (5 / 3 + 3 / 1.7),
            "weighted_macro_f1": (0.7 / 1.2 + 1 + 0) / 3,
        }
    )


def test_the_staple_metric_is_light_to_import():
    code = "import sys, otherwords.metrics.staple; sys.exit(bool({'numba', 'sacrebleu'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("lowercase", [False, True])
def test_bleu_and_chrf_are_sacrebleus(rng, lowercase):
    def sentence():
        return " ".join(rng.choice(["O", "o", "gato", "dorme.", "bem,"], rng.integers(1, 12)))

    predicted, first = [sentence() for _ in range(50)], [sentence() for _ in range(50)]
    second = [sentence() if i % 2 else None for i in range(50)]
    references = [list(filter(None, own)) for own in zip(first, second, strict=True)]
    for ours, theirs in ((bleu, sacrebleu.BLEU), (chrf, sacrebleu.CHRF)):
        metric, score = theirs(lowercase=lowercase), ours(references, predicted, lowercase)
        assert score.value == pytest.approx(metric.corpus_score(predicted, [first, second]).score)
        assert score.signature == str(metric.get_signature())


def test_aer_sums_over_pairs():
    gold = [GoldLinks({(0, 0), (1, 1)}, {(2, 1)}), GoldLinks({(0, 1)})]
    scores = alignment_scores(gold, [{(0, 0), (2, 1), (2, 2)}, {(0, 1)}])
    assert [score.value for score in scores.values()] == pytest.approx([1 - 5 / 7, 3 / 4, 2 / 3])


def mean_of(values):
    return Score("mean", "Mean", "", np.column_stack([values, np.ones(len(values))]), lambda s: s[0] / s[1])


@pytest.mark.parametrize("gain", [0.0, 0.08, -0.15])
def test_the_bootstrap_of_a_mean_agrees_with_the_normal_approximation(rng, gain):
    baseline = rng.normal(0, 10, 400)
    system = baseline + rng.normal(gain, 1, 400)
    found = paired_bootstrap(mean_of(system), mean_of(baseline), 3000)
    normal = NormalDist(np.mean(system - baseline), np.std(system - baseline) / 20)
    assert found.p_value == pytest.approx(2 * min(normal.cdf(0), 1 - normal.cdf(0)), abs=0.03)
    assert found.interval == pytest.approx((normal.inv_cdf(0.025), normal.inv_cdf(0.975)), abs=0.01)


def test_a_system_does_not_differ_from_itself(rng):
    score = mean_of(rng.random(20))
    assert paired_bootstrap(score, score)[1:] == (0, (0, 0), 1)


def test_one_reference_needs_no_list():
    assert bleu(["O gato dorme no sofá."], ["O gato dorme no sofá."]).value == pytest.approx(100)
