import json
from itertools import product

import numpy as np
import pytest
from sacrebleu.metrics import BLEU

import otherwords as ow
from otherwords.files.staple import WeightedSet
from otherwords.phrase.mira import Pool, mira
from otherwords.phrase.ngram_matches import References
from otherwords.text.vocabulary import Vocabulary
from otherwords.training import data as training_data
from otherwords.training.phrase import estimate, train
from otherwords.training.phrase.settings import Settings
from otherwords.training.phrase.train import train_phrase

SUBJECTS = {
    "I see": "Vejo",
    "She has": "Ela tem",
    "We want": "Queremos",
    "He sells": "Ele vende",
    "They paint": "Pintam",
}
NOUNS = {
    "car": "carro",
    "book": "livro",
    "hat": "chapéu",
    "boat": "barco",
    "plate": "prato",
    "clock": "relógio",
}
COLOURS = {"red": "vermelho", "old": "velho", "new": "novo", "white": "branco", "small": "pequeno"}
TIMES = {"today": "hoje", "now": "agora", "here": "aqui", "again": "de novo", "too": "também"}
PAIRS = [
    (
        f"{subject} a {colour} {noun} {time}.",
        f"{SUBJECTS[subject]} um {NOUNS[noun]} {COLOURS[colour]} {TIMES[time]}.",
    )
    for subject, noun, colour, time in product(SUBJECTS, NOUNS, COLOURS, TIMES)
]


def write_pairs(path, pairs):
    path.write_text("".join(f"{source}\t{target}\n" for source, target in pairs), "utf-8")
    return path


def manifest(model):
    return json.loads((model / "model.json").read_text("utf-8"))


@pytest.mark.parametrize("objective", ["bleu", "f1"])
def test_tuning_repairs_bad_weights(tmp_path, monkeypatch, objective):
    good = train.untuned_weights(1)
    wordy = np.where(np.arange(len(good)) == 7, 1.0, good / 4)  # a reward for every jump
    monkeypatch.setattr(train, "untuned_weights", lambda n: wordy)
    corpus = write_pairs(tmp_path / "corpus.tsv", PAIRS)
    train_phrase([corpus], tmp_path / "model", settings=Settings(objective=objective))
    before, *after = manifest(tmp_path / "model")["tuning"]
    assert max(after) > before + 20
    assert ow.load(tmp_path / "model").translate([PAIRS[7][0]]) == [PAIRS[7][1]]


def test_overlap_with_dev_and_excluded_files_is_dropped(cli, tmp_path):
    corpus = write_pairs(tmp_path / "corpus.tsv", [*PAIRS[:60], ("A secret line.", "Uma linha secreta.")])
    dev = write_pairs(tmp_path / "dev.tsv", [(PAIRS[0][0].upper(), "Outra."), ("Another.", PAIRS[1][1])])
    (tmp_path / "test.txt").write_text("a secret line\n")
    model = tmp_path / "model"
    run = cli("train", "phrase", "-i", corpus, "-o", model, "--dev", dev, "--exclude", tmp_path / "test.txt")
    assert run.code == 0 and "Tuned on 2 sentences" in run.err
    assert manifest(model)["data"]["dropped"] == {"overlap": 3}
    assert "secreta" not in (model / "target.words.txt").read_text("utf-8")


def test_a_held_out_slice_shares_no_side_with_the_rest(tmp_path):
    pairs = [*PAIRS, *((source, target.replace("um", "o")) for source, target in PAIRS)]
    data = training_data.read_data([write_pairs(tmp_path / "corpus.tsv", pairs)], "en", "pt")
    split = training_data.hold_out(data, n_sentences=60, n_sets=10)
    assert 50 < len(split.dev) <= 60 and all(len(one.translations) == 2 for one in split.dev)
    assert len(split.pairs) == len(pairs) - 2 * len(split.dev)
    assert not {one.prompt for one in split.dev} & {pair.source for pair in split.pairs}


def test_a_set_of_a_thousand_counts_no_more_than_a_set_of_two():
    many = WeightedSet("a", "Many", [("first", 0.5), *((f"rare {i}", 0.0005) for i in range(1000))], True)
    few = WeightedSet("b", "Few", [("usual", 0.75), ("other", 0.25)], True)
    targets = [pair.target for pair in training_data.sample_by_weight([many, few], 16)]
    assert [len(targets), *map(targets.count, ["first", "usual", "other"])] == [32, 8, 12, 4]


def test_numbers_are_never_changed_by_a_noisy_corpus(tmp_path):
    noisy = [(f"I see 12 {noun}s.", f"Vejo 21 {NOUNS[noun]}s.") for noun in NOUNS]
    train_phrase([write_pairs(tmp_path / "corpus.tsv", PAIRS[:100] + noisy)], tmp_path / "model")
    [candidates] = ow.load(tmp_path / "model").nbest(["I see 12 cars."], 50)
    assert all("12" in one.text and "21" not in one.text for one in candidates)


