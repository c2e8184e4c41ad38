"""The general stages give what the commands give, and the report shows it."""

import json
import re
from collections import Counter

import numpy as np
import pytest

from otherwords.metrics.score import Score, bootstrap_interval
from otherwords.recipes.blocks import Bars, Estimate, Lines
from otherwords.recipes.plots import draw

LANGUAGES = "--from", "en", "--to", "pt"


@pytest.fixture
def stage(cli, tmp_path, examples, monkeypatch):
    """Runs one stage on the examples, and gives its folder."""
    monkeypatch.chdir(examples)

    def run(settings, error=""):
        recipe = tmp_path / "r.toml"
        recipe.write_text(f'version = 1\nsource = "en"\ntarget = "pt"\nstages.it = {{ {settings} }}')
        result = cli("run", recipe, "--data", ".", "-o", tmp_path / "work", "--threads", "1")
        assert result.code == (2 if error else 0) and error in result.err, result.err
        return tmp_path / "work/it"

    return run


@pytest.mark.parametrize(
    ("settings", "output", "command"),
    [
        (
            'kind = "clean", inputs = "corpus.tsv", max_words = 9, max_drop = 1',
            "pairs.tsv",
            "corpus clean -i corpus.tsv --max-words 9 --max-drop 1",
        ),
        (
            'kind = "select", inputs = "corpus.tsv", in_domain = "corpus.tsv", count = 20, sweep = true',
            "pairs.tsv",
            "corpus select -i corpus.tsv --in-domain corpus.tsv --count 20 --sweep",
        ),
        (
            'kind = "rank", inputs = "corpus.tsv", in_domain = "corpus.tsv"',
            "ranking.json",
            "corpus rank -i corpus.tsv --in-domain corpus.tsv --format json",
        ),
        ('kind = "answers", input = "course.csv"', "sets.jsonl", "answers -i course.csv --format jsonl"),
    ],
)
def test_a_stage_gives_what_its_command_gives(stage, cli, settings, output, command):
    assert (stage(settings) / output).read_text() == cli(*command.split(), *LANGUAGES).out != ""


def test_translating_keeps_blank_lines_and_staple_ids(stage, cli, tmp_path, stored):
    model = stored / "phrase-1"
    (lines := tmp_path / "lines.txt").write_text("I have a cat.\n\nGood morning!\n")
    (gold := tmp_path / "gold.txt").write_text("p7|I have a cat.\nTenho um gato.|1.0\n")
    folder = stage(f'kind = "translate", model = "{model}", input = "{lines}", nbest = 3')
    assert (folder / "nbest.jsonl").read_text() == cli(
        "translate", "-m", model, "-i", lines, "--nbest", 3
    ).out
    folder = stage(f'kind = "translate", model = "{model}", input = "{gold}"')
    assert (folder / "sets.txt").read_text().startswith("p7|I have a cat.\n")


def test_translating_skips_a_title_and_header_as_scoring_does(stage, tmp_path, stored):
    (corpus := tmp_path / "c.tsv").write_text("Test set\nen\tpt\nI have a cat.\tTenho um gato.\n")
    folder = stage(f'kind = "translate", model = "{stored}/phrase-1", input = "{corpus}"')
    assert (folder / "best.txt").read_text().count("\n") == 1


def test_a_model_for_other_languages_is_refused(stage, stored):
    settings = f'kind = "translate", model = "{stored}/phrase-1", input = "corpus.tsv", target = "fr"'
    stage(settings, error="translates from en to pt. Change `source` and `target`")


def test_scoring_lines_as_sets_names_the_right_output(stage, tmp_path):
    for name in "best.txt", "sets.txt":
        (tmp_path / name).write_text("Oi!\n")
    settings = f'kind = "score", metric = "staple", gold = "corpus.tsv", systems.A = "{tmp_path}/best.txt"'
    stage(settings, error="@STAGE/sets.txt")


