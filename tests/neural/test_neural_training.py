import json
import subprocess
import sys

import pytest

pytest.importorskip("torch")

import safetensors.torch
import torch

from otherwords import load
from otherwords.errors import InputError
from otherwords.training.neural.loop import Run
from otherwords.training.neural.settings import choose_settings, given_settings

SENTENCE, TRANSLATION = "The old wolf follows the bird.", "O lobo velho segue o pássaro."


def manifest(model):
    return json.loads((model / "model.json").read_text())


def weights(model):
    return safetensors.torch.load_file(model / "weights-1.safetensors")


@pytest.mark.parametrize("exact", [False, True])
def test_a_transformer_learns_and_is_exported(toy_model, exact):
    assert load(toy_model, exact=exact).translate([SENTENCE]) == [TRANSLATION]
    assert manifest(toy_model)["history"][-1]["bleu"] > 95
    assert (toy_model / "curves.png").read_bytes().startswith(b"\x89PNG")
    assert [path.name for path in toy_model.parent.glob("toy*")] == ["toy"]


def test_an_lstm_learns(train_tiny, tmp_path):
    model = train_tiny(
        tmp_path / "m",
        architecture="lstm",
        optimiser="adam",
        schedule="luong10",
        steps=350,
        validate_every=350,
    )
    assert manifest(model)["history"][-1]["bleu"] > 80
    assert not (model / "int8").exists()
    assert load(model).translate([SENTENCE])[0].startswith("O lobo")


@pytest.mark.parametrize(
    "settings", [{}, {"precision": "bfloat16"}, {"architecture": "lstm", "optimiser": "adam"}]
)
def test_a_killed_run_resumes_to_the_same_weights(train_tiny, tmp_path, monkeypatch, settings):
    settings = {"steps": 24, "validate_every": 8, "dropout": 0.3, **settings}
    whole, learn, steps = train_tiny(tmp_path / "whole", **settings), Run.learn, []

    def dying(run, batch):
        steps.append(run.step)
        if len(steps) == 13:
            raise KeyboardInterrupt
        learn(run, batch)

    monkeypatch.setattr(Run, "learn", dying)
    with pytest.raises(KeyboardInterrupt):
        train_tiny(tmp_path / "resumed", **settings)
    assert not (tmp_path / "resumed").exists()
    resumed = train_tiny(tmp_path / "resumed", **settings)
    assert steps[13:] == list(range(8, 24))
    assert manifest(resumed) == manifest(whole)


