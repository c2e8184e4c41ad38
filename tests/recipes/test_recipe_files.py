"""Reading recipes: what is refused, and where the message points."""

import pytest

from otherwords.recipes.recipe import read_recipe

GOOD = """version = 1
source = "en"
target = "pt"

[stages.mixed]
kind = "mix"
inputs = ["corpus.tsv"]

[stages.model]
kind = "train-neural"
inputs = "@mixed"
settings.steps = 10

[sizes.quick]
model.settings.steps = 5

[sizes.full]
model.settings.dropout = 0.3
"""


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "", "r.toml: has no format version"),
        ("version = 1", "version = 2", ":1: version: is 2, but this release reads 1. Upgrade"),
        ("source =", "sorce =", ":2: sorce: there is no such setting. Did you mean source?"),
        ('source = "en"', "", ":5: mixed: needs the setting source"),
        ('"pt"', '"pt', ":3: is not valid TOML"),
        ('"mix"', '"mixx"', ":6: mixed.kind: there is no kind 'mixx'. Did you mean mix?"),
        ('"mix"', '"os.system"', ":6: mixed.kind: there is no kind 'os.system'"),
        ('"mix"', '"search"', ":6: mixed.kind: there is no kind 'search'"),
        ('kind = "mix"', "", ":5: mixed: needs the setting kind"),
        ('inputs = ["c', 'input = ["c', ":7: mixed.input: there is no such setting. Did you mean inputs?"),
        ('"corpus.tsv"', '{ input = "corpus.tsv", repeats = 2 }', ":7: mixed.inputs.repeats: there is no"),
        ("corpus.tsv", "corpsu.tsv", "corpsu.tsv is no file or folder. Did you mean corpus.tsv?"),
        ("corpus.tsv", "elsewhere/x.tsv", "Pass --data"),
        ("corpus.tsv", "@model", "depends on itself: mixed needs model needs mixed"),
        ('"@mixed"', '"mixed"', "For the stage, write @mixed."),
        ("@mixed", "@mixd", ":11: model.inputs: there is no stage 'mixd'. Did you mean mixed?"),
        ("@mixed", "@mixed/pairs", ":11: model.inputs: mixed has no output 'pairs'. Did you mean pairs.tsv?"),
        (
            "steps = 10",
            "step = 10",
            ":12: model.settings.step: there is no such setting. Did you mean steps?",
        ),
        ("steps = 5", 'steps = "5"', ":15: model.settings.steps: is '5', but should be a valid integer."),
        (
            "dropout =",
            "dropuot =",
            ":18: model.settings.dropuot: there is no such setting. Did you mean drop",
        ),
        ("0.3", "3.0", "model: dropout is 3.0"),
        ("model.settings.dropout", "modle.x", ":18: modle: there is no such stage. Did you mean model?"),
        ("model.settings.dropout = 0.3", "mixed.skip = true", ":11: model.inputs: mixed is skipped"),
        ('kind = "mix"', 'like = "mixed"', ":6: mixed.like: leads back to this stage"),
        ("stages.mixed", 'stages."../mixed"', ":5: ../mixed: a name has only letters"),
    ],
)
def test_a_fault_is_refused_before_any_work(cli, tmp_path, examples, old, new, message):
    assert old in GOOD
    (tmp_path / "r.toml").write_text(GOOD.replace(old, new))
    run = cli("run", tmp_path / "r.toml", "--data", examples, "-o", tmp_path / "work")
    assert run.code == 2 and message in run.err and run.err.count("\n") == 1
    assert not (tmp_path / "work").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--size", "ful"], "has no size 'ful'. Did you mean full?"),
        (["--until", "mode"], "has no stage 'mode'. Did you mean model?"),
        (["--set", "mixed.limit=few"], "--set mixed.limit=few: mixed.limit: is 'few', but should be"),
        (["--set", "mixed"], "Write STAGE.SETTING=VALUE"),
        (["--set", "mixed=1"], "Name one of its settings"),
        (["--reuse", "trian-*"], "matches no stage"),
        (["--until", "mixed", "--prune"], "needs a whole run"),
    ],
)
def test_a_bad_option_is_refused(cli, tmp_path, examples, options, message):
    (tmp_path / "r.toml").write_text(GOOD)
    run = cli("run", tmp_path / "r.toml", "--data", examples, "-o", tmp_path / "work", *options)
    assert run.code == 2 and message in run.err


def test_a_size_lies_over_the_stage_and_set_over_both(tmp_path):
    (tmp_path / "r.toml").write_bytes(GOOD.replace("\n", "\r\n").encode("utf-8-sig"))

    def settings(*arguments):
        return read_recipe(tmp_path / "r.toml", *arguments).steps["model"].values["settings"]

    assert settings() == {"steps": 5}
    assert settings("full") == {"steps": 10, "dropout": 0.3}
    assert settings("full", ["model.settings.steps=7", "model.settings.dropout=unset"]) == {"steps": 7}
    assert read_recipe(tmp_path / "r.toml", None, ["title=Mine", "title=unset"]).title == "r"


@pytest.mark.parametrize(("size", "n_pairs", "has_third"), [("quick", 24, False), ("full", 30, True)])
def test_a_recipe_of_format_1_runs(cli, stored, tmp_path, size, n_pairs, has_third):
    cli("run", stored / "recipe-1.toml", "--size", size, "-o", tmp_path, "--set", "third.max_drop=1")
    assert (tmp_path / "second/pairs.tsv").read_text().count("\n") == n_pairs
    assert (tmp_path / "third/pairs.tsv").exists() == has_third
