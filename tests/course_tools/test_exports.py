import csv
import html
import json
import re
import time
from dataclasses import replace
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from otherwords.answers import Answer, AnswerSet, export_sets, write_sets
from otherwords.answers.exports.exercises import spellings
from otherwords.answers.keys import answer_key

WRITTEN = ("reference",)
WATER = AnswerSet(
    "1",
    "Yes, a glass of water!",
    "en",
    "pt",
    (
        Answer("Sim, um copo d'água!", sources=WRITTEN),
        Answer("Sim, um copo de água!"),
        Answer("Sim, uma taça d'água!", status="review"),
        Answer("Sim, uma copo!", status="reject"),
    ),
    {"Lição": "Food/drink"},
)
MARKS = "<b>a</b> & {b} ~c =d #e: \\n 2*3 [sound:x.mp3] _____ ]]>"
ODD = AnswerSet(
    "2", MARKS, "en", "pt", tuple(Answer(t, sources=WRITTEN) for t in (MARKS, "%50% x", "[html] y", "=1+1"))
)


def moodle_accepts(patterns, typed):
    """Moodle's rule for short answers: the whole string, in any case, with `*` for anything."""
    pieces = ([re.escape(bit.replace("\\*", "*")) for bit in re.split(r"(?<!\\)\*", p)] for p in patterns)
    return any(re.fullmatch(".*".join(bits), typed.strip(), re.IGNORECASE) for bits in pieces)


def from_xml(path):
    for question in ElementTree.parse(path).getroot():
        if question.get("type") == "category":
            category = question.findtext("category/text")
        else:
            assert (question.get("type"), question.findtext("usecase")) == ("shortanswer", "0")
            answers = [answer.findtext("text") for answer in question.findall("answer[@fraction='100']")]
            yield category, question.findtext("questiontext/text"), answers


def from_gift(path):
    def unescaped(text):
        return re.sub(r"\\([~=#{}:\\])", r"\1", text.strip())

    plain = r"((?:\\.|[^~=#{}:\\])*)"
    for block in path.read_text("utf-8").strip().split("\n\n"):
        if block.startswith("$CATEGORY: "):
            category = block.removeprefix("$CATEGORY: ")
            continue
        question = re.fullmatch(rf"// \[id:\d\]\n::{plain}::\[html\]{plain}\{{\s*((?:={plain})+)\}}", block)
        answers = [
            re.sub(r"^(%\d+%)?(\[(plain|html)\])?", "", a) for a in re.findall(f"={plain}", question[3])
        ]
        yield category, unescaped(question[2]), list(map(unescaped, answers))


@pytest.mark.parametrize(("suffix", "read"), [(".xml", from_xml), (".gift", from_gift)])
def test_moodle_accepts_what_grade_does(tmp_path, suffix, read):
    report = export_sets([WATER, ODD], path := tmp_path / f"a{suffix}", name="Course")
    (category, _, water), (top, question, odd) = read(path)
    assert (category, top, report.problems) == ("Course/Food//drink", "Course", [])
    for typed in (
        "sim um copo d’água",
        "Sim, um copo de água.",
        "Sim, uma taça d'água!",
        "Sim, uma copo!",
        "Sim",
    ):
        assert moodle_accepts(water, typed) == (WATER.grade(typed).verdict == "right")
    assert html.unescape(re.sub("<[^>]*>", "", question)) == MARKS
    assert all(moodle_accepts(odd, text) for text in ODD.accepted)
    assert not moodle_accepts(odd, MARKS.replace("*", "x"))


@given(st.text("aé1 ,.'’-!¿:\"", max_size=14).map(lambda text: " ".join(text.split())).filter(answer_key))
def test_every_spelling_is_the_same_answer(text):
    forms = spellings(text)
    assert forms[0] == text and {answer_key(form) for form in forms} == {answer_key(text)}


