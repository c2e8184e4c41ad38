"""What is rerun and what is not, after changes, interruptions and beside other runs."""

import json
import re
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from otherwords.recipes import runner, versions
from otherwords.recipes.job import Job
from otherwords.recipes.recipe import read_recipe
from otherwords.recipes.stages.split import Split
from otherwords.recipes.store import Store, read_entry
from otherwords.recipes.workers import Workers

RECIPE = """version = 1
source = "en"
target = "pt"
stages.a = { kind = "split", input = "corpus.tsv", held_out = 10 }
stages.b = { kind = "split", input = "@a", held_out = 10 }
stages.c = { kind = "split", input = "@a/held_out.txt", held_out = 2 }
"""


@pytest.fixture
def run(cli, tmp_path, examples, monkeypatch):
    """Runs the recipe, and gives the names of the stages that ran."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(examples / "corpus.tsv", tmp_path)
    (tmp_path / "r.toml").write_text(RECIPE)

    def names(*options):
        result = cli("run", "r.toml", "-o", "work", *options)
        assert result.code == 0, result.err
        if "--dry-run" in options:
            return [(each["action"], each["reason"]) for each in json.loads(result.out)]
        return "".join(re.findall(r"(\w+): running", result.err))

    return names


PLAN = "--dry-run", "--format", "json"


def test_only_what_depends_on_a_change_is_rerun(run, tmp_path):
    assert run(*PLAN) == [("run", "it has not run before")] * 3 and not (tmp_path / "work").exists()
    assert run() == "abc"
    assert run("--threads", "1", "--set", "a.about=Words", "--set", "a.seed=0") == ""
    assert run("--set", "b.seed=1", *PLAN) == [("cached", ""), ("run", "seed changed"), ("cached", "")]
    assert run("--set", "b.seed=1") == "b"
    assert run() == ""
    assert run("--set", "a.limit=50", *PLAN)[1] == ("may run", "if the output of a changes")
    assert run("--set", "a.limit=50") == "ab"  # what c reads is as before
    assert run() == ""


def test_the_content_of_data_counts_and_its_place_does_not(run, tmp_path):
    run()
    (tmp_path / "data").mkdir()
    shutil.copy("corpus.tsv", "data")
    assert run("--data", "data") == ""
    (tmp_path / "corpus.tsv").write_text((tmp_path / "corpus.tsv").read_text().replace("a", "e"))
    assert run(*PLAN)[0] == ("run", "input changed")
    assert run() == "abc"


def test_new_code_reruns_unless_reuse_names_the_stage(run, monkeypatch):
    run()
    monkeypatch.setattr(runner, "code_version", lambda module: "newer")
    assert run(*PLAN)[0] == ("run", "the code changed")
    assert run("--reuse", "spl*") == ""
    assert run("--reuse", "b") == "ac"


def test_training_does_not_depend_on_the_report_or_the_jobs():
    modules = versions.imported_by("otherwords.recipes.stages.train_neural")
    assert {"otherwords.training.neural.loop", "otherwords.text.subwords"} <= modules
    unrelated = tuple(f"otherwords.{name}" for name in ("answers", "sql", "recipes.report", "recipes.adapt"))
    assert not [module for module in modules if module.startswith(unrelated)]


@pytest.mark.parametrize(
    ("file", "changed"),
    [
        ("answers/packs/pt/40-verbs.rules", {"answers"}),
        ("neural/builtin/model.json", {"answers"}),
        ("phrase/decoder.py", {"answers", "translate"}),
        ("recipes/report.html", set()),
    ],
)
def test_the_code_version_follows_modules_and_shipped_data(monkeypatch, file, changed):
    def codes():
        kinds = "answers", "translate", "clean"
        return {(k, versions.code_version.__wrapped__(f"otherwords.recipes.stages.{k}")) for k in kinds}

    before, digest, edited = codes(), versions._file_digest, versions.PACKAGE / file
    assert edited.exists()
    monkeypatch.setattr(versions, "_file_digest", lambda path, at: "" if path == edited else digest(path, at))
    assert {kind for kind, _ in codes() - before} == changed


def test_an_altered_output_is_made_again(run, tmp_path):
    run()
    whole = (tmp_path / "work/b/rest.txt").read_text()
    (tmp_path / "work/b/rest.txt").write_text(whole[:20])
    assert run() == "b" and (tmp_path / "work/b/rest.txt").read_text() == whole


@pytest.mark.parametrize(
    ("file", "options"),
    [("rest.txt", []), ("rest.txt", ["--set=b.seed=1"]), ("notes.txt", ["--set=b.seed=1"])],
)
def test_a_users_work_among_the_outputs_outlives_a_rerun_and_pruning(run, tmp_path, file, options):
    run()
    (tmp_path / "work/b" / file).write_text("mine")
    assert run("--prune", *options) == "b"
    assert [kept.read_text() for kept in tmp_path.glob(f"work/b.edited-*/{file}")] == ["mine"]


def test_pruning_leaves_what_no_run_made(run, tmp_path):
    (mine := tmp_path / "work/.store/photos/2020").mkdir(parents=True)
    run("--prune")
    assert mine.exists()


def test_an_output_cannot_be_read_as_data_by_its_own_work_folder(run, cli):
    run()
    failed = cli(
        "run", "r.toml", "-o", "work", "--set=c.input=work/b/rest.txt", "--set=b.skip=true", "--prune"
    )
    assert failed.code == 2 and "is an output in this work folder" in failed.err


def test_what_is_made_while_the_code_changes_is_not_cached_as_the_old_codes(run, monkeypatch):
    real, digest = Split.run, versions._file_digest
    edited = versions.PACKAGE / "files/corpus.py"
    with monkeypatch.context() as patch:

        def edited_meanwhile(stage, job):
            patch.setattr(
                versions, "_file_digest", lambda path, at: "" if path == edited else digest(path, at)
            )
            real(stage, job)

        patch.setattr(Split, "run", edited_meanwhile)
        run("--until", "a")
    assert run(*PLAN, "--reuse", "a")[0] == ("cached", "made by other code")
    assert run(*PLAN)[0] == ("run", "the code changed")


def test_a_failed_run_leaves_no_outdated_report_or_link_of_a_skipped_stage(run, cli, tmp_path):
    run()
    run("--set=c.skip=true")
    assert (tmp_path / "work/c").exists()
    assert cli("run", "r.toml", "-o", "work", "--set=c.skip=true", "--set=a.held_out=999").code == 2
    assert [path.name for path in (tmp_path / "work").iterdir()] == [".store"]


def test_no_link_shows_an_outdated_result(run, tmp_path):
    assert run("--until", "b") == "ab"
    run("--until", "a", "--set", "a.seed=1")
    assert (tmp_path / "work/a").exists() and not (tmp_path / "work/b").exists()


def test_pruning_keeps_what_is_current_and_waits_for_other_runs(run, tmp_path):
    run("--set", "a.seed=1")
    with Store(tmp_path / "work").in_use():
        run("--prune")
    assert len(list(tmp_path.glob("work/.store/*/*/stage.json"))) == 6
    run("--prune")
    assert len(list(tmp_path.glob("work/.store/*/*/stage.json"))) == 3
    assert run() == ""


@pytest.mark.parametrize("name", ["b", "report.html"])
def test_a_users_file_in_the_work_folder_is_not_overwritten(run, cli, tmp_path, name):
    (tmp_path / name).write_text("mine")
    assert f"already has a {name}" in cli("run", "r.toml", "-o", ".").err
    assert (tmp_path / name).read_text() == "mine"


def test_an_interrupted_stage_resumes_in_its_folder(run, cli, tmp_path, monkeypatch):
    real, folders = Split.run, []

    def interrupted_once(stage, job):
        folders.append(job.folder)
        real(stage, job)
        if len(folders) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(Split, "run", interrupted_once)
    assert cli("run", "r.toml", "-o", "work").code == 130
    assert not (tmp_path / "work/b").exists()
    assert run(*PLAN)[1] == ("resume", "it did not finish")
    assert run() == "bc" and folders[1] == folders[2]


def test_data_that_changes_under_a_stage_is_not_cached_as_the_old(run, cli, tmp_path, monkeypatch):
    real = Split.run

    def edited_meanwhile(stage, job):
        (tmp_path / "corpus.tsv").write_text((tmp_path / "corpus.tsv").read_text() + "New\tNovo\n")
        real(stage, job)

    monkeypatch.setattr(Split, "run", edited_meanwhile)
    assert "a.input: changed during the run" in cli("run", "r.toml", "-o", "work").err
    assert not list(tmp_path.glob("work/.store/*/*/"))


def test_a_stage_that_fails_speaks_of_settings_and_stages(run, cli):
    changes = "b.kind=clean", "b.inputs=@a", "b.input=unset", "b.held_out=unset", "b.max_words=1"
    failed = cli("run", "r.toml", "-o", "work", *(f"--set={change}" for change in changes))
    assert (
        failed.code == 2 and "r.toml:5: b: cleaning would drop" in failed.err and "`max_drop`" in failed.err
    )
    assert "b: work/a/rest.txt: has only" in cli("run", "r.toml", "-o", "work", "--set=b.held_out=999").err


@pytest.mark.parametrize("half_written", [b"", b"[8, 1", b"[8, 10]", b"\0\0\0\n"])
def test_finished_shards_are_not_repeated(tmp_path, half_written):
    seen = []

    def doubled(shard):
        seen.append(shard)
        if len(seen) == 3:
            raise KeyboardInterrupt
        return [2 * n for n in shard]

    with pytest.raises(KeyboardInterrupt):
        list(Job(tmp_path, tmp_path, Workers(1)).map(doubled, range(7), 2))
    (saved,) = tmp_path.iterdir()
    saved.write_bytes(saved.read_bytes() + half_written)
    for _ in range(2):
        assert list(Job(tmp_path, tmp_path, Workers(1)).map(doubled, range(7), 2)) == list(range(0, 14, 2))
    assert seen == [[0, 1], [2, 3], [4, 5], [4, 5], [6]]


def test_two_runs_in_one_folder_do_each_stage_once(run, monkeypatch):
    real, calls, both = Split.run, [], threading.Barrier(2)
    monkeypatch.setattr(Split, "run", lambda stage, job: (calls.append(stage), real(stage, job)))

    def one_run(_):
        ready = runner.Runner(read_recipe("r.toml"), "work")
        both.wait()
        return ready.run()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(one_run, range(2)))
    assert len(calls) == 3 and run() == ""


def test_a_stage_record_of_format_1_opens(stored):
    record = read_entry(stored / "stage-1").record
    assert record.counts["systems"] == 2
    assert {block.block for block in record.blocks} == {"table", "bars"}
