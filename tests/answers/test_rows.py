import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from otherwords.answers.keys import answer_key, prompt_id
from otherwords.answers.rows import make_row
from otherwords.errors import InputError


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("We’re here!", "we're  here"),
        ("Sim,eu vou", "«Sim» — eu vou."),
        ("avo\u0301", "AVÓ"),
        ("a\u200bb", "ab"),
    ],
)
def test_same_key(one, other):
    assert answer_key(one) == answer_key(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("we're", "were"),
        ("1,5", "15"),
        ("1,5", "1 5"),
        ("avó", "avô"),
        ("vê-lo", "vê lo"),
        ("5%", "5"),
        ("-5", "5"),
        ("Maße", "Masse"),
        ("कि", "की"),
    ],
)
def test_different_keys(one, other):
    assert answer_key(one) != answer_key(other)


@settings(max_examples=300)
@given(st.text("aÉ1 '’-.,:/%?\u0301\u200b"))
def test_a_key_is_its_own_key(text):
    assert answer_key(answer_key(text)) == answer_key(text)


def test_ids_depend_on_the_prompt_alone():
    assert prompt_id(" We’re\u00a0here. ") == prompt_id("We're here.") != prompt_id("We're here?")
    assert prompt_id("猫") != prompt_id("犬")


@pytest.mark.parametrize(
    ("cell", "references"),
    [
        ("Obrigado/a pela ajuda.", ["Obrigado pela ajuda.", "Obrigada pela ajuda."]),
        ("O/A professor/a está cansado(a).", ["O professor está cansado.", "A professora está cansada."]),
        ("Eles/elas são cantores/as.", ["Eles são cantores.", "Elas são cantoras."]),
        ("[Eu/] sou um/a aluno/a", ["Eu sou um aluno", "Sou um aluno", "Eu sou uma aluna", "Sou uma aluna"]),
        ("carro/automóvel", ["carro", "automóvel"]),
        ("Oi / Olá", ["Oi", "Olá"]),
        ("Eu vou. / Vou.", ["Eu vou.", "Vou."]),
        ("Oi; Olá | Bom dia", ["Oi", "Olá", "Bom dia"]),
        ("Eu vou.\nVou embora.", ["Eu vou.", "Vou embora."]),
        ("Eu vou\nembora.", ["Eu vou embora."]),
        ("É tarde; vamos.", ["É tarde; vamos."]),
        ("Faz 1/2 hora a 80 km/h.", ["Faz 1/2 hora a 80 km/h."]),
        ("Como vai? [formal]", ["Como vai?"]),
        ("Estou pronta (fem.).", ["Estou pronta."]),
        (r"Ela \(a mãe) chegou.", ["Ela (a mãe) chegou."]),
        ("\x1b[1mEu\u00a0vou\x1b[0m", ["Eu vou"]),
        ("Oi! | oi", ["Oi!"]),
    ],
)
def test_what_authors_type(cell, references):
    assert list(make_row("Prompt", cell).references) == references


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("Tenho um gato/uma gata.", "could mean several things"),
        ("Vejo o menino/a menina.", "could mean several things"),
        ("Ele / Ela come", "could mean several things"),
        ("Sou alemão/ã.", "could mean several things"),
        ("Sou inglês/a.", "could mean several things"),
        ("(Eu) tenho um gato.", r"\[Eu/\]"),
        ("eu não sei; sei", "has a semicolon"),
        ("Oi [from unit 3]", "offers no choice"),
        ("<b>Oi</b>", "has formatting"),
        ("#N/A", "spreadsheet error"),
        ("???", "has no words"),
        ("[formal]", "has no answer"),
        ("oi " * 2000, "over 5,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_doubtful_cells_are_refused(cell, message):
    with pytest.raises(InputError, match=message):
        make_row("Prompt", cell)


def test_marks_that_the_prompt_has_are_plain_text():
    assert make_row("Use TCP/IP; Ana does.", "Use TCP/IP; Ana usa.").references == ("Use TCP/IP; Ana usa.",)


def test_notes_settle_kinds():
    assert make_row("You (plural) are tired.", "Estão cansadas. [f]").settled == {
        "address",
        "number",
        "gender",
    }


def test_keep():
    reference = "Eu vou vê-lo amanhã."
    assert make_row("P", reference, keep="eu vou; vê").keep == ("eu vou", "vê")
    assert make_row("P", reference, keep="vou amanhã").keep == ("vou", "amanhã")
    with pytest.raises(InputError, match="keep has 'amanha'"):
        make_row("P", reference, keep="amanha")


def test_wrong_takes_combinations_out_of_brackets_but_never_a_whole_reference():
    row = make_row("P", "[o/a] [gato/gata]", wrong="O gata; a gato.")
    assert row.references == ("o gato", "a gata")
    assert row.columns["wrong"] == ["O gata", "a gato."]
    with pytest.raises(InputError, match="both a reference and a wrong answer"):
        make_row("P", "Oi!", wrong="oi")


@settings(max_examples=300)
@given(st.text("aoA []/\\|;().\n", max_size=14))
def test_any_cell_is_read_or_refused(cell):
    try:
        references = make_row("P", cell).references
    except InputError:
        return
    assert all(text == " ".join(text.split()) and answer_key(text) for text in references)
