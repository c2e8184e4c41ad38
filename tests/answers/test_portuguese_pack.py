from functools import cache
from pathlib import Path

import pytest

from otherwords.answers import answer_set
from otherwords.answers.variation import has_pack, load_pack

pack = cache(load_pack)


def read_cases():
    text = (Path(__file__).parent / "rule_cases" / "pt.txt").read_text("utf-8")
    blocks = (
        [line for line in block.splitlines() if not line.startswith("#")] for block in text.split("\n\n")
    )
    return [pytest.param(lines, id=lines[0].partition(" | ")[0]) for lines in blocks if lines]


@pytest.mark.parametrize("lines", read_cases())
def test_case(lines):
    prompt, sentence = lines[0].split(" | ")
    settings = dict(line.split(": ") for line in lines[1:] if line[0] not in "+-")
    lattice = pack(settings.get("to", "pt")).lattice(
        prompt, sentence, settings.get("keep", "").split(), settings.get("without", "").split()
    )
    variants = [variant.text for variant in lattice.search(3000)]
    assert variants[0] == sentence
    for line in lines[1:]:
        if line[0] == "+":
            assert line[2:] in variants
        elif line[0] == "-":
            assert [variant for variant in variants if line[2:] in variant][:3] == []


@pytest.mark.parametrize("lines", read_cases())
def test_each_choice_describes_its_change(lines):
    for choice in pack("pt").lattice(*lines[0].split(" | ")).choices:
        assert choice.kind in pack("pt").kinds
        assert 0 < choice.prior <= 1
        assert choice.before != choice.after
        assert "  " not in choice.text


@pytest.mark.parametrize(
    ("variety", "sentence", "wrong"),
    [
        ("pt-BR", "Estou a ler no autocarro.", True),
        ("pt-BR", "Estou a ler.", True),
        ("pt-BR", "Estou lendo no ônibus.", False),
        ("pt-PT", "Me dê o livro.", True),
        ("pt-PT", "Os trens são lentos.", True),
        ("pt-PT", "Dá-me o livro.", False),
        ("pt", "Estou a ler no ônibus.", False),
    ],
)
def test_wrong_variety(variety, sentence, wrong):
    assert pack(variety).wrong_variety(sentence) == wrong


def test_which_languages_have_a_pack():
    assert has_pack("pt-BR")
    assert not has_pack("hu")
    assert [variant.text for variant in pack("hu").lattice("Hi!", "Szia!").search()] == ["Szia!"]


@pytest.mark.parametrize(
    ("prompt", "sentence", "safe", "unsafe"),
    [
        ("What is your name?", "Qual é o seu nome?", "Qual é o vosso nome?", "Qual é vosso nome?"),
        (
            "I am reading on the bus.",
            "Estou lendo no ônibus.",
            "Estou a ler no autocarro.",
            "Estou a ler no ônibus.",
        ),
        ("I left my phone.", "Deixei o meu telemóvel.", "Deixei meu celular.", "Deixei meu telemóvel."),
        ("We play in the street.", "Nós brincamos na rua.", "Brincamos na rua.", "Brincamos na via."),
    ],
)
def test_mixed_varieties_and_long_shots_need_review(prompt, sentence, safe, unsafe):
    lattice = pack("pt").lattice(prompt, sentence)
    verdicts = {variant.text: lattice.needs_review(variant.choices) for variant in lattice.search(3000)}
    assert (verdicts[safe], verdicts[unsafe]) == (False, True)
    assert unsafe not in answer_set(prompt, sentence)


def test_variants_of_a_reference_in_the_other_variety_are_accepted_only_without_its_forms():
    found = answer_set("I am reading a book.", "Estou a ler um livro.", target="pt-BR")
    assert "Eu estou lendo um livro." in found
    assert [text for text in found.accepted if " a ler" in text] == ["Estou a ler um livro."]


@pytest.mark.parametrize(
    ("prompt", "sentence", "marked_wrong"),
    [
        ("The tea is cold.", "O chá está frio.", "O chá é frio."),
        ("I sold it two years ago.", "Eu o vendi há dois anos.", "Eu o vendi há dois anos atrás."),
        ("He gets up early.", "Ele levanta-se cedo.", "Ele levanta-se mais cedo."),
        ("We move next year.", "Mudamos no próximo ano.", "Mudamos próximo ano."),
        ("I lost my hat.", "Perdi meu chapéu.", "Perdi meu boné."),
        ("Clean my room.", "Limpe meu quarto.", "Limpe minha sala."),
    ],
)
def test_what_a_teacher_marks_wrong_waits_for_review(prompt, sentence, marked_wrong):
    lattice = pack("pt").lattice(prompt, sentence)
    [variant] = [variant for variant in lattice.search(300) if variant.text == marked_wrong]
    assert lattice.needs_review(variant.choices)


@pytest.mark.parametrize(
    ("variety", "prompt", "sentence", "everyday"),
    [
        (
            "pt-BR",
            "We eat fish every day.",
            "Nós comemos peixe todos os dias.",
            "A gente come peixe todo dia",
        ),
        ("pt-BR", "I am busy today.", "Estou ocupado hoje.", "Hoje estou ocupado."),
        ("pt-BR", "The menu, please.", "O cardápio, por favor.", "Por favor, o cardápio."),
        ("pt-PT", "Can you swim?", "Sabes nadar?", "Sabe nadar?"),
        ("pt-PT", "What are you reading?", "O que estás a ler?", "O que é que estás a ler?"),
    ],
)
def test_a_variety_accepts_its_everyday_forms(variety, prompt, sentence, everyday):
    assert everyday in answer_set(prompt, sentence, target=variety)


def test_the_last_word_on_a_rule_stands(tmp_path):
    rules = tmp_path / "mine.rules"
    rules.write_text(
        "trust phrasing.estar-as-ser\nreview address.a-gente\nreview subject.drop-nós (PT)\n", "utf-8"
    )
    mine = load_pack("pt-BR", [rules])
    lattices = mine.lattice("We swim.", "Nós nadamos."), mine.lattice("The tea is cold.", "O chá está frio.")
    waits = {c.text: lattice.needs_review([c]) for lattice in lattices for c in lattice.choices}
    assert (waits["A gente nada."], waits["Nadamos."], waits["O chá é frio."]) == (True, False, False)


def test_a_word_on_every_swap_from_a_word_overrules_the_packs_on_one(tmp_path):
    (rules := tmp_path / "mine.rules").write_text("review synonym:em\n")
    lattice = load_pack("pt-BR", [rules]).lattice("It is on the table.", "Está na mesa.")
    [choice] = [choice for choice in lattice.choices if choice.text == "Está sobre a mesa."]
    assert lattice.needs_review([choice])
