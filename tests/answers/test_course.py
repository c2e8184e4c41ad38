import json
import logging

import pytest
from openpyxl import Workbook

from otherwords.answers.course import read_course
from otherwords.answers.headers import Layout
from otherwords.errors import InputError

PAIRS = [("Yes, I do.", ("Sim, quero.",)), ("Good night!", ("Boa noite!",))]
PROMPTS = [(prompt, ()) for prompt, _ in PAIRS]


@pytest.fixture
def read(tmp_path):
    def run(text, name="course.csv", translations=None, **options):
        (tmp_path / name).write_bytes(text.encode())
        if translations is not None:
            (tmp_path / "mt").write_bytes(translations.encode())
            options["translations"] = [tmp_path / "mt"]
        return read_course(tmp_path / name, **options)

    return run


def pairs(rows):
    return [(row.prompt, row.references) for row in rows]


@pytest.mark.parametrize("name", ["course.csv", "course.txt"])
@pytest.mark.parametrize(
    "text",
    [
        'prompt,reference\n"Yes, I do.","Sim, quero."\nGood night!,Boa noite!\n',
        'Prompt, Reference\n"Yes, I do.", "Sim, quero."\nGood night!, Boa noite!\n',
        "Inglês;Português\nYes, I do.;Sim, quero.\nGood night!;Boa noite!\n",
        "Portuguese (Brazil)\tEnglish text\nSim, quero.\tYes, I do.\nBoa noite!\tGood night!\n",
        "English\n\nQuestion;Answer\nYes, I do.;Sim, quero.\nQuestion;Answer\nGood night!;Boa noite!\n",
        "English;Portuguese\nprompt;reference\nYes, I do.;Sim, quero.\nGood night!;Boa noite!\n",
        "Yes, I do.\tSim, quero.\nGood night!\tBoa noite!\n",
        "prompt|reference\nYes, I do.|Sim, quero.\nGood night!|Boa noite!\n",
        '{"prompt": "Yes, I do.", "reference": "Sim, quero."}\n{"en": "Good night!", "pt": ["Boa noite!"]}\n',
    ],
)
def test_one_course_in_many_forms(read, text, name):
    assert pairs(read(text, name)) == PAIRS


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Yes, I do.\n\nGood night!\n", "a.txt"),
        ("Yes, I do.\rGood night!", "a.txt"),
        ("prompt\nYes, I do.\nGood night!\n", "a.txt"),
        ("Yes, I do.\nGood night!\n", "a.csv"),
        ('"Yes, I do."\nGood night!\n', "a.csv"),
        ("a|Yes, I do.\nsim|0.5\n\nb|Good night!\nboa noite|1\n", "gold.txt"),
    ],
)
def test_prompts_alone(read, text, name):
    assert pairs(read(text, name)) == PROMPTS


def test_a_gold_file_gives_references_only_on_request(read):
    rows = read("a|Hi!\nolá|0.2\noi [sic]|0.8\n", "gold.txt", n_staple_references=1)
    assert [(row.id, row.references) for row in rows] == [("a", ("oi [sic]",))]


def test_a_word_list_is_not_cut_at_a_word_that_could_be_a_header(read):
    assert len(read("cat\nquestion\ndog\n", "a.txt")) == len(read("cat\nquestion\ndog\n")) == 3
    rows = read("cat,gato\nquestion,pergunta\ndog,cão\n", layout=Layout(header=False))
    assert [row.references for row in rows] == [("gato",), ("pergunta",), ("cão",)]


def test_every_kind_of_column(read):
    [row] = read(
        "ID,Lesson,prompt,reference,Reference 2,keep,wrong,without,to,Note,Note\n"
        "7,Food,I eat.,Eu como.,Como.,como,Eu come.|Come.,Tense,x,y,z\n",
        without="order",
    )
    assert (row.id, row.references, row.keep, row.line) == ("7", ("Eu como.", "Como."), ("como",), 2)
    assert (row.wrong, row.without) == (("Eu come.", "Come."), {"tense", "order"})
    assert list(row.columns)[:4] == ["lesson", "course to", "Note", "Note 11"]


def test_naming_columns(read):
    text = "Mine;;Theirs\nSim, quero.;;Yes, I do.\nBoa noite!;;Good night!\n"
    assert pairs(read(text, layout=Layout("theirs", ["Mine"]))) == PAIRS
    assert pairs(read(text, layout=Layout("C", ["1"]))) == PAIRS