def test_a_changed_setting_starts_afresh_and_keeps_the_unfinished_run(train_tiny, tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("otherwords.training.neural.fit._finish", lambda *_: 1 / 0)
        train_tiny(tmp_path / "m", steps=2)
    assert manifest(train_tiny(tmp_path / "m", steps=2, dropout=0.2))["settings"]["dropout"] == 0.2
    assert len(list((tmp_path / "m.training").iterdir())) == 1


def test_training_stops_when_cross_entropy_stalls_and_keeps_the_best_bleu(train_tiny, tmp_path, monkeypatch):
    scores = iter([(3, 10), (2, 20), (2.5, 30), (2.6, 25), (2, 1), (2, 1)])
    monkeypatch.setattr("otherwords.training.neural.examples.DevSet.measure", lambda *_: next(scores))
    found = manifest(train_tiny(tmp_path / "m", steps=50, validate_every=1, patience=2))
    assert [result["step"] for result in found["history"]] == [1, 2, 3, 4]
    assert found["chosen_steps"] == [3]


def test_fine_tuning_and_ensembles(train_tiny, toy_model, tmp_path):
    tuned = train_tiny(tmp_path / "tuned", base=toy_model, steps=6, validate_every=2, combine="ensemble")
    assert len(manifest(tuned)["members"]) == 3
    assert (
        load(tuned).translate([SENTENCE])
        == load(f"{tuned}+{toy_model}").translate([SENTENCE])
        == [TRANSLATION]
    )
    with pytest.raises(InputError, match="differs from"):
        load(f"{tuned}+builtin")
    with pytest.raises(InputError, match="width cannot be changed"):
        train_tiny(tmp_path / "wider", base=toy_model, width=64)


def test_staple_sets_are_learned_in_proportion_to_their_weights(cli, toy_model, tmp_path):
    sets = "".join(
        f"p{n}|The {n} sees the cat.\nO gato vê o cão.|0.8\nO lobo vê o cão.|0.2\n\n"
        for n in ("dog", "fish", "bird")
    )
    (tmp_path / "sets.txt").write_text(sets)
    (tmp_path / "dev.tsv").write_text("The horse sees the cat.\tO cavalo vê.\n")
    options = (
        "--steps",
        150,
        "--set=validate_every=150",
        "--set=learning_rate=0.003",
        "--set=precision=float32",
    )
    run = cli(
        "train",
        "neural",
        "-i",
        tmp_path / "sets.txt",
        "--dev",
        tmp_path / "dev.tsv",
        "--base",
        toy_model,
        "-o",
        tmp_path / "m",
        "--threads",
        1,
        *options,
    )
    assert run.code == 0, run.err
    heavy, light = load(tmp_path / "m").score(
        ["The dog sees the cat."] * 2, ["O gato vê o cão.", "O lobo vê o cão."]
    )
    assert 0.5 < heavy - light < 2.5  # log(4) is 1.4


def test_two_processes_train_as_one_does(cli, toy_corpus, tiny_options, tmp_path):
    command = [
        "train",
        "neural",
        "-i",
        str(toy_corpus),
        *tiny_options,
        "--steps=6",
        "--set=dropout=0",
        "--set=validate_every=3",
    ]
    assert cli(*command, "-o", tmp_path / "one").code == 0
    torchrun = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--standalone",
        "--local-addr=127.0.0.1",
        "--nproc-per-node=2",
    ]
    subprocess.run(
        [*torchrun, "-m", "otherwords", *command, "--device=cpu", "-o", tmp_path / "two"],
        check=True,
        timeout=600,
    )
    torch.testing.assert_close(weights(tmp_path / "two"), weights(tmp_path / "one"), atol=3e-3, rtol=0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--set", "droput=0.1"], "no setting 'droput'"),
        (["--set", "dropout=lots"], "Give a number"),
        (["--set", "dropout=nan"], "up to 0.9"),
        (["--set", "dropout"], "NAME=VALUE"),
        (["--set", "width=30"], "multiple of heads"),
        (["--set", "schedule=fast"], "luong10"),
        (["--steps", "0"], "above 0"),
        (["--set", "max_tokens=1"], "Raise max_tokens"),
        (["--base", "nowhere"], "is not a folder"),
    ],
)
def test_bad_settings_are_refused(cli, toy_corpus, tmp_path, options, message):
    run = cli("train", "neural", "-i", toy_corpus, "-o", tmp_path / "m", "--threads", 1, *options)
    assert run.code == 2
    assert message in run.err
    assert list(tmp_path.iterdir()) == []


def test_too_few_pairs_are_refused(cli, tmp_path):
    (tmp_path / "one.tsv").write_text("A cat.\tUm gato.\n")
    assert "too few pairs" in cli("train", "neural", "-i", tmp_path / "one.tsv", "-o", tmp_path / "m").err


def test_defaults_grow_with_the_data_and_presets_win():
    small, large = (choose_settings({}, n, 8 * n, {}) for n in (2000, 2_000_000))
    assert small.width < large.width and small.vocabulary < large.vocabulary and small.steps < large.steps
    paper = choose_settings(given_settings("adapt", {}), 2000, 16000, {})
    assert (paper.decoder_layers, paper.vocabulary, paper.batch_sentences) == (6, 32000, 64)
    assert paper.rate_at(paper.warmup) == 0.0003