def test_h5p_reports_what_a_blank_cannot_hold(tmp_path):
    texts = "Veja: R&B!", "São 10:30."
    clock = AnswerSet("3", "<i>2*3</i>", "en", "pt", tuple(map(Answer, texts)))
    report = export_sets([WATER, clock], tmp_path / "a.h5p", name="Course")
    assert "only without it" in report.problems[0] and "'São 10:30.' (3) is left out" in report.problems[1]
    with ZipFile(tmp_path / "a.h5p") as package:
        manifest, content = (json.loads(package.read(name)) for name in ("h5p.json", "content/content.json"))
    libraries = [
        "{machineName} {majorVersion}.{minorVersion}".format(**d) for d in manifest["preloadedDependencies"]
    ]
    question = content["questions"][1]
    assert question["library"] in libraries and question["params"]["text"] == "<p>&lt;i&gt;2*3&lt;/i&gt;</p>"
    assert question["params"]["questions"] == ["<p>*Veja R&amp;B!/Veja R&amp;B/Veja R&amp;B.*</p>"]


def test_the_command_counts_what_it_leaves_out(cli, tmp_path):
    sets, out = tmp_path / "sets.jsonl", tmp_path / "out.csv"
    write_sets([WATER, ODD], sets)
    assert "No person has reviewed 1 of them" in cli("export", sets, "-o", out).err
    assert (
        "Left out 1 accepted answer" in cli("export", sets, "--as", "csv", "-o", out, "--reviewed-only").err
    )
    rows = list(csv.DictReader(out.read_text("utf-8-sig").splitlines()))
    assert [row["answer"] for row in rows] == [WATER.accepted[0], *ODD.accepted[:3], "'=1+1"]
    assert cli("export", sets, "--as", "gift", "--lesson", "Food/drink").out.count("// [id:") == 1
    assert "Choose from 'Food/drink'" in cli("export", sets, "--as", "gift", "--lesson", "Food").err
    assert cli("export", sets, "--as", "csv", "-o", sets).code == cli("export", sets).code == 2
    write_sets([WATER, replace(ODD, answers=(Answer("a -> b"),)), replace(ODD, id="3", prompt="a\x01")], sets)
    run = cli("export", sets, "--as", "gift")
    assert run.code == 1 and "cannot hold '->'" in run.err and "control character" in run.err
    assert "->" not in run.out


@pytest.fixture
def collection(tmp_path):
    """Anki's own library, with a way to import sets into it."""
    anki = pytest.importorskip("anki.collection")
    opened = anki.Collection(str(tmp_path / "collection.anki2"))

    def take_in(sets, name="Course"):
        export_sets(sets, tmp_path / "a.apkg", name=name)
        opened.import_anki_package(anki.ImportAnkiPackageRequest(package_path=str(tmp_path / "a.apkg")))
        return [opened.get_card(id) for id in opened.find_cards("", order="c.id")]

    opened.take_in = take_in
    yield opened
    opened.close()


def test_anki_updates_a_course_and_keeps_another_apart(collection, monkeypatch):
    water, odd = collection.take_in([WATER, ODD])
    assert [collection.decks.name(card.did) for card in (water, odd)] == ["Course::Food/drink", "Course"]
    assert not odd.question_av_tags()
    monkeypatch.setattr("otherwords.answers.exports.anki.time", lambda: time.time() + 60)
    again, _ = collection.take_in([replace(WATER, answers=(Answer("Água!"),)), ODD])
    assert again.id == water.id and again.note()["Accepted"] == "Água!"
    assert len(collection.take_in([WATER], "Another")) == 3


def test_the_anki_card_agrees_with_grade(collection, page):
    numbers = AnswerSet("3", "?", "en", "pt", tuple(map(Answer, ["São 1,5 km.", "Dá-me -5%!", "नमस्ते दुनिया"])))
    tried = ["sim um copo de água", "SIM, um copo d’a\u0301gua.", "Sim, uma taça d'água!", "Sim", "", MARKS]
    tried += ["são 15 km", "são 1,5 km", "dá me -5%", "dá‐me -5%", "dá-me 5%", "नमस्ते दुनिया।"]
    for found, card in zip([WATER, ODD, numbers], collection.take_in([WATER, ODD, numbers]), strict=True):
        for typed in tried:
            compared = collection.compare_answer(card.note()["Answer"], typed)
            page.set_content(card.answer().replace("[[type:Answer]]", compared))
            shown = page.evaluate("[verdict.className, document.querySelector('.prompt').textContent]")
            assert shown == ["right" if typed in found else "wrong", found.prompt], typed