def test_the_variety_chooses_between_columns(read):
    text = "en,pt-BR,pt-PT\nbus,ônibus,autocarro\n"
    assert read(text, target="pt-PT")[0].references == ("autocarro",)
    with pytest.raises(InputError, match="Choose with --reference-column"):
        read(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Mine,Theirs\nHi!,Oi!\n", "csv:1: has no column of prompts among 'Mine', 'Theirs'"),
        ("English,Spanish\nHi!,¡Hola!\n", "Pass --to es"),
        ("1\tHi!\tOi!\n", "3 columns and no header"),
        ("prompt,reference\n", "has no prompts"),
        ("", "has no prompts"),
        ("prompt,reference,lesson\nYes, I do.,Sim.\n", "csv:2: 'Yes, I do.' is split at its comma"),
        ("en,pt\nHi!,Oi!\npt,en\nTchau!,Bye!\n", "csv:3: has the header again"),
        ("prompt,reference\nHi!,Oi!\n,Olá!\n", "csv:3: the prompt is empty"),
        ("id,prompt\n1,Hi!\n1,Bye!\n", "csv:3: the id '1' is also at .*csv:2"),
        ("prompt,reference\nHi!,[Oi\nBye!,Tchau\nNo!,Não]\n", "csv:2: a . is never closed.*\n.*csv:4: "),
        ('{"prompt": "Hi!", "reference": {"a": 1}}', "csv:1: `reference` must be text or a list"),
        ('{"version": 1, "prompt": "Hi!", "answers": []}', "holds answer sets"),
    ],
)
def test_refusals(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_repeated_prompts_join_unless_their_columns_differ(read):
    lines = ["A,Hi!,Oi!\n", "A,Hi!,Olá!\n", "B,Hi!,Ei!\n"]
    forward = {row.id: set(row.references) for row in read("".join(["lesson,prompt,reference\n", *lines]))}
    backward = {
        row.id: set(row.references) for row in read("".join(["lesson,prompt,reference\n", *lines[::-1]]))
    }
    assert forward == backward
    assert list(forward.values()) == [{"Oi!", "Olá!"}, {"Ei!"}]


def test_sheets(tmp_path, caplog):
    book = Workbook()
    book.active.append(["How to use this book"])
    for name, (prompt, [reference]) in zip(["Day", "Night"], PAIRS, strict=True):
        sheet = book.create_sheet(name)
        for row in (["Unit"], [], ["Inglês", "Português"], [prompt, reference]):
            sheet.append(row)
    book.save(path := tmp_path / "course.xlsx")
    with caplog.at_level(logging.WARNING, "otherwords"):
        rows = read_course(path)
    assert pairs(rows) == PAIRS
    assert [row.columns["sheet"] for row in rows] == ["Day", "Night"]
    assert "[Sheet]: skipped" in caplog.text
    assert str(rows[1].error("x")).endswith("course.xlsx [Night]:4: x")
    assert pairs(read_course(path, layout=Layout(sheets=["night"]))) == PAIRS[1:]


COURSE = "id,prompt\na,Hi!\nb,Good night!\n"


def jsonl(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize(
    "translations",
    [
        "Oi!\nBoa noite!\n",
        "Oi!\r\n\r\nBoa noite!\r\n\r\n",
        "0 ||| Oi! ||| lm= -1 ||| -2\n1 ||| Boa noite! ||| lm= -3 ||| -4\n",
        "b|Good night!\nBoa noite!\n\na|Hi!\nOi!\n",
        "x|good night\nBoa noite!\n\ny|Hi!\nOi!\n",
        "Good night!\tBoa noite!\t-0.5\nHi!\tOi!\t-0.1\n",
        "Hi!;Oi!\nGood night!;Boa noite!\n",
        "b\tBoa noite!\na\tOi!\n",
        "a\tHi!\tOi!\nb\tGood night!\tBoa noite!\n",
        "English\tPortuguese\nHi!\tOi!\nGood night!\tBoa noite!\n",
        "id\ttranslation\tby\na\tOi!\tme\nb\tBoa noite!\tme\n",
        jsonl({"source": "Hi!", "candidates": [{"text": "Oi!"}]}, {"id": "b", "text": "Boa noite!"}),
        jsonl({"text": "Oi!"}, {"translations": ["Boa noite!"]}),
    ],
)
def test_translations_in_each_form(read, translations):
    rows = read(COURSE, translations=translations)
    assert [row.translations for row in rows] == [{"mt": ("Oi!",)}, {"mt": ("Boa noite!",)}]


@pytest.mark.parametrize(
    ("translations", "message"),
    [
        ("Oi!\n", "1 lines, but the course has 2"),
        ("Oi!\nBoa noite!\nTchau!\n", "3 lines, but the course has 2"),
        ("0 ||| Oi!\n7 ||| Boa noite!\n", "8 lines"),
        ("0 ||| Oi!\nBoa noite!\n", "mt:2: expected"),
        ("a|Good night!\nBoa noite!\n", "mt:1: the id 'a' is for 'Good night!' here"),
        ("Hi!\tOi!\nGood day!\tBom dia!\n", "mt:2: 'Good day!' is not in the course"),
        ("Oi!\tHi!\nBoa noite!\tGood night!\n", "prompts in its last column"),
        ('{"id": "a"}', "mt:1: has no translation"),
        ("\n", "has no translations"),
    ],
)
def test_translations_that_do_not_match_are_refused(read, translations, message):
    with pytest.raises(InputError, match=message):
        read(COURSE, translations=translations)


def test_lines_are_matched_before_repeated_prompts_join(read):
    rows = read("Hi!\nHi!\nBye!\n", "a.txt", translations="Oi!\nOlá!\nTchau!\n")
    assert [row.translations["mt"] for row in rows] == [("Oi!", "Olá!"), ("Tchau!",)]


@pytest.mark.parametrize("separator", ",;\t")
def test_staple_saved_by_a_spreadsheet_is_not_read_as_prompts(cli, separator):
    staple = "p1|I have a cat.\neu tenho um gato.|0.7\ntenho um gato.|0.3\n\np2|Hi!\noi!|1.0\n"
    run = cli("answers", stdin=staple.replace("|", separator))
    assert run.code == 2 and "STAPLE" in run.err


def test_notes_beside_translations_are_not_candidates(tmp_path):
    (tmp_path / "course.txt").write_text("I have a cat.\nGood morning!\n")
    rows = "I have a cat.\tEu tenho um gato.\t{}\nGood morning!\tBom dia!\t{}\n"
    (tmp_path / "mt.tsv").write_text(rows.format("Tenho uma gata.", "Tenha um bom dia!"))
    cat, _ = read_course(tmp_path / "course.txt", translations=[tmp_path / "mt.tsv"])
    assert len(cat.translations["mt.tsv"]) == 2
    (tmp_path / "mt.tsv").write_text(rows.format("checked", "ask Ana"))
    with pytest.raises(InputError, match="column 3"):
        read_course(tmp_path / "course.txt", translations=[tmp_path / "mt.tsv"])
