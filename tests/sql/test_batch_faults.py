"""A batch that is killed, runs out of disk or loses its reader."""

import json
import subprocess
import sys
import time

import pytest

resource = pytest.importorskip("resource")

COMMAND = [sys.executable, "-m", "otherwords", "describe"]
RECORD = json.dumps({"query": "SELECT count(*) FROM singer", "rows": [[4]]}).encode() + b"\n"


@pytest.fixture
def output(tmp_path):
    (path := tmp_path / "out.jsonl").write_text("earlier\n")
    return path


def test_a_kill_leaves_the_earlier_output_and_a_rerun_completes(output, cli):
    with subprocess.Popen([*COMMAND, "-o", output], stdin=subprocess.PIPE) as process:
        process.stdin.write(RECORD)
        process.stdin.flush()
        deadline = time.monotonic() + 60
        while not any(path != output and path.stat().st_size for path in output.parent.iterdir()):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        process.kill()
    assert output.read_text() == "earlier\n"
    assert cli("describe", "-o", output, stdin=RECORD * 3).code == 0
    assert output.read_text().count("There are 4 singers") == 3


def test_a_full_disk_gives_one_error_and_leaves_the_earlier_output(output):
    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    run = subprocess.run([*COMMAND, "-o", output], input=RECORD * 50, capture_output=True, preexec_fn=fill)
    assert (run.returncode, run.stderr.count(b"\n")) == (2, 1)
    assert [path.read_text() for path in output.parent.iterdir()] == ["earlier\n"]


def test_a_reader_that_stops_early_gets_no_complaint():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(COMMAND, **pipes) as process:
        process.stdout.close()
        process.stdin.write(RECORD * 20)
        process.stdin.close()
        assert process.stderr.read() == b""
