"""Kills, full disks and rival writers: the old output stays whole, and no litter piles up."""

import resource
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from otherwords.files.atomic import write_folder, write_text
from otherwords.files.model_folder import open_model

KILLED_WRITER = """
import os, pathlib, signal, sys
from otherwords.files.atomic import write_text
from otherwords.files.model_folder import write_model

def die(event, arguments):
    global steps_left
    if event in ("open", "os.rename", "os.remove", "os.rmdir", "os.mkdir", "fcntl.flock"):
        steps_left -= 1
        if steps_left < 0:
            os.kill(os.getpid(), signal.SIGKILL)

for steps_left in range(1000):  # each child is killed one step later than the last
    folder = pathlib.Path(sys.argv[1], str(steps_left))
    for text in "old", "new":
        if text == "new" and os.fork():
            break
        if text == "new":
            sys.addaudithook(die)
        with write_text(folder / "file") as stream:
            stream.write(text)
        with write_model(folder / "model", "test", 1) as writer:
            writer.words("a", [text])
            writer.words("b", [text])
    else:
        os._exit(0)
    if not os.wait()[1]:
        break
"""


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_kill_at_any_step_leaves_the_old_or_the_new_and_the_next_write_tidies_up(tmp_path):
    subprocess.run([sys.executable, "-c", KILLED_WRITER, tmp_path], check=True)
    outcomes, littered = set(), 0
    for folder in tmp_path.iterdir():
        littered += names(folder) != ["file", "model"]
        for write, name in (write_text, "file"), (write_folder, "model"):
            with pytest.raises(KeyboardInterrupt), write(folder / name):
                raise KeyboardInterrupt
        assert names(folder) == ["file", "model"]
        model = open_model(folder / "model", "test", 1)
        outcomes.add(((folder / "file").read_text(), *model.words("a"), *model.words("b")))
    assert littered > 10
    assert outcomes == {("old", "old", "old"), ("new", "old", "old"), ("new", "new", "new")}


def test_a_writer_at_work_is_not_taken_for_a_dead_one(tmp_path):
    with write_text(tmp_path / "out") as slow:
        with write_text(tmp_path / "out") as quick:
            quick.write("quick")
        slow.write("slow")
    assert names(tmp_path) == ["out"] and (tmp_path / "out").read_text() == "slow"


@contextmanager
def files_capped_at(size):
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


@pytest.mark.parametrize(
    "command",
    [
        "corpus clean -i CORPUS -o out",
        "corpus clean -i CORPUS -o out -o other",
        "align -i CORPUS -o out",
        "lm build -i CORPUS -o out",
        "lm build -i CORPUS -o out.arpa",
        "train phrase -i CORPUS -o out",
        "translate -m MODEL -i CORPUS -o out --pop-limit 5",
        "corpus backtranslate -m MODEL -i CORPUS -o out",
    ],
)
def test_a_full_disk_is_named_and_loses_nothing(cli, examples, stored, tmp_path, monkeypatch, command):
    def contents():
        files = (path for path in tmp_path.rglob("*") if path.is_file())
        return {path: path.read_bytes() for path in files}

    monkeypatch.chdir(tmp_path)
    paths = {"CORPUS": examples / "corpus.tsv", "MODEL": stored / "phrase-1"}
    arguments = [paths.get(word, word) for word in command.split()]
    assert cli(*arguments).code == 0
    before = contents()
    with files_capped_at(2000):
        run = cli(*arguments)
    assert run.code == 2 and "Make room" in run.err
    assert contents() == before
    assert cli(*arguments).code == 0 and contents() == before
    assert not any(name.startswith(".") for name in names(tmp_path))


def test_only_an_outputs_own_leftovers_are_swept(tmp_path):
    one, other = (tmp_path / f"{'x' * 60}{ending}" for ending in "ab")
    with write_folder(one) as partial:
        left = partial.parent
    for part in "new", "old":  # as a kill between the two renames leaves them
        (left / part).mkdir(parents=True)
    (tmp_path / "notes.partial").touch()
    before = names(tmp_path)
    with pytest.raises(KeyboardInterrupt), write_folder(other):
        raise KeyboardInterrupt
    assert names(tmp_path) == before
