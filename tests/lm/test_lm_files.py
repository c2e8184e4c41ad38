import gzip
import json
import shutil
from itertools import product
from unicodedata import normalize

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from otherwords.lm.decimals import MOST_BYTES, parse_decimals, put_decimal
from otherwords.lm.storage import open_lm

TEXT = "o gato dorme\no cão dorme\n\no gato come o pão\n<s> </s> <unk> \\<s> <UNK>\n"
ARPA = """\\data\\
ngram 1=4
ngram 2=2

\\1-grams:
-99\t<s>\t-0.5
-1\t</s>
-0.5\ta\t-0.25
-2e0\tb

\\2-grams:
-0.125\t<s> a
-0.75\ta b

\\end\\
"""


def numbers(run):
    assert run.code == 0, run.err
    return [float(line) for line in run.out.splitlines()]


@pytest.fixture
def model(cli, tmp_path):
    assert cli("lm", "build", "--order", 3, "-o", tmp_path / "lm", stdin=TEXT).code == 0
    return tmp_path / "lm"


def test_every_stored_form_gives_the_same_scores(cli, tmp_path, model):
    queries = TEXT + "o gato <unk> late\n"
    (tmp_path / "piped").write_text(cli("lm", "build", "--order", 3, stdin=TEXT).out, "utf-8")
    cli("lm", "build", "--order", 3, "-o", tmp_path / "lm.arpa.gz", stdin=TEXT)
    cli("lm", "build", "-i", tmp_path / "lm.arpa.gz", "-o", tmp_path / "converted")
    expected = numbers(cli("lm", "score", model, stdin=queries))
    assert len(expected) == 6
    for name in ("piped", "lm.arpa.gz", "converted"):
        assert numbers(cli("lm", "score", tmp_path / name, stdin=queries)) == pytest.approx(
            expected, abs=1e-5
        )
        assert open_lm(tmp_path / name).words == open_lm(model).words


def test_records_and_totals(cli, model):
    text = "o gato late\n\n<unk>\n"
    lines = cli("lm", "score", model, "--format", "jsonl", stdin=text).out.splitlines()
    records = list(map(json.loads, lines))
    assert [(record["words"], record["unknown"]) for record in records] == [(3, 1), (0, 0), (1, 0)]
    totals = json.loads(cli("lm", "score", model, "--format", "json", stdin=text).out)
    assert totals["perplexity"] == pytest.approx(10 ** (-sum(record["log10p"] for record in records) / 7))
    assert json.loads(cli("lm", "score", model, "--format", "json").out)["perplexity"] is None


def test_text_as_people_save_it_gives_the_same_model(cli, tmp_path):
    saved = "\ufeff" + normalize("NFD", TEXT).replace("\n", "\r\n").replace(" ", " \t").rstrip()
    (tmp_path / "text.gz").write_bytes(gzip.compress(saved.encode()))
    assert cli("lm", "build", "-i", tmp_path / "text.gz").out == cli("lm", "build", stdin=TEXT).out


@pytest.mark.parametrize(
    ("arguments", "stdin", "message"),
    [
        ([], "\n\n", "has no words"),
        ([], "a\né\n".encode("latin-1"), "input:2: is not UTF-8"),
        (["-i", "gone"], "", "gone"),
    ],
)
def test_bad_text_writes_nothing(cli, tmp_path, arguments, stdin, message):
    run = cli("lm", "build", *arguments, "-o", tmp_path / "lm", stdin=stdin)
    assert run.code == 2 and message in run.err and not list(tmp_path.iterdir())


def test_scores_do_not_overwrite_the_model(cli, model):
    assert "overwrite" in cli("lm", "score", model, "-o", model / "model.json").err


