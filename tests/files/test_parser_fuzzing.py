"""Seeded damage to ARPA and STAPLE files gives a usable result or one clear error, in linear time."""

import json
import math
import random
import re
import subprocess
import sys

import pytest

from otherwords.errors import InputError
from otherwords.files.staple import read_staple
from otherwords.lm.scoring import Totals, score_file
from otherwords.lm.storage import open_lm
from otherwords.metrics.staple_files import score_staple
from otherwords.training.data import sample_by_weight

STAPLE = "p1|I have a cat.\nTenho um gato.|0.75\nTenho uma gata.|0.25\n\np2|Hi!\nOi!|0.5\nOlá!|0.5\n"
PIECES = [
    *(b"", b" ", b"\t", b"\n", b"\n\n", b"\r", b"|", b"\0", b"\xff", b"\xcc\x81", "٣".encode(), b"\\"),
    *(b"0", b"1", b"-99", b"99", b"nan", b"inf", b"-inf", b"1e308", b"-1e999", b"1e-999", b"9" * 5000, b"1,"),
    *(b"<s>", b"</s>", b"<unk>", b"\\data\\", b"\\end\\", b"\\1-grams:", b"\\3-grams:", b"ngram 4=0"),
]


def mutants(data, n):
    rng, whole = random.Random(1), re.split(rb"([\s|=])", data)
    for _ in range(n):
        parts = list(whole)
        for _ in range(rng.randint(1, 3)):
            place = rng.randrange(len(parts))
            parts[place : place + rng.choice([0, 1, 1, 1, 8])] = [rng.choice(rng.choice([PIECES, whole]))]
        yield b"".join(parts)


def n_accepted(data, path, use, n):
    accepted = 0
    for mutant in mutants(data, n):
        path.write_bytes(mutant)
        try:
            use(path)
            accepted += 1
        except InputError as error:
            assert str(error).startswith(str(path))
    return accepted


def test_arpa(stored, tmp_path):
    text = tmp_path / "text"
    text.write_text(" ".join(open_lm(stored / "lm-1").words) * 3 + "\nunseen\n\n", "utf-8")

    def use(path):
        totals = Totals()
        totals.add(*score_file(open_lm(path), text, 1))
        json.dumps(totals.as_dict(), allow_nan=False)

    assert 20 < n_accepted((stored / "lm-1.arpa").read_bytes(), tmp_path / "lm.arpa", use, 800) < 600


def test_staple(tmp_path):
    def use(path):
        sets = [one for one in read_staple(path) if one.translations]
        assert len(sample_by_weight(sets, 1)) == len(sets)
        assert math.isfinite(score_staple(path, [path])[0].as_dict()["score"])

    assert 100 < n_accepted(STAPLE.encode(), tmp_path / "gold.txt", use, 800) < 750


CAPPED = """
import resource, sys
from otherwords.errors import InputError
from otherwords.files.corpus import read_pairs
from otherwords.lm.storage import open_lm

open_lm(sys.argv[1])
used = resource.getrusage(resource.RUSAGE_SELF)
resource.setrlimit(resource.RLIMIT_CPU, (int(used.ru_utime + used.ru_stime) + 20,) * 2)
for path in sys.argv[2:]:
    try:
        open_lm(path) if path.endswith("arpa") else list(read_pairs(path))
    except InputError:
        print("refused")
print((resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - used.ru_maxrss) / used.ru_maxrss < 2)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs resource limits")
def test_hostile_sizes_are_refused_under_caps(stored, tmp_path):
    laughs = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(10))
    files = {
        "digits.txt": "a|b\nc|0.5\nd|" + "1" * 10**6 + "x\n",
        "id.txt": "1" * 10**6 + " x|y\nz",
        "quotes.txt": ('"\t"' * 300_000 + "x\n") * 4,
        "laughs.tmx": f'<?xml version="1.0"?><!DOCTYPE tmx [<!ENTITY e0 "ha">{laughs}]><tmx>&e10;</tmx>',
        "deep.tmx": "<tmx><body><tu><tuv><seg>"
        + "<hi>" * 10**5
        + "</hi>" * 10**5
        + "</seg></tuv></tu></body></tmx>",
        "promise.arpa": "\\data\\\nngram 1=999999999999\n\\1-grams:\n-1 <s>\n-1 </s>\n\\end\\\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    command = [sys.executable, "-c", CAPPED, stored / "lm-1.arpa", *(tmp_path / name for name in files)]
    assert subprocess.check_output(command, text=True).split() == ["refused"] * len(files) + ["True"]
