import csv
import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from otherwords.answers import Answer, AnswerSet, Lexicon, read_sets, write_sets
from otherwords.answers.grading.verdicts import word_diff
from otherwords.answers.keys import answer_key


def one(text, target="pt", prompt="?", **columns):
    return AnswerSet("x", prompt, "en", target, (Answer(text),), columns)


CAT = AnswerSet(
    "cat",
    "I have a cat.",
    "en",
    "pt",
    (
        Answer("Eu tenho um gato.", 0.7, sources=("reference",)),
        Answer("Tenho um gato.", 0.2),
        Answer("Eu possuo um gato.", 0.1, 0.6, "review"),
    ),
    {"wrong": ["Eu tenho um gatto."]},
)


@pytest.fixture
def sets(tmp_path):
    write_sets([CAT], tmp_path / "sets.jsonl")
    return tmp_path / "sets.jsonl"


@pytest.mark.parametrize(
    ("expected", "typed", "verdict"),
    [
        ("Um copo d'água.", "  um COPO d’a\u0301gua", "right"),
        ("Você não quer café?", "voce nao quer cafe", "accent"),
        ("Bebo água amanhã.", "bebo agua amanha", "accent"),
        ("Eu tenho um gato.", "eu tehno um gato", "typo"),
        ("Eu tenho um gato.", "eu tenho um gatp", "typo"),
        ("Eu tenho um gato.", "eu tenhoum gato", "typo"),
        ("Eu tenho um gato.", "eu tenh oum gato", "typo"),
        ("Você tem um gato.", "voce tem um gsto", "typo"),
        ("O meu guarda-chuva.", "o meu guarda chuva", "typo"),
        ("Tenho 2 gatos.", "tenho 2gatos", "typo"),
        ("Eu tenho um gato.", "eu tehno um gsto", "wrong"),
        ("Eu tenho um gato.", "eu tenho gato", "wrong"),
        ("Eu tenho um gato.", "eu tenho um rato", "wrong"),
        ("Eu tenho um gato.", "", "wrong"),
        ("O gato.", "O gata.", "wrong"),
        ("Ela fala.", "Ela falam.", "wrong"),
        ("Minha avó.", "Minha avô.", "wrong"),
        ("Ele é alto.", "Ele e alto.", "wrong"),
        ("Ele está aqui.", "Ele esta aqui.", "wrong"),
        ("Ele falará.", "Ele falara.", "wrong"),
        ("Eu estou aqui.", "Eu estao aqui.", "wrong"),
        ("Dois pães.", "Dois pãos.", "wrong"),
        ("A casa grande.", "A casa granda.", "wrong"),
        ("Vou ajudá-lo.", "Vou ajudá-la.", "wrong"),
        ("A gente fala.", "Agente fala.", "wrong"),
        ("Custa 1,5 euros.", "Custa 15 euros.", "wrong"),
        ("Custa 150 euros.", "Custa 15 0 euros.", "wrong"),
        ("Faz -5 graus.", "Faz 5 graus.", "wrong"),
    ],
)
def test_verdicts(expected, typed, verdict):
    grade = one(expected).grade(typed)
    assert (grade.verdict, grade.closest, bool(grade)) == (verdict, expected, verdict != "wrong")


def test_listed_answers_are_wrong_and_say_why():
    for typed, matches in ("eu possuo um gato", "review"), ("eu posuo um gato", "review"):
        grade = CAT.grade(typed)
        assert (grade.verdict, grade.matches, grade.closest) == ("wrong", matches, "Eu tenho um gato.")
    assert CAT.grade("eu tenho um gatto").matches == "reject"


def test_a_misspelling_in_a_listed_answer_is_still_a_slip_elsewhere():
    assert CAT.grade("tenho um gatto").verdict == "typo"


def test_kept_words_and_prompt_words_are_never_slips():
    assert one("Eu falarei.").grade("eu falarri").verdict == "typo"
    assert one("Eu falarei.", keep=["falarei"]).grade("eu falarri").verdict == "wrong"
    assert one("É importante.", prompt="It is important.").grade("é important").verdict == "wrong"


def test_no_slip_is_forgiven_without_a_word_list(tmp_path):
    cat = one("Van egy macskám.", "hu")
    assert [cat.grade(t).verdict for t in ("van egy macskám", "van egy macskam")] == ["right", "wrong"]
    (tmp_path / "hu.txt").write_text("macskám\nmacskád\n", "utf-8")
    words = Lexicon("hu", tmp_path / "hu.txt")
    assert [cat.grade(f"van egy {t}", words).verdict for t in ("macskam", "macskád")] == ["accent", "wrong"]


def test_a_set_with_nothing_accepted():
    assert AnswerSet("x", "?", "en", "pt").grade("oi").to_dict()["closest"] is None


@given(st.text("ab ,-É\u0301\x85"), st.text("ab ,-É\u0301\x85"))
def test_any_text_gets_a_diff_that_accounts_for_both_sides(typed, expected):
    diff = word_diff(typed, expected)
    assert answer_key(" ".join(run.typed for run in diff)) == answer_key(typed)
    assert answer_key(" ".join(run.expected for run in diff)) == answer_key(expected)
    assert (one(expected).grade(typed).verdict == "right") == (
        answer_key(typed) == answer_key(expected) != ""
    )