def test_a_further_language_model_gets_its_own_feature(cli, tmp_path):
    (tmp_path / "text.txt").write_text("vejo um carro novo hoje .\n")
    assert cli("lm", "build", "--order", 3, "-i", tmp_path / "text.txt", "-o", tmp_path / "lm.arpa").code == 0
    corpus = write_pairs(tmp_path / "corpus.tsv", PAIRS[:100])
    assert (
        cli("train", "phrase", "-i", corpus, "--lm", tmp_path / "lm.arpa", "-o", tmp_path / "model").code == 0
    )
    [[seen], [unseen]] = ow.load(tmp_path / "model").nbest(["I see a new car today.", "I see a red hat now."])
    assert seen.features["lm2"] > unseen.features["lm2"] + 5


def test_raw_monolingual_text_teaches_all_but_what_is_excluded(cli, tmp_path):
    (tmp_path / "text.txt").write_text("Vejo um carro novo hoje.\nVejo um barco velho aqui.\n")
    (tmp_path / "test.txt").write_text("vejo um barco velho aqui\n")
    options = "--monolingual", tmp_path / "text.txt", "--exclude", tmp_path / "test.txt"
    corpus = write_pairs(tmp_path / "corpus.tsv", PAIRS[:100])
    assert cli("train", "phrase", "-i", corpus, *options, "-o", tmp_path / "model").code == 0
    [[seen], [unseen]] = ow.load(tmp_path / "model").nbest(
        ["I see a new car today.", "I see a old boat here."]
    )
    assert seen.features["lm2"] > unseen.features["lm2"] + 5


def test_a_killed_run_resumes_to_the_same_model(tmp_path, monkeypatch):
    corpus = write_pairs(tmp_path / "corpus.tsv", PAIRS[:100])
    train_phrase([corpus], tmp_path / "whole")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(estimate, "build_table", lambda *arguments: 1 / 0)
        train_phrase([corpus], tmp_path / "resumed")
    assert not (tmp_path / "resumed").exists()
    for finished in "align", "estimate", "estimate_tables":
        monkeypatch.delattr(estimate, finished)
    train_phrase([corpus], tmp_path / "resumed")
    assert manifest(tmp_path / "resumed") == manifest(tmp_path / "whole")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["corpus.tsv", "resumed", "whole"]


@pytest.mark.parametrize(
    "pairs", [[("Hi", "Oi")], [("Hi", "Oi")] * 500, [("Hi", "Oi"), ("", "Nada"), ("1 |", "2")]]
)
def test_tiny_and_repetitive_corpora_train(cli, tmp_path, pairs):
    run = cli("train", "phrase", "-i", write_pairs(tmp_path / "corpus.tsv", pairs), "-o", tmp_path / "model")
    assert run.code == 0 and run.err.count("using 0.5, 1 and 1.5") == 1
    assert ow.load(tmp_path / "model").translate(["Hi"]) == ["Oi"]


def test_bad_input_writes_nothing(cli, tmp_path):
    corpus = write_pairs(tmp_path / "corpus.tsv", PAIRS[:5])
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "mine.txt").write_text("keep")
    (tmp_path / "empty.tsv").touch()
    for inputs, output, message in (
        (corpus, tmp_path / "notes", "not a model folder"),
        (corpus, "-", "cannot go to standard output"),
        (corpus, tmp_path, "would overwrite the input"),
        (tmp_path / "empty.tsv", tmp_path / "model", "nothing to train on"),
    ):
        run = cli("train", "phrase", "-i", inputs, "-o", output)
        assert run.code == 2 and message in run.err
    assert sorted(path.name for path in tmp_path.rglob("*")) == [
        "corpus.tsv",
        "empty.tsv",
        "mine.txt",
        "notes",
    ]


def test_tuning_statistics_are_sacrebleus(rng):
    def sentences(n):
        return [rng.choice(list("abc"), rng.integers(1, 9)).tolist() for _ in range(n)]

    words, references, candidates = Vocabulary(), sentences(30), sentences(100)
    owners = np.arange(100) % 10
    rows = References(words.encode(references), np.arange(30) % 10).statistics(
        words.encode(candidates), owners
    )
    for row, candidate, owner in zip(rows, candidates, owners, strict=True):
        oracle = BLEU(tokenize="none").corpus_score(
            [" ".join(candidate)], [[" ".join(r)] for r in references[owner::10]]
        )
        assert row.tolist() == [oracle.sys_len, oracle.ref_len, *oracle.counts, *oracle.totals]


def test_mira_finds_the_feature_that_predicts_quality(rng):
    quality = rng.integers(0, 8, 2000)
    features = np.column_stack([quality + rng.normal(0, 0.1, 2000), rng.normal(0, 3, (2000, 2))])
    statistics = np.column_stack([np.full((2000, 2), 8.0), *[quality] * 4, np.full((2000, 4), 8.0)])
    weights = mira(
        Pool(features, statistics, np.zeros(2000), np.arange(0, 2001, 20)), np.array([0.0, 0.5, -0.5]), rng
    )
    assert weights[0] > 5 * np.abs(weights[1:]).max()
