"""What holds for the command as a whole, in processes of its own."""

import os
import subprocess
import sys

import pytest

HEAVY = "{'numba', 'ctranslate2', 'torch'}"


def python(code, **options):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True, **options)


@pytest.mark.parametrize("arguments", [["--help"], ["train", "--help"], ["describe", "SELECT name FROM pet"]])
def test_light_commands_load_nothing_heavy(arguments):
    code = f"import atexit, sys; atexit.register(lambda: print({HEAVY} & set(sys.modules)))\n"
    code += f"from otherwords.cli.app import main; main({arguments})"
    assert python(code).stdout.endswith("set()\n")


def test_a_closed_pipe_ends_quietly(stored):
    translate = f"{sys.executable} -m otherwords -q translate -m {stored}/phrase-1"
    command = f"yes I have a cat. | head -20000 | {translate} | head -1"
    run = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("Eu tenho um gato.\n", "")


KERNEL = """
import logging, numpy
logging.basicConfig(level=logging.INFO)
from otherwords.phrase.coverage import cover
print(cover(0, 0, 0, 2))
"""


def test_compilation_is_announced_once_and_cached(tmp_path):
    environment = os.environ | {"OTHERWORDS_CACHE": str(tmp_path)}
    first, second = (python(KERNEL, env=environment) for _ in range(2))
    assert first.stdout == second.stdout == "(2, 0)\n"
    assert (first.stderr.count("Compiling"), second.stderr) == (1, "")


def test_kernels_run_with_no_writable_cache(tmp_path):
    (tmp_path / "file").touch()
    assert python(KERNEL, env=os.environ | {"OTHERWORDS_CACHE": str(tmp_path / "file")}).stdout == "(2, 0)\n"
