"""One core, several cores and a real Dask cluster on loopback give the same bytes, whatever is killed."""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psutil
import pytest

from otherwords.errors import OtherwordsError
from otherwords.recipes import cluster
from otherwords.recipes.recipe import read_recipe
from otherwords.recipes.runner import Runner

dask = pytest.importorskip("dask")

RECIPE = """version = 1
source = "en"
target = "pt"
stages.clean = {{ kind = "clean", inputs = "big.tsv", max_drop = 1 }}
stages.rank = {{ kind = "rank", inputs = "@clean", in_domain = "{examples}/corpus.tsv" }}
stages.select = {{ kind = "select", inputs = "@clean", in_domain = "{examples}/corpus.tsv", count = 1300 }}
stages.decode = {{ kind = "translate", model = "{stored}/phrase-1", input = "@select", nbest = 2 }}
stages.model = {{ kind = "train-phrase", inputs = "@swapped", rounds = 0, source = "pt", target = "en" }}
stages.swapped = {{ kind = "mix", inputs = "{examples}/corpus.tsv", swap = true }}
stages.back = {{ kind = "backtranslate", model = "@model", inputs = "@select", temperature = 1, limit = 520 }}
stages.sets = {{ kind = "answers", input = "{examples}/course.csv" }}
"""
OUTPUTS = [
    *(f"{stage}/pairs.tsv" for stage in ("clean", "select", "back")),
    *("rank/ranking.json", "decode/nbest.jsonl", "sets/sets.jsonl"),
]


def outputs(work):
    return [(work / name).read_bytes() for name in OUTPUTS]


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def has_saved_a_shard(work):
    return any(file.stat().st_size for file in work.glob(".store/*/*.partial/scratch/map-1-*"))


@pytest.fixture(scope="module")
def recipe(tmp_path_factory, examples, stored):
    folder = tmp_path_factory.mktemp("workers")
    pairs = [line.split("\t") for line in (examples / "corpus.tsv").read_text().splitlines()]
    lines = (f"{source} {n % 200}\t{target} {n % 200}\n" for n in range(250) for source, target in pairs)
    (folder / "big.tsv").write_text("".join(lines))  # several blocks, with duplicates across them
    (folder / "r.toml").write_text(RECIPE.format(examples=examples, stored=stored))
    return read_recipe(folder / "r.toml")


@pytest.fixture(scope="module")
def expected(recipe):
    Runner(recipe, recipe.data / "work").run(threads=1)
    return outputs(recipe.data / "work")


@contextmanager
def started(*arguments):
    process = subprocess.Popen([sys.executable, "-m", *map(str, arguments)], stderr=subprocess.DEVNULL)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def test_a_killed_run_on_two_cores_leaves_no_worker_and_resumes(recipe, expected, tmp_path):
    with started("otherwords", "run", recipe.path, "-o", tmp_path, "--threads", 2) as run:
        wait_for(lambda: has_saved_a_shard(tmp_path))
        children = psutil.Process(run.pid).children()
    assert len(children) >= 2

    def has_ended(child):
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_for(lambda: all(map(has_ended, children)))
    assert [each.stage for each in Runner(recipe, tmp_path).plan() if each.action == "resume"] == ["decode"]
    Runner(recipe, tmp_path).run(threads=1)
    assert outputs(tmp_path) == expected


def test_a_cluster_gives_the_same_bytes_though_a_worker_is_killed(recipe, expected, tmp_path, monkeypatch):
    file, work = tmp_path / "scheduler.json", tmp_path / "work"
    local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    local += "--scheduler-file", file
    worker = "dask", "worker", *local, "--nthreads", 1, "--no-nanny", "--local-directory", tmp_path
    with (
        started("dask", "scheduler", *local, "--port", 0) as scheduler,
        started(*worker, "--name", "victim") as victim,
        started(*worker),
        ThreadPoolExecutor(1) as background,
    ):
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        workers = cluster.Cluster(address)
        wait_for(lambda: workers._n_workers() == 2)
        run = background.submit(Runner(recipe, work).run, scheduler=address)
        wait_for(lambda: run.done() or has_saved_a_shard(work))
        victim.kill()
        assert not (work / "decode").exists()
        run.result()
        assert outputs(work) == expected

        read = []
        results = workers.map(abs, (read.append(n) or -n for n in range(30)))
        assert next(results) == 0 and len(read) == 4  # for the one worker left
        assert list(results) == list(range(1, 30))

        with monkeypatch.context() as patch, pytest.raises(OtherwordsError, match="has other code"):
            patch.setattr(cluster, "code_version", lambda module: "newer")
            list(workers.map(abs, [1]))

        def a_shard_and_then_a_crash():
            yield 60
            scheduler.kill()

        with dask.config.set({"distributed.comm.timeouts.connect": "0.3s"}):
            workers._client._timeout = 0.3
            with pytest.raises(OtherwordsError, match="was lost"):
                list(workers.map(time.sleep, a_shard_and_then_a_crash()))
            workers.close()
            with pytest.raises(OtherwordsError, match="no Dask scheduler answers"):
                cluster.Cluster(address)


def test_a_missing_extra_is_named(cli, examples, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "find_spec", lambda name: None)
    run = cli("run", examples / "recipe.toml", "-o", tmp_path, "--scheduler", "unused")
    assert run.code == 2 and "otherwords[cluster]" in run.err


def test_a_malformed_address_is_refused_and_the_command_ends(examples, tmp_path):
    command = "run", examples / "recipe.toml", "-o", tmp_path, "--scheduler", "tcp://127.0.0.1:port"
    with started("otherwords", *command) as run:
        assert run.wait(60) == 2
