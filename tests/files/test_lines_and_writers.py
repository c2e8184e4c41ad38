import gzip
import io
import os
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from otherwords.errors import InputError
from otherwords.files import lines
from otherwords.files.atomic import refuse_overwriting, write_text
from otherwords.files.lines import read_lines
from otherwords.files.model_folder import open_model, write_model
from otherwords.files.staple import WeightedSet, looks_like_staple, parse_staple, write_staple

LINES = ["Olá", "", "a\rb\u2028c\x85d\x0ce", "fim"]


@pytest.mark.parametrize("name", ["a.txt", "a.txt.GZ"])
@pytest.mark.parametrize("start", ["", "\ufeff"])
@pytest.mark.parametrize("separator", ["\n", "\r\n"])
@pytest.mark.parametrize("ended", [False, True])
def test_text_reads_the_same_however_it_was_saved(tmp_path, name, start, separator, ended):
    data = unicodedata.normalize("NFD", start + separator.join(LINES) + separator * ended).encode()
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith("GZ") else data)
    assert list(read_lines(tmp_path / name)) == LINES


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.txt", "one\nolá\n".encode("latin-1"), "a.txt:2: is not UTF-8"),
        ("a.txt", "one\n".encode("utf-16-le"), "a.txt:1: has a NUL"),
        ("a.gz", gzip.compress(b"one\n" * 100, mtime=0)[:-9], "a.gz: is not a whole gzip"),
        ("a.txt", b"x" * 5000, "has a line of over"),
    ],
)
def test_unreadable_text_names_its_place(tmp_path, monkeypatch, name, data, message):
    monkeypatch.setattr(lines, "MAX_LINE_BYTES", 4096)
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=message):
        list(read_lines(tmp_path / name))


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "out.txt").write_text("old")
    with pytest.raises(KeyboardInterrupt), write_text(tmp_path / "out.txt") as stream:
        stream.write("new" * 100_000)
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out.txt", "old")]


def test_a_write_keeps_links_modes_and_devices(tmp_path):
    (tmp_path / "real").touch(mode=0o600)
    (tmp_path / "link").symlink_to("real")
    for path in tmp_path / "link", os.devnull:
        with write_text(path) as stream:
            stream.write("new")
    assert (tmp_path / "real").read_text() == "new" and (tmp_path / "real").stat().st_mode & 0o777 == 0o600
    assert (tmp_path / "link").is_symlink() and not os.path.isfile(os.devnull)  # noqa: PTH113


def test_an_input_is_refused_as_the_output_under_any_name(tmp_path):
    (tmp_path / "in.txt").touch()
    (tmp_path / "alias").hardlink_to(tmp_path / "in.txt")
    with pytest.raises(InputError, match="would overwrite"):
        refuse_overwriting(tmp_path / "alias", ["-", tmp_path / "in.txt"])


def test_replacing_a_model_keeps_what_the_user_put_in_its_folder(tmp_path):
    model = tmp_path / "model"
    with write_model(model, "test", 1) as writer:
        writer.words("old", ["a"])
    (model / "notes.md").write_text("mine")
    with write_model(model, "test", 1) as writer:
        writer.words("new", ["b\rc", ""])
    assert sorted(file.name for file in model.iterdir()) == ["model.json", "new.txt", "notes.md"]
    assert open_model(model, "test", 1).words("new") == ["b\rc", ""]


texts = st.text("ab |é0.", min_size=1).map(str.strip).filter(bool)


@given(st.lists(st.tuples(texts, st.lists(st.tuples(texts, st.floats(0, 1)), min_size=1))))
def test_staple_round_trips(blocks):
    sets = [WeightedSet(f"id{i}", prompt, answers, True) for i, (prompt, answers) in enumerate(blocks)]
    write_staple(sets, stream := io.StringIO())
    read = parse_staple(stream.getvalue().split("\n"), "gold.txt")
    assert [(one.prompt, one.translations) for one in read] == blocks


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("a|Hi\nOi|0.5\nOlá", 3),
        ("a|Hi\nOi|0.5\n\nOlá|0.5", 4),
        ("a|Hi\nOi\n\na|Bye", 4),
        ("Hi\nOi", 1),
        ("a|Hi\nOi|-1", 2),
    ],
)
def test_staple_faults_name_their_line(text, line):
    with pytest.raises(InputError, match=f"gold.txt:{line}: "):
        list(parse_staple(text.split("\n"), "gold.txt"))


def test_staple_is_told_from_tables():
    assert looks_like_staple(["a|Hi", "Oi|0.5"]) and looks_like_staple(["a|Hi", "Oi", "", "b|Bye"])
    assert not any(
        map(looks_like_staple, [["prompt|reference", "Hi|Oi"], ["a|b\tc"], ["a ||| b"], ["Hi"], []])
    )
