import gzip
import json

import pytest

PAIRS = [("the cat", "o gato"), ("the dog", "o cão"), ("", "nada"), ("a dog", "um cão"), ("a cat", "um gato")]
LINKS = "0-0 1-1\n0-0 1-1\n\n0-0 1-1\n0-0 1-1\n"


def corpus(layout):
    return "".join(layout.format(*pair) for pair in PAIRS)


@pytest.mark.parametrize(
    "text",
    [
        corpus("{}\t{}\n"),
        corpus("{}\t{}\t0-1 1p0\n"),
        corpus("{}\t{}\t0-1\r\n"),
        corpus("{} ||| {}\n"),
        "\ufeff" + corpus(" {} \t{}\r\n").rstrip(),
        "source\ttarget\n" + corpus("{}\t{}\n"),
    ],
)
def test_every_form_gives_the_same_links(cli, text):
    assert cli("align", stdin=text)[:2] == (0, LINKS)


def test_aligned_and_gzipped_files(cli, tmp_path):
    (tmp_path / "a.en").write_text(corpus("{0}\n"))
    (tmp_path / "a.pt.gz").write_bytes(gzip.compress(corpus("{1}\n").encode()))
    assert cli("align", "-i", tmp_path / "a.en", "-i", tmp_path / "a.pt.gz", "-o", tmp_path / "out").code == 0
    assert (tmp_path / "out").read_text() == LINKS


def test_other_pairs_teach_but_are_not_written(cli, tmp_path):
    (tmp_path / "more.tsv").write_text(corpus("{}\t{}\n") * 5 + "cat\tgato\ndog\tcão\n" * 5, "utf-8")
    assert cli("align", "--learn-from", tmp_path / "more.tsv", stdin="cat dog\tcão gato\n").out == "0-1 1-0\n"


def test_tokens_are_shown_when_they_are_not_the_users(cli):
    text = '"Paris", 1999.\t"Paris", 1999.\n'
    tokens = '" Paris " , 1999 .'
    assert cli("align", "--tokenize", stdin=text).out == f"{tokens}\t{tokens}\t0-0 1-1 2-2 3-3 4-4 5-5\n"
    record = json.loads(cli("align", "--format", "jsonl", stdin=text).out)
    assert record == {
        "source": ['"Paris",', "1999."],
        "target": ['"Paris",', "1999."],
        "links": [[0, 0], [1, 1]],
    }
    assert cli("align", "--tokenize", "--format", "links", stdin=text).code == 2


def test_empty_input_gives_empty_output(cli):
    assert cli("align")[:2] == (0, "")
    assert cli("align", stdin="\n\n")[:2] == (0, "\n\n")


@pytest.mark.parametrize(("line", "message"), [("no tab", ":2: has no tab"), ("a\tb\tc", ":2: expected 2")])
def test_a_bad_line_is_named_and_nothing_is_written(cli, tmp_path, line, message):
    run = cli("align", "-o", tmp_path / "out", stdin=f"a\tb\t0-0\n{line}\n")
    assert (run.code, message in run.err, list(tmp_path.iterdir())) == (2, True, [])


def test_an_input_is_not_overwritten(cli, tmp_path):
    (path := tmp_path / "a.tsv").write_text("a\tb\n")
    assert cli("align", "--learn-from", path, "-o", path).code == 2
    assert path.read_text() == "a\tb\n"
