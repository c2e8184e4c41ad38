"""Kills, full disks and closed pipes: no earlier output or decision is lost, and a rerun completes."""

import subprocess
import sys

import pytest

from otherwords.answers import Answer, AnswerSet, read_sets, write_sets

pytest.importorskip("resource")

# The process may write only so many bytes to a file. The next write fails or, by SIGXFSZ, kills it.
LIMITED = """
import resource, signal, sys
from otherwords.cli.app import main
limit = int(sys.argv[1])
signal.signal(signal.SIGXFSZ, signal.SIG_DFL if sys.argv[2] == "killed" else signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
main(sys.argv[3:])
"""
N_PROMPTS = 40


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    numbers = range(N_PROMPTS)
    write_sets(
        [AnswerSet(f"n{n}", f"{n} cats", "en", "fi", (Answer(f"{n} kissaa"),)) for n in numbers], "s.jsonl"
    )
    (tmp_path / "log.csv").write_text("id,answer\n" + "".join(f"n{n},{n} kissaa\n" for n in numbers))
    (tmp_path / "course.csv").write_text(
        "prompt,reference\n" + "".join(f"{n} cats,{n} kissaa\n" for n in numbers)
    )
    return tmp_path


def run_limited(limit, fate, arguments):
    command = [sys.executable, "-B", "-c", LIMITED, str(limit), fate, *arguments]
    stopped = subprocess.run(command, capture_output=True, text=True, check=False)
    assert stopped.returncode < 0 if fate == "killed" else stopped.returncode == 2
    assert "Traceback" not in stopped.stderr


@pytest.mark.parametrize("fate", ["killed", "full"])
@pytest.mark.parametrize(
    "command",
    [
        "answers -i course.csv --to fi --no-language-check",
        "grade s.jsonl -i log.csv",
        "export s.jsonl --as moodle",
    ],
)
def test_an_output_is_the_old_one_or_the_whole_new_one(cli, folder, rng, command, fate):
    arguments = [*command.split(), "-o", "out"]
    assert cli(*arguments).code == 0
    whole, files = (folder / "out").read_bytes(), set(folder.iterdir())
    (folder / "out").write_bytes(b"earlier")
    run_limited(rng.integers(len(whole)), fate, arguments)
    assert (folder / "out").read_bytes() == b"earlier"
    assert cli(*arguments).code == 0
    assert ((folder / "out").read_bytes(), set(folder.iterdir())) == (whole, files)


@pytest.mark.parametrize("fate", ["killed", "full"])
def test_learning_that_is_cut_short_is_finished_by_a_rerun(cli, folder, rng, fate):
    (folder / "log.csv").write_text("id,answer,count\n" + "".join(f"n{n},miau,5\n" for n in range(N_PROMPTS)))
    arguments = ["grade", "s.jsonl", "-i", "log.csv", "--learn"]

    def n_learned():
        return sum(found.find("miau") is not None for found in read_sets("s.jsonl"))

    run_limited(rng.integers(500, 5000), fate, arguments)
    assert 0 < n_learned() < N_PROMPTS
    assert cli(*arguments).code == 0
    assert n_learned() == N_PROMPTS


@pytest.mark.parametrize("command", ["grade s.jsonl -i log.csv", "export s.jsonl --as gift"])
def test_a_closed_pipe_ends_quietly(folder, command):
    arguments = [sys.executable, "-m", "otherwords", "-q", *command.split()]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
