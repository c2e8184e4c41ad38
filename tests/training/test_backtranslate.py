from collections import Counter

import pytest

from otherwords import Candidate, InputError, Translator
from otherwords.training.backtranslate import BackTranslator


class Marking(Translator):
    def __init__(self, source, target):
        self.source, self.target = source, target

    def nbest(self, sentences, n=1):
        return [
            [Candidate(text and f"{self.target}{rank}({text})", -float(rank)) for rank in range(min(n, 2))]
            for text in sentences
        ]


REVERSE, FORWARD = Marking("pt", "en"), Marking("en", "pt")


def test_rounds_take_the_next_best_and_account_for_everything():
    maker = BackTranslator(REVERSE, rounds=3, tag="<BT>")
    assert list(maker.pairs(["a\tb", ""])) == [("<BT> en0(a b)", "a b"), ("<BT> en1(a b)", "a b")]
    assert maker.counts == {"lines": 2, "kept": 2, "repeated": 1, "blank": 3}


def test_cyclic_rounds_go_on_from_the_last_target():
    pairs = list(BackTranslator(REVERSE, FORWARD, rounds=2).pairs(["a"]))
    assert pairs == [("en0(a)", "pt0(en0(a))"), ("en0(pt0(en0(a)))", "pt0(en0(pt0(en0(a))))")]


def test_a_model_that_cannot_sample_is_sampled_by_its_scores():
    drawn = Counter(pair.source for pair in BackTranslator(REVERSE, temperature=1.0).pairs(["a"] * 2000))
    assert drawn["en0(a)"] / drawn["en1(a)"] == pytest.approx(2.718, rel=0.15)


def test_the_forward_model_must_go_the_other_way():
    with pytest.raises(InputError, match="Pass one from en to pt"):
        BackTranslator(REVERSE, REVERSE)


def test_the_command_writes_a_corpus(cli):
    run = cli("corpus", "backtranslate", "--model", "builtin", stdin="She has a cat.\n\n")
    assert run.out == "Ela tem um gato.\tShe has a cat.\n"
    assert "1 blank" in run.err


def test_sampling_repeats_with_its_seed(cli):
    command = "corpus", "backtranslate", "--model", "builtin", "--sample", "--rounds", 6
    first, again, other = (
        cli(*command, "--seed", seed, stdin="You can leave now.\n").out for seed in (1, 1, 2)
    )
    assert first == again != other
    assert first.count("\n") > 1
