import json
import re

import pytest

from otherwords.metrics.bleu import bleu
from otherwords.recipes.cosql.examples import read_examples, read_text_pairs
from otherwords.recipes.cosql.findings import compare_findings
from otherwords.recipes.recipe import read_recipe
from otherwords.recipes.runner import Runner
from otherwords.text.subwords import UNKNOWN, Subwords

pytest.importorskip("torch")


@pytest.fixture(scope="module")
def recipe(examples):
    return examples.parent / "recipes/cosql.toml"


def run_tiny(recipe, work, *changes, until=()):
    Runner(read_recipe(recipe, "tiny", changes), work, until).run(threads=1)
    return work


@pytest.fixture(scope="module")
def work(recipe, tmp_path_factory):
    return run_tiny(recipe, tmp_path_factory.mktemp("cosql"))


def manifest(work, stage):
    return json.loads((work / stage / "model/model.json").read_text())


def test_the_report_has_every_system_and_the_papers_figures(work):
    scores = json.loads((work / "results/scores.json").read_text())
    assert [name[0] for name in scores] == [*"123456789", "G", "T"]
    assert all(system["missing"] == 0 and system["chrf"] > 10 for system in scores.values())
    assert scores["Grammar"]["check"] == 100 > scores["1. Baseline"]["check"]
    report = (work / "report.html").read_text()
    assert all(text in report for text in ("7.60", "9.72", "12.12", "Generalisation helps"))


def test_the_full_size_has_the_papers_settings(recipe):
    steps = read_recipe(recipe, "full").steps
    given = [steps[f"model{number}"].stage().training_settings() for number in range(1, 10)]
    assert [(each["dropout"], each["steps"]) for each in given] == [(0.4, 12000)] * 6 + [(0.5, 20000)] * 3
    shared = {"text": "words", "optimiser": "adam", "learning_rate": 0.001, "schedule": "luong10"}
    assert all(shared.items() <= each.items() for each in given)


def test_validation_is_a_whole_database(work, examples):
    records = read_examples(examples / "cosql/train.jsonl")
    training, validation = (
        {response for _, response in read_text_pairs(work / "plain/prepared" / name)}
        for name in ("pairs.tsv", "validation.tsv")
    )
    [held_out] = {record["db_id"] for record in records if record["response"] in validation}
    assert training == {record["response"] for record in records if record["db_id"] != held_out}


def test_slices_part_the_pairs_and_only_responses_are_back_translated(work):
    whole = read_text_pairs(work / "truecased/prepared/pairs.tsv")
    plain, shuffled = (
        [read_text_pairs(work / stage / name) for name in ("pairs.tsv", "monolingual.tsv")]
        for stage in ("slice", "shuffled-slice")
    )
    assert plain[0] + plain[1] == whole != shuffled[0] + shuffled[1]
    assert sorted(shuffled[0] + shuffled[1]) == sorted(whole)
    back, cyclic = (read_text_pairs(work / stage / "pairs.tsv") for stage in ("back", "cyclic"))
    assert [response for _, response in back] == [response for _, response in plain[1]]
    assert [source for source, _ in cyclic] == [source for source, _ in back]
    assert plain[1] != back != cyclic


def test_the_baseline_reads_whole_words(work):
    words = Subwords((work / "model1/model/subwords.model").read_bytes())
    assert len(words.encode("SELECT count(*) FROM")) == 3
    assert words.encode("SELECTcount(*)") == [UNKNOWN]


def test_a_search_that_never_ends_is_tried_with_a_wider_beam(work, monkeypatch):
    from otherwords.neural.search import TorchEngine
    from otherwords.recipes.cosql.responder import Responder

    example = {"query": "SELECT count(*) FROM book", "rows": [[214]]}
    expected, search = Responder(work / "model1/model", beam=5).respond([example]), TorchEngine.search

    def endless_if_greedy(engine, sources, beam):
        return search(engine, sources, beam) if beam > 1 else [[] for _ in sources]

    monkeypatch.setattr(TorchEngine, "search", endless_if_greedy)
    assert Responder(work / "model1/model").respond([example]) == expected


def test_the_dropped_options_train_and_give_plain_text(recipe, tmp_path, examples):
    from otherwords.recipes.cosql.responder import Responder

    options = ["plain.tokenise=true", "plain.factors=true", "model1.bpe=true", "model1.settings.steps=100"]
    run_tiny(recipe, tmp_path, *options, until=["model3", "back"])
    assert "are|be|VBP" in (tmp_path / "back/pairs.tsv").read_text()
    assert manifest(tmp_path, "model3")["text"] == "verbatim"
    records = read_examples(examples / "cosql/dev.jsonl")
    texts = Responder(tmp_path / "model3/model", threads=1).respond(records)
    assert all(re.fullmatch(r"[^a-z|][^|]*", text) and " ." not in text for text in texts)
    assert any(text.endswith(".") for text in texts)


def test_a_response_model_is_fine_tuned_and_used(recipe, tmp_path, stored):
    changes = [f"{stage}.skip=false" for stage in ("fine-tune", "fine-tuned")]
    changes += ["fine-tune.examples=cosql/dev.jsonl", "fine-tune.tables=shop.sql"]
    changes += [f"fine-tune.base={stored / 'responses-1'}", "fine-tune.settings.steps=2"]
    run_tiny(recipe, tmp_path, *changes, until=["fine-tuned"])
    assert manifest(tmp_path, "fine-tune")["kind"] == "responses"
    lines = (tmp_path / "fine-tuned/responses.jsonl").read_text().splitlines()
    assert [bool(json.loads(line)["text"]) for line in lines] == [True] * 8


def test_verdicts_follow_the_bootstrap():
    references = [[f"there are {n} books on the shelf"] for n in range(30)]
    good, bad = (
        bleu(references, [f"there are {n} books {end}" for n in range(30)])
        for end in ("on the shelf", "here")
    )
    bad_again = bleu(references, [f"there are {n} books there" for n in range(30)])
    scores = [bad, good, bad, bad_again, good, bad, bad, bad, bad]
    verdicts = [finding.verdict(comparison) for finding, comparison in compare_findings(scores, 100)]
    assert verdicts == [
        *("held", "contradicted", "not shown", "contradicted"),
        *("held", "not shown", "not shown", "contradicted"),
    ]


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"query": "SELECT 1"}, "bad.jsonl:1: the record has no 'response'"),
        ({"query": "SELECT 1", "response": "One.", "rows": [1]}, "must be a list of rows"),
        ({"query": "SELECT 1", "response": "One."}, "too few databases"),
    ],
)
def test_bad_examples_get_one_clear_error(cli, recipe, tmp_path, record, message):
    (tmp_path / "bad.jsonl").write_text(json.dumps(record))
    change = f"plain.examples={tmp_path / 'bad.jsonl'}"
    run = cli("run", recipe, "--size", "tiny", "--set", change, "--until", "plain", "-o", tmp_path / "work")
    assert run.code == 2
    assert message in run.err
