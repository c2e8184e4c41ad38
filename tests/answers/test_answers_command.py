import json

import pytest

from otherwords.answers.brackets import expand
from otherwords.answers.keys import answer_key
from otherwords.answers.stored import read_sets

CAT = ["answers", "I have a cat.", "--reference", "Eu tenho um gato."]


def texts(run):
    assert run.code == 0, run.err
    return [answer["text"] for answer in json.loads(run.out)["answers"] if answer["status"] != "reject"]


def test_one_reference_gives_more(cli):
    found = texts(cli(*CAT))
    assert found[0] == "Eu tenho um gato."
    assert "Tenho um gato." in found


def test_formats_agree(cli):
    found = texts(cli(*CAT))
    staple, brackets = (
        cli(*CAT, "--format", name).out.strip().split("\n")[1:] for name in ("staple", "brackets")
    )
    assert staple == found
    assert sorted(text for line in brackets for text in expand(line.removeprefix("? "))) == sorted(found)
    for name in ("csv", "table"):
        shown = cli(*CAT, "--format", name).out
        assert all(text in shown for text in found)


def test_the_author_stays_in_charge(cli):
    assert "Tenho um gato." not in texts(cli(*CAT, "--wrong", "tenho um gato"))
    assert "Tenho um gato." not in texts(cli(*CAT, "--without", "subject"))
    assert all(text.startswith("Eu tenho") for text in texts(cli(*CAT, "--keep", "eu tenho")))
    assert "subject" in cli("answers", "--list-kinds").out


def test_the_example_course(cli, examples, tmp_path):
    run = cli("answers", "-i", examples / "course.csv", "-o", tmp_path / "sets.jsonl")
    assert (run.code, run.out) == (0, "")
    assert "warning" not in run.err
    sets = list(read_sets(tmp_path / "sets.jsonl"))
    assert len(sets) == 20
    for found in sets:
        assert found.columns["lesson"]
        assert found[0].sources[0] == "reference"
        assert not any(text in found for text in found.columns.get("wrong", []))
        for word in found.columns.get("keep", []):
            assert all(word in answer_key(text).split() for text in found.texts())


def test_a_course_on_standard_input_with_outside_translations(cli, tmp_path):
    (tmp_path / "machine.txt").write_text("Eu tenho um gato.\n", "utf-8")
    run = cli("answers", "--translations", tmp_path / "machine.txt", stdin="I have a cat.\n")
    assert any("machine.txt" in answer["sources"] for answer in json.loads(run.out)["answers"])


def test_a_course_is_told_how_its_columns_and_variety_were_taken(cli, tmp_path):
    course = "Inglês;Português;Manter;Sem\nI will go.;Eu irei.;irei;tense\n"
    report = cli("answers", "-o", tmp_path / "sets.jsonl", stdin=course).err
    assert "`keep` from 'Manter'; only copied: 'Sem'" in report
    assert "--to pt-BR or --to pt-PT" in report
    assert "variety" not in cli("answers", "-o", tmp_path / "sets.jsonl", "--to", "pt-PT", stdin=course).err


@pytest.mark.parametrize("translations", ["id;translation\n1;Oi!\n", "id\ttranslation\n1.0\tOi!\n"])
def test_translations_keyed_by_id_as_spreadsheets_save_them(cli, tmp_path, translations):
    (tmp_path / "machine.tsv").write_text(translations, "utf-8")
    run = cli("answers", "--translations", tmp_path / "machine.tsv", stdin="id,prompt\n1,Hi!\n")
    assert "Oi!" in texts(run)


def test_a_language_with_no_pack_says_so(cli):
    run = cli("answers", "I have a cat.", "-r", "[Minulla/Mulla] on kissa.", "--to", "fi")
    assert texts(run) == ["Minulla on kissa.", "Mulla on kissa."]
    assert "no language pack" in run.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["Eu tenho um gato preto.", "-r", "I have a black cat."], "Swap them"),
        (["Hi!", "-r", "Oi!", "--without", "gendr"], "Did you mean gender"),
        (["Hi!", "-i", "course.csv"], "either a PROMPT"),
        (["-r", "Oi!"], "go with a PROMPT"),
        (["--translations", "-"], "only once"),
        (["-i", "course.csv", "-o", "course.csv"], "would overwrite"),
        (["-i", "course.csv", "-o", "sets.xlsx"], "Use .csv"),
        (["-i", "course.csv", "-o", "moodle.xml"], "run `export`"),
        (["course.csv"], "Pass a course with -i"),
        (["-i", "course.csv", "-o", "sets.jsonl"], "course.csv:2: there is no kind"),
    ],
)
def test_bad_usage_writes_nothing(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "course.csv").write_text("prompt,reference,without\nHi!,Oi!,colour\n", "utf-8")
    run = cli("answers", *arguments)
    assert (run.code, run.out) == (2, "")
    assert message in run.err
    assert [path.name for path in tmp_path.iterdir()] == ["course.csv"]


def test_a_sentence_may_end_in_a_files_name(cli, tmp_path):
    (tmp_path / "machine.txt").write_text("Abra notes.txt\n", "utf-8")
    assert cli("answers", "Open notes.txt", "--translations", tmp_path / "machine.txt").code == 0
