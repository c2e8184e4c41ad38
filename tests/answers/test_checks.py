import pytest

from otherwords.answers.checks import check_kinds, check_languages
from otherwords.answers.course import read_course
from otherwords.answers.rows import make_row
from otherwords.errors import InputError

SHORT = [
    ("Hi!", "Oi!"),
    ("No.", "Não."),
    ("hotel", "hotel"),
    ("The mouse", "O mouse"),
    ("A hamburger", "Um hambúrguer"),
    ("the mall", "o shopping"),
    ("Yes", "Sim"),
    ("Rock and roll!", "Rock and roll!"),
]


@pytest.fixture
def course(examples):
    return read_course(examples / "course.csv")


def swapped(row):
    return make_row(row.references[0], row.prompt.replace(" (formal)", ""))


def test_right_references_pass_alone_and_together(course, caplog):
    rows = [*course, *(make_row(*pair) for pair in SHORT)]
    for some in [rows, *([row] for row in rows)]:
        check_languages(some, "en", "pt-BR")
    assert "looks like" not in caplog.text


def test_swapped_columns(course):
    with pytest.raises(InputError, match="Swap them, or pass --from pt --to en"):
        check_languages(list(map(swapped, course)), "en", "pt")


def test_one_swapped_row_among_right_ones(course):
    with pytest.raises(InputError, match="the prompt is in pt and the reference in en"):
        check_languages([*course, swapped(course[5])], "en", "pt")


def test_a_third_language():
    rows = [make_row("My sister reads in the garden.", "Ma sœur lit dans le jardin.")]
    with pytest.raises(InputError, match="Pass --to fr"):
        check_languages(rows, "en", "pt")
    check_languages(rows, "en", "tlh")  # which the identifier does not know


def test_a_short_reference_in_a_close_language():
    with pytest.raises(InputError, match="Pass --to es"):
        check_languages([make_row("I have a cat.", "Tengo un gato.")], "en", "pt")


def test_a_misspelt_kind():
    with pytest.raises(InputError, match="Did you mean tense"):
        check_kinds(["tenses"], ["gender", "tense"])