@pytest.mark.parametrize(
    "arpa", [ARPA, "\ufeff" + ARPA.replace("\n", "\r\n"), "a comment\n\n" + ARPA.replace("\t", " ").rstrip()]
)
def test_other_tools_arpa(cli, tmp_path, arpa):
    (tmp_path / "lm.arpa").write_bytes(arpa.encode())
    expected = [-0.125 - 0.75 - 1, -0.5 - 2 - 0.5 - 0.25 - 1, -0.5 - 100 - 1]
    assert numbers(cli("lm", "score", tmp_path / "lm.arpa", stdin="a b\nb a\nz\n")) == expected


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\\end\\\n", "", "\\end\\ is missing"),
        ("\\data\\", "data", "\\data\\ is missing"),
        ("2=2", "2=3", "header says 3"),
        ("a b", "a c", ":13: has a word that is not among"),
        ("a b", "<s> a", ":13: repeats"),
        ("-0.75", "x", ":13: expected a log-probability"),
        ("-0.75", "0.75", ":13: expected a log-probability"),
        ("a b", "a", ":13: expected a log-probability"),
        ("</s>", "c", "has no </s>"),
    ],
)
def test_damaged_arpa(cli, tmp_path, old, new, message):
    (tmp_path / "lm.arpa").write_text(ARPA.replace(old, new))
    run = cli("lm", "score", tmp_path / "lm.arpa", stdin="a\n")
    assert run.code == 2 and message in run.err


def test_randomly_pruned_arpa_follows_the_back_off_rule(cli, rng, tmp_path):
    words = ["a", "b", "c", "d", "e", "f", "<unk>"]
    levels = [[(word,) for word in ["<s>", "</s>", *words]]]
    for _ in range(3):
        longer = [
            (*context, word) for context in levels[-1] for word in [*words, "</s>"] if "</s>" not in context
        ]
        levels.append([ngram for ngram in longer if rng.random() < 0.5])
    log10p = {ngram: -round(rng.random(), 3) for level in levels for ngram in level}
    backoff = {ngram: round(rng.normal(), 3) for ngram in log10p if len(ngram) < 4 and rng.random() < 0.6}
    lines = ["\\data\\", *(f"ngram {n}={len(level)}" for n, level in enumerate(levels, 1))]
    for n, level in enumerate(levels, 1):
        lines += [f"\\{n}-grams:", *(f"{log10p[g]}\t{' '.join(g)}\t{backoff.get(g, '')}" for g in level)]
    (tmp_path / "lm.arpa").write_text("\n".join([*lines, "\\end\\"]))

    def backed_off(ngram):
        return log10p[ngram] if ngram in log10p else backoff.get(ngram[:-1], 0) + backed_off(ngram[1:])

    sentences = [("<s>", *middle, "</s>") for middle in product(words, repeat=4)]
    expected = [sum(backed_off(s[max(0, i - 3) : i + 1]) for i in range(1, 6)) for s in sentences]
    text = "".join(" ".join(sentence[1:-1]).replace("<unk>", "z") + "\n" for sentence in sentences)
    assert numbers(cli("lm", "score", tmp_path / "lm.arpa", stdin=text)) == pytest.approx(expected, abs=1e-4)


def test_stored_version_1_opens(cli, stored):
    found = numbers(cli("lm", "score", stored / "lm-1", stdin=(queries := "a g\nb a a c\nz\n")))
    assert found == pytest.approx(numbers(cli("lm", "score", stored / "lm-1.arpa", stdin=queries)), abs=1e-5)
    assert open_lm(stored / "lm-1").order == 3


@given(st.floats(-1e6, 1e6))
def test_decimals_are_written_and_read_as_python_does(value):
    buffer = np.zeros(MOST_BYTES, np.uint8)
    text = buffer[: put_decimal(buffer, 0, value, 6)].tobytes()
    assert float(text) == pytest.approx(value, abs=5.01e-7)
    assert parse_decimals(text + b"\n", np.zeros(1, np.int32))[0] == np.float32(float(text))


def test_a_translation_model_is_not_replaced(cli, stored, tmp_path):
    model = shutil.copytree(stored / "phrase-1", tmp_path / "model")
    run = cli("lm", "build", "-o", model, stdin="a b\n")
    assert run.code == 2 and "holds a phrase model" in run.err and (model / "table.keys.npy").exists()
