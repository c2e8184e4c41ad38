import csv
import io
from dataclasses import replace

import pytest

from otherwords.answers.keys import prompt_id
from otherwords.answers.output import write_sets
from otherwords.answers.sets import Answer
from otherwords.answers.stored import read_sets
from otherwords.answers.terminal import write_tables
from otherwords.errors import InputError


@pytest.fixture
def version_1(stored):
    return stored / "answer-sets-1.jsonl"


@pytest.fixture
def cat(version_1):
    [found] = read_sets(version_1)
    return found


def written(tmp_path, found, name, format=None):
    write_sets([found], tmp_path / name, format)
    return (tmp_path / name).read_text("utf-8")


def test_version_1_opens(cat):
    assert (cat.id, cat.source, cat.target, cat.columns["lesson"]) == (
        prompt_id(cat.prompt),
        "en",
        "pt",
        "At home",
    )
    assert cat.accepted == ["Eu tenho um gato.", "Tenho um gato."]
    assert cat[1] == Answer("Tenho um gato.", 0.3, 0.98, "accept", ("rules",), ("subject: drop eu",))
    assert cat.find("eu possuo um gato").status == "review"


def test_jsonl_is_the_default_and_loses_nothing(tmp_path, cat, version_1):
    assert written(tmp_path, cat, "sets") == version_1.read_text("utf-8")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', ":1: has format version 2.*Upgrade"),
        ('"version": 1, ', "", "`version` is missing"),
        ('"review"', '"maybe"', "status 'maybe'"),
        ("0.98", "NaN", "`confidence` is nan"),
        ("0.3", '"0.3"', "`weight` must be a number"),
        ('["reference"]', '"reference"', "`sources` must be a list"),
        ("", "", ":2: the id .* is also on line 1"),
    ],
)
def test_damaged_sets_are_refused(tmp_path, version_1, old, new, message):
    (tmp_path / "sets").write_text(version_1.read_text("utf-8").replace(old, new) * (1 + (not old)), "utf-8")
    with pytest.raises(InputError, match=message):
        list(read_sets(tmp_path / "sets"))


def test_staple_and_brackets_leave_out_rejected_answers(tmp_path, cat):
    staple, brackets = (written(tmp_path, cat, name).splitlines() for name in ("a.staple", "a.brackets"))
    assert staple == [
        f"{cat.id}|I have a cat.",
        "Eu tenho um gato.",
        "Tenho um gato.",
        "Eu possuo um gato.",
        "",
    ]
    assert brackets[1:] == ["[Eu tenho/Tenho] um gato.", "? Eu possuo um gato.", ""]


def test_csv_opens_in_a_spreadsheet_as_text(tmp_path, cat):
    text = written(tmp_path, replace(cat, prompt="=1+1", columns={"status": "draft"}), "a.csv")
    assert text.startswith("\ufeff")
    first, *others = csv.DictReader(io.StringIO(text[1:]))
    assert (first["prompt"], first["status"], first["course status"]) == ("'=1+1", "accept", "draft")
    assert [row["weight"] for row in others] == ["0.3", "0.1", "0.0"]


def test_a_failed_run_leaves_the_old_file(tmp_path, cat):
    before = written(tmp_path, cat, "a.staple")
    with pytest.raises(InputError, match=r"has a \|"):
        write_sets([cat, replace(cat, id="a|b")], tmp_path / "a.staple")
    assert (tmp_path / "a.staple").read_text("utf-8") == before


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_table_says_why_and_shows_users_text_as_text(cat, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    found = replace(cat, prompt="[red]\x1b]0;x\x07", columns={"note\x9b": "a\u202eb"})
    write_tables([found], screen := Terminal(), n_shown=2)
    lines = screen.getvalue().split("\n")
    assert all(line.isprintable() for line in lines)
    assert lines[0].startswith("[red]")
    assert " ".join(lines[4].split()) == "accept 30.0% 98% Tenho um gato. subject: drop eu"
    assert "2 more" in lines[5]


def test_table_fits_a_narrow_terminal(cat, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "50")
    write_tables([replace(cat, columns={})], screen := Terminal())
    assert max(map(len, screen.getvalue().splitlines())) <= 50


def test_notebook_view_escapes_text(cat):
    page = replace(cat, prompt="<script>", answers=(Answer("<img>", choices=("<a>",)),))._repr_html_()
    assert "&lt;script&gt;" in page
    assert "<img>" not in page
    assert "<a>" not in page
