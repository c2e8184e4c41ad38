import json

import pytest

import otherwords as ow
from otherwords.files.corpus import read_sentences
from otherwords.files.nbest import format_nbest
from otherwords.files.staple import read_staple
from otherwords.metrics.staple import staple_key
from otherwords.recipes.adapt.syscom import SysCom
from otherwords.recipes.recipe import read_recipe
from otherwords.recipes.runner import Runner
from otherwords.translator import Candidate

pytest.importorskip("torch")


@pytest.fixture(scope="module")
def recipe(examples):
    return examples.parent / "recipes/adapt.toml"


@pytest.fixture(scope="module")
def work(recipe, tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapt")
    Runner(read_recipe(recipe, "tiny"), folder).run(threads=1)
    return folder


def keys(path):
    return set(map(staple_key, read_sentences(path)))


def f1(work, stage):
    scores = json.loads((work / stage / "scores.json").read_text())
    return {name: figures["weighted_macro_f1"] for name, figures in scores.items()}


def test_the_report_has_the_papers_tables_beside_ours(work):
    report = (work / "report.html").read_text()
    captions = "Table 1.", "Tables 2 to 4.", "Table 5.", "Table 6.", "Tables 7 and 8."
    assert all(text in report for text in (*captions, "258,306", "16,915,010", "40.73", "F1 0.471"))
    assert len(f1(work, "combination")) == 9
    assert all(score > 0.1 for score in f1(work, "combination").values())


def test_the_ranker_beats_the_papers_setup_and_ends_the_ablation(work):
    results, steps = f1(work, "results"), list(f1(work, "ablation").values())
    assert results["SysCom + MMT-B5"] < results["Ranker, from the prompt alone"] == steps[-1]
    assert len(steps) > 4


def test_each_setup_extends_the_one_before(work):
    files = [work / "syscom" / name for name in ("syscom.txt", "mmt-b1.txt", "mmt-b5.txt")]
    for sets in zip(*map(read_staple, files), strict=True):
        first, second, third = ({staple_key(text) for text, _ in one.translations} for one in sets)
        assert first <= second <= third


def test_no_system_is_given_a_test_or_ranker_sentence(recipe, examples, tmp_path):
    leaky = tmp_path / "leaky.tsv"
    leaks = "I need a DOG!\tQuero um cão.\nThe lad lives here.\tO garoto vive aqui\n"
    leaks += "I sell a beautiful house.\tVendo um lar.\n"  # the fourth set, which is the ranker's
    leaky.write_text((examples / "corpus.tsv").read_text() + leaks)
    changed = read_recipe(recipe, "tiny", [f"close.inputs={json.dumps([str(leaky)])}"])
    Runner(changed, tmp_path / "work", ["close"]).run(threads=1)
    task = tmp_path / "work/task"
    apart = keys(task / "test.txt") | keys(task / "unseen.txt")
    assert len(apart & keys(leaky)) == 3
    for name in ("sets.txt", "drawn.tsv", "best.tsv", "tuning.tsv"):
        assert not apart & keys(task / name)
    assert not apart & keys(tmp_path / "work/close/pairs.tsv")
    assert not keys(task / "tuning.tsv") & keys(task / "best.tsv")


def test_an_average_scores_much_as_its_ensemble_does(work):
    pair = ["i need a dog."], ["eu preciso de um cachorro."]
    ensemble, average = (ow.load(work / stage / "model") for stage in ("neural-best", "neural-best-average"))
    assert average.score(*pair) == pytest.approx(ensemble.score(*pair), abs=0.2)
    assert (work / "neural-best-average/model/int8").is_dir()


def test_a_new_screen_retrains_nothing(recipe, work):
    plan = Runner(read_recipe(recipe, "tiny", ["syscom.overlap=0.3"]), work).plan()
    assert {one.stage for one in plan if one.action != "cached"} == {"syscom", "results", "combination"}


def test_the_full_size_has_the_papers_settings(recipe):
    stages = {name: step.values for name, step in read_recipe(recipe, "full").steps.items()}
    for name in ("neural-best", "neural-generic", "neural-opensub"):
        assert (stages[name]["preset"], "base" in stages[name]) == ("adapt", False)
        assert stages[name]["settings"] == {"combine": "ensemble", "checkpoints": 4}
        assert (stages[f"{name}-lists"]["nbest"], stages[f"{name}-lists"]["search"]) == (12, {"beam": 12})
    assert [stages[f"{kind}-paraphraser"]["max_variants"] for kind in ("pb", "neural")] == [30, 75]


def test_systems_may_spell_one_sentence_differently(work, tmp_path):
    def lists(name, *texts):
        candidates = [Candidate(text, 0.0) for text in texts]
        (tmp_path / name).write_text(format_nbest("jsonl", 0, "hi", candidates))
        return str(tmp_path / name)

    phrase = lists("phrase.jsonl", "olá")
    stage = SysCom(
        prompts="unread",
        systems={"best": lists("best.jsonl", "oi", "Olá!"), "phrase": phrase, "others": [phrase]},
        paraphrasers=[str(work / "pb-paraphraser/model")],
        source="en",
        target="pt",
    )
    [sets] = stage._shard(["hi"])
    assert [texts[:2] for texts in sets] == [["oi", "Olá!"]] * 3