def test_one_answer_loads_nothing_heavy(sets):
    code = (
        "import sys, atexit; from otherwords.cli.app import main; "
        "atexit.register(lambda: print(sorted({'numba', 'ctranslate2', 'torch'} & set(sys.modules)))); main()"
    )
    command = [sys.executable, "-c", code, "grade", sets, "--id", "cat", "tenho um gtao", "--format", "json"]
    result, heavy = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert json.loads(result)["diff"][-1] == {"op": "changed", "typed": "gtao", "expected": "gato."}
    assert heavy == "[]"


def test_bad_usage(cli, sets):
    assert "Did you mean 'cat'?" in cli("grade", sets, "--id", "cta", "x").err
    assert "Did you mean 'I have a cat.'?" in cli("grade", sets, "--id", "I have a", "x").err
    assert "is a spreadsheet" in cli("grade", "course.xlsx", "--id", "cat", "x").err
    assert cli("grade", sets, "--id", "cat").code == 2
    assert "UTF-8" in cli("grade", sets, "--id", "cat", "um c\udce3o").err
    assert "`answer`" in cli("grade", sets, stdin="a,b\n1,2\n").err
    assert cli("grade", sets, "--id", "cat", "x", "-o", sets.with_name("sets.decisions.jsonl")).code == 2


def test_a_log_gives_a_row_for_each_row(cli, sets, tmp_path):
    log = "Class 3B\n\nStudent;Question;Response\na;I have a cat.;tenho um gato\nb;dog;x\nc;cat;=1+1\n"
    assert cli("grade", sets, "-o", tmp_path / "out.csv", stdin=log).code == 1
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["learner"], row["verdict"]) for row in rows] == [("a", "right"), ("b", ""), ("c", "wrong")]
    assert "dog" in rows[1]["error"] and rows[2]["answer"] == "'=1+1"
    assert rows[2]["prompt"] == "I have a cat."


@pytest.mark.parametrize(
    "header",
    [
        "Last name,Email address,Grade/10.00,Question 1,Response 1,Right answer 1,Question 2,Response 2",
        'Nome,Endereço de email,"Nota/10,00",Questão 1,Resposta 1,Resposta certa 1,Questão 2,Resposta 2',
    ],
)
def test_moodles_report_of_responses(cli, sets, header):
    write_sets([CAT, AnswerSet("dog", "A dog.", "en", "pt", (Answer("Um cão."),))], sets)
    rows = [
        "A,a@example.org,5,I have a cat.,tenho um gato,Eu tenho um gato.,A dog.,um gato",
        "B,b@example.org,5,A dog.,um cao,Um cão.,I have a cat.,-",
    ]
    run = cli("grade", sets, stdin="\n".join([header, *rows]))
    assert [
        (row["learner"][0], row["id"], row["verdict"]) for row in map(json.loads, run.out.splitlines())
    ] == [
        ("a", "cat", "right"),
        ("a", "dog", "wrong"),
        ("b", "dog", "accent"),
    ]


def test_a_moodle_report_without_its_questions_says_what_to_tick(cli, sets):
    assert "question text" in cli("grade", sets, stdin="Email address,Response 1\na@example.org,oi\n").err


def test_learners_who_differ_only_in_accents_count_together(cli, sets):
    log = "id,answer\ncat,Tenho um cao.\ncat,tenho um cao\ncat,Tenho um cão.\n"
    assert "3  Tenho um cão." in cli("grade", sets, stdin=log).err


@pytest.mark.parametrize(
    "log",
    [
        "id,prompt_id,answer\ndog,cat,um cão\n",
        "id,prompt,answer\ndog,I have a cat.,um cão\n",
        "id,prompt,answer\n,I have a cat.,um cão\n",
        "id,prompt,answer\ncat,I had a cat.,um cão\n",
        "id,answer,response\ncat,Tenho um gato.,um cão\n",
        "Aluno;Pergunta;Resposta;Frequência\nZé;I have a cat.;um cão;2.0\n",
    ],
)
def test_a_log_is_graded_on_the_learners_answer_to_the_prompt_they_saw(cli, sets, log):
    write_sets([CAT, AnswerSet("dog", "A dog.", "en", "pt", (Answer("Um cão."),))], sets)
    graded = json.loads(cli("grade", sets, stdin=log).out)
    assert (graded["id"], graded["answer"], graded["verdict"]) == ("cat", "um cão", "wrong")


def test_learning_from_a_log_twice_counts_it_once(cli, sets, tmp_path):
    log = tmp_path / "log.jsonl"
    rows = [{"id": "cat", "answer": "tenho um gtao", "count": 77}]
    rows += [{"id": "cat", "answer": "Tenho um gatinho.", "learner": name} for name in "abc"]
    rows += [{"id": "cat", "answer": "miau", "learner": "a"}] * 5
    log.write_text("".join(json.dumps(row) + "\n" for row in rows))
    report = cli("grade", sets, "-i", log).err
    assert "3  Tenho um gatinho." in report and "miau" not in report
    assert not sets.with_name("sets.decisions.jsonl").exists()
    for _ in range(2):
        assert cli("grade", sets, "-i", log, "--learn").code == 0
        [cat] = read_sets(sets)
        assert cat.find("tenho um gato").weight == pytest.approx((77 + 20 * 0.2 / 1.1) / 100)
        assert cat.find("tenho um gatinho").status == "review"
