"""Forced scores, and the words that are borrowed from a model's sentences."""

import math
from itertools import combinations, product

import numpy as np
import pytest

import otherwords as ow
from otherwords.answers.borrowing import MOST_BORROWED, Lender, borrow
from otherwords.answers.changes import words_of
from otherwords.answers.judges import FLUENCY, FORWARD, PHRASAL, REVERSE, Judge, judges_of, language_judge
from otherwords.answers.systems import Panel
from otherwords.answers.variation import load_pack
from otherwords.lm.storage import build_lm, open_lm
from otherwords.phrase.rescoring import UNEXPLAINED, best_cover
from otherwords.training.phrase.train import Settings, train_phrase

NOUNS = {"car": "carro", "house": "casa", "dog": "cão", "book": "livro"}
VERBS = {"see": "vejo", "want": "quero", "have": "tenho", "sell": "vendo", "buy": "compro"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("judges")
    pairs = [(f"{verb} {noun}", f"{VERBS[verb]} {NOUNS[noun]}") for verb, noun in product(VERBS, NOUNS)]
    (folder / "pairs.tsv").write_text("".join(f"{source}\t{target}\n" for source, target in pairs))
    (folder / "text.txt").write_text("".join(f"{target}\n" for _, target in pairs))
    train_phrase([str(folder / "pairs.tsv")], folder / "phrase", settings=Settings(rounds=0), threads=1)
    build_lm([folder / "text.txt"], folder / "lm", 2, threads=1)
    return folder


def test_the_best_cover_matches_enumeration(rng):
    for _ in range(50):
        spans = [span for span in combinations(range(6), 2) if rng.random() < 0.4]
        scored = [(span, -25 * rng.random()) for span in spans]
        totals = []
        for chosen in (some for n in range(6) for some in combinations(scored, n)):
            covered = [word for span, _ in chosen for word in range(*span)]
            if len(covered) == len(set(covered)):
                totals.append(sum(logp for _, logp in chosen) + UNEXPLAINED * (5 - len(covered)))
        assert best_cover(5, scored) == pytest.approx(max(totals))


def test_each_judge_of_a_phrase_model_sees_its_own_kind_of_fault(folder):
    judges = {judge.role: judge for judge in judges_of(ow.load(folder / "phrase"))}

    def loss(role, text):
        right, other = judges[role].score("see car", ["vejo carro", text])
        return right - other

    assert loss(PHRASAL, "vejo carro livro") > 5 > loss(REVERSE, "vejo carro livro")
    assert loss(REVERSE, "vejo") > 5 > loss(PHRASAL, "vejo")
    assert loss(FLUENCY, "carro vejo") > 2 > loss(PHRASAL, "carro vejo")


def test_a_language_model_scores_in_natural_logs_whatever_the_case(folder):
    model = open_lm(folder / "lm")
    scores = language_judge(model, "pt", "lm").score("see car", ["Vejo CARRO", "quero carro"])
    difference = model.log10p("vejo", at_start=True) + model.log10p("carro", ["vejo"])
    difference -= model.log10p("quero", at_start=True) + model.log10p("carro", ["quero"])
    assert scores[0] - scores[1] == pytest.approx(difference * math.log(10), abs=1e-5)
    assert scores[0] == pytest.approx(math.log(1 / 20), abs=1.5)


def test_a_language_model_of_other_words_is_warned_of_once(folder, caplog):
    judge = language_judge(open_lm(folder / "lm"), "pt", "my-lm")
    judge.score("a", [f"vejo carro {n}" for n in range(9)])
    assert not caplog.text
    for prompt in "ab":
        judge.score(prompt, [f"ich sehe {n}" for n in range(9)])
    assert caplog.text.count("my-lm lacks most words") == 1


def test_models_are_seated_by_their_languages_and_kind(folder):
    panel = Panel.open([folder / "lm", folder / "phrase", folder / "lm"], "pt", "en", threads=1)
    assert (panel.systems, [judge.role for judge in panel.judges]) == ([], [FLUENCY, REVERSE])
    right, wrong = panel.judges[1].score("vejo carro", ["see car", "see book"])
    assert right > wrong + 5


def test_the_built_in_model_judges_alike_with_or_without_a_full_stop():
    [judge] = judges_of(ow.load("builtin", threads=1))
    scores = judge.score("I have a cat.", ["Eu tenho um gato.", "eu tenho um gato", "Eu tenho um carro."])
    assert judge.role == FORWARD
    assert scores[0] == pytest.approx(scores[1], abs=0.05)
    assert scores[0] > scores[2] + 3


def test_a_judge_is_asked_once_and_its_failures_stay_finite():
    asked = []

    def scorer(prompt, texts):
        asked.extend(texts)
        if "long" in texts:
            raise ow.InputError("too long")
        return [{"a": -1.0, "b": -math.inf, "c": math.nan}[text] for text in texts]

    judge = Judge(FORWARD, scorer)
    assert np.isfinite(judge.score("p", ["a", "b", "a", "c"])).all()
    assert (judge.score("p", ["a"]).tolist(), asked) == ([-1], ["a", "b", "c"])
    assert judge.score("p", ["a", "long"]).tolist() == [0, 0]


def variants(text, *others):
    swaps = borrow(text, [Lender(other, 1) for other in others])
    return {variant.text for variant in load_pack("qaa").lattice("", text, swaps=swaps).search()}


def test_borrowed_words_combine_and_keep_their_case():
    assert variants("Mi zuta in Rio.", "Ka zuta in Oslo.") == {
        "Mi zuta in Rio.",
        "Ka zuta in Rio.",
        "Mi zuta in Oslo.",
        "Ka zuta in Oslo.",
    }


@pytest.mark.parametrize(
    "other", ["Zuta fifo.", "Mi zuta fifo bon.", "Ka mi zuta fifo.", "Fifo mi zuta.", "Mi fifo.", "Mi zuta."]
)
def test_a_word_may_be_borrowed_into_or_out_of_any_place(other):
    assert variants("Mi zuta fifo.", other) == {"Mi zuta fifo.", other}


def test_borrowing_is_bounded_and_brings_only_the_lenders_words(rng):
    def sentence():
        return " ".join(rng.choice(list("abcdefgh"), rng.integers(0, 9)))

    for _ in range(200):
        text, others = sentence(), [sentence() for _ in range(12)]
        swaps = borrow(text, [Lender(other, 1) for other in others])
        assert len(swaps) <= MOST_BORROWED
        for swap in swaps:
            assert swap.before != swap.after
            assert f" {swap.before} " in f" ^ {text} $ ".replace("  ", " ")
            assert set(words_of(swap.after.strip("^$"))) <= set(words_of(" ".join(others)))