def test_answers_credit_translations_by_their_names_in_the_recipe(cli, tmp_path, stored):
    (tmp_path / "in.txt").write_text("I have a cat.\n")
    (tmp_path / "r.toml").write_text(
        f"""version = 1
        source = "en"
        target = "pt"
        stages.a = {{ kind = "translate", model = "{stored}/phrase-1", input = "in.txt" }}
        stages.b = {{ like = "a", nbest = 2 }}
        stages.sets = {{ kind = "answers", input = "in.txt", translations = ["@a", "@b"] }}"""
    )
    cli("run", tmp_path / "r.toml", "-o", tmp_path / "work")
    found = json.loads((tmp_path / "work/sets/sets.jsonl").read_text())
    assert {name for answer in found["answers"] for name in answer["sources"]} - {"rules"} == {"a", "b"}
    assert (tmp_path / "work/sets/sets.txt").read_text().splitlines()[1:-1] == [
        a["text"] for a in found["answers"]
    ]


def test_mixing_repeats_samples_swaps_and_shuffles(stage, examples):
    corpus = (examples / "corpus.tsv").read_text().splitlines()
    parts = '["corpus.tsv", { input = "corpus.tsv", limit = 5, repeat = 2 }]'
    folder = stage(f'kind = "mix", inputs = {parts}, swap = true, shuffle = true')
    sides = [(folder / name).read_text().splitlines() for name in ("target.txt", "source.txt")]
    mixed = list(map("\t".join, zip(*sides, strict=True)))
    assert list((Counter(mixed) - Counter(corpus)).values()) == [2] * 5
    assert len(mixed) == len(corpus) + 10 and mixed[:20] != corpus[:20]


def test_a_split_keeps_a_source_on_one_side(stage, tmp_path):
    (tmp_path / "c.tsv").write_text("".join(f"cat {n % 10}\tgato {n}\n" for n in range(30)))
    folder = stage(f'kind = "split", input = "{tmp_path}/c.tsv", held_out = 3')
    rest, held = (re.findall(r"cat \d", (folder / name).read_text()) for name in ("rest.txt", "held_out.txt"))
    assert (len(rest), len(held)) == (21, 9) and not {*rest} & {*held}


def test_the_example_ends_in_a_self_contained_report(cli, examples, tmp_path):
    tag = "<script>x</script>"
    systems = f'scores.systems."{tag}"=@plain-output'
    run = cli("run", examples / "recipe.toml", "-o", tmp_path, "--set", f"title={tag}", "--set", systems)
    assert run.out == f"{tmp_path}/report.html\n"
    page = (tmp_path / "report.html").read_text()
    scores = json.loads((tmp_path / "scores/scores.json").read_text())["Plain"]
    files = tmp_path / "test/held_out.txt", tmp_path / "plain-output/best.txt"
    assert scores["bleu"] == json.loads(cli("score", "bleu", *files, "--format", "json").out)["bleu"]
    assert "{:.2f} to {:.2f}".format(*scores["intervals"]["bleu"]) in page
    assert "<svg" in page and "<script" not in page and "&lt;script&gt;" in page
    assert all(link.startswith("#") for link in re.findall(r'(?:href|src)="([^"]*)"', page))


def test_plots_take_any_name_and_no_data():
    assert "_$x^$ 猫" in draw(Bars(caption="", axis="", bars={"_$x^$ 猫": Estimate(value=1)}))
    assert draw(Lines(caption="", x="", y="", series={"a": [], "b": []}, log_x=True)).startswith("<svg")


def test_the_interval_of_a_mean_is_as_theory_has_it(rng):
    values = rng.normal(size=400)
    mean = Score("mean", "Mean", "", np.column_stack([values, np.ones(400)]), lambda sums: sums[0] / sums[1])
    expected = values.mean() + np.array([-1.96, 1.96]) * values.std() / 20
    assert bootstrap_interval(mean) == pytest.approx(expected, abs=0.015)
