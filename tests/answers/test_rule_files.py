import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from otherwords.answers.variation import Substitution, load_pack, write_substitutions
from otherwords.answers.variation.statements import read_statements
from otherwords.answers.variation.substitutions import parse_substitution
from otherwords.errors import InputError


@pytest.fixture
def rules(tmp_path):
    def write(text):
        (tmp_path / "mine.rules").write_bytes(text.encode())
        return [tmp_path / "mine.rules"]

    return write


def variants(pack, prompt, sentence):
    return [variant.text for variant in pack.lattice(prompt, sentence).search(2000)]


def test_a_version_1_pack_for_another_language(stored):
    files = [stored / "variation-1.rules"]
    found = variants(
        load_pack("es", files), "I wash the red car's door.", "Yo lavo la puerta del coche rojo."
    )
    assert len(found) == 2 * 2 * 2 * 3
    assert "Limpio la portezuela de la máquina roja." in found
    assert variants(load_pack("es", files), "The friends", "Los amigos") == ["Los amigos", "Las amigas"]
    assert variants(load_pack("es", files), "She and the friends", "Los amigos") == ["Los amigos"]
    assert variants(load_pack("es-ES", files), "The car", "El coche") == ["El coche", "La máquina"]
    assert load_pack("es-ES", files).wrong_variety("¡Órale!")


def test_the_rules_in_the_manual(rules):
    manual = (Path(__file__).parents[2] / "docs" / "language-packs.md").read_text("utf-8")
    pack = load_pack("pt", rules(re.findall(r"```text\n(# mine.rules.*?)```", manual, re.DOTALL)[0]))
    assert "As magrelas novas são caras." in variants(
        pack, "New bikes are dear.", "As bicicletas novas são caras."
    )
    assert "Tu trampavas." in variants(pack, "You worked.", "Você trabalhava.")
    assert "Tô aqui." in variants(pack, "I am here.", "Estou aqui.")
    assert "Ele chegou há pouco." in variants(pack, "He came just now.", "Ele chegou agora mesmo.")
    choices = pack.lattice("Do you have a car?", "Você tem um carro?").choices
    assert {choice.text for choice in choices if choice.authored} == {
        "O senhor tem um carro?",
        "A senhora tem um carro?",
    }
    assert not any(choice.after == "veículo" for choice in choices)


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("version 2", 1, "Upgrade otherwords"),
        ("language fr", 1, "Pass --to fr"),
        ("\n\nrul phrasing.x: [a] > b", 3, "Did you mean rule?"),
        ("carro = automóvel", 1, "starts no statement"),
        ("rule phrasing.x [a] > b", 1, "Write it like"),
        ("rule frasing.x: [a] > b", 1, "Did you mean phrasing?"),
        ("rule phrasing.x: a > b", 1, "no [group]"),
        ("rule phrasing.x: [a]", 1, "lacks an output"),
        ("rule phrasing.x: [a > b", 1, "do not pair up"),
        ("rule phrasing.x: [a]) > b", 1, "do not pair up"),
        ("rule phrasing.x: [[a]] > b", 1, "nested"),
        ("rule phrasing.x: [a] " + "(" * 50 + " > b", 1, "nested"),
        ("rule phrasing.x: [a] * ? > b", 1, "follows nothing"),
        ("rule phrasing.x: [VREB] > b", 1, "Did you mean VERB?"),
        ("rule phrasing.x: [a..b] > b", 1, "cannot read"),
        ("rule phrasing.x: [a] > $2", 1, "needs [group] 2"),
        ("rule phrasing.x: [a] > $1.FEM", 1, "not a value"),
        ("rule phrasing.x: [a] > zzz.PL", 1, "Declare it first"),
        ("rule phrasing.x: [a] > b 1.5", 1, "not a probability"),
        ("rule phrasing.x: [a] > b 0,5", 1, "not a probability"),
        ("rule phrasing.x: [a] > b (AO)", 1, "not a variety"),
        ("rule address.tu: [a] > b", 1, "already a rule"),
        ("disable adress.tu", 1, "Did you mean address.tu?"),
        ("sets synonym NOUN by thing\n  car: carro, carango\n  carro", 3, "cannot read this set"),
        ("sets synonym NOUN by thing\ncar: carro, carango", 1, "Indent"),
        ("sets synonym NOUN by thing\n  car: carro,, carango", 2, "is empty"),
        ("sets synonym VERB by verb\n  go: fui, vou", 2, "dictionary form"),
        ("paradigm verb -ar for zar\n  PRES: o as", 2, "2 endings"),
        ("agree sex: [DET] [NOUN]", 1, "not a feature"),
        ("swap carro > carango", 1, "cannot read this swap"),
        ('swap "a" > "* b"', 1, "Remove a *"),
        ('swap "tudo bem?" > "beleza"', 1, "Leave the punctuation out"),
        ("rule phrasing.x: [a]" + " b" * 5000 + " > c", 1, "Split it"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_mistake_is_reported_with_its_line(rules, text, line, message):
    with pytest.raises(InputError, match=re.escape(message)) as caught:
        load_pack("pt", rules(text))
    assert (caught.value.path.name, caught.value.line) == ("mine.rules", line)


def test_an_unknown_kind_is_refused():
    with pytest.raises(InputError, match="Did you mean learned"):
        load_pack("hu").lattice("Hi", "Szia", without=["learnt"])


def test_a_file_saved_on_windows(rules):
    pack = load_pack("hu", rules("\ufeffSwap “Szia” > “helló”  # informal\r\n\r\n"))
    assert variants(pack, "Hi!", "Szia!") == ["Szia!", "Helló!"]


@pytest.mark.parametrize(
    ("swap", "sentence", "expected"),
    [
        (Substitution("^ megyek", "^ én megyek"), "Megyek. Most megyek.", ["Én megyek. Most megyek."]),
        (Substitution("én megyek", "megyek"), "Én megyek!", ["Megyek!"]),
        (Substitution("haza $", "haza most $"), "Haza, haza.", ["Haza, haza most."]),
        (Substitution("*했다", "*했습니다"), "나는 공부했다.", ["나는 공부했습니다."]),
        (Substitution("kocsi*", "autó*"), "A kocsival.", ["A autóval."]),
        (Substitution("* nem", "nem *"), "Ma Péter nem jön.", ["Ma nem Péter jön."]),
        (Substitution("a b", "c"), "a, b", []),
        (Substitution("ház", "otthon", prompt_words=("home",)), "ház", []),
        (Substitution("ház", "otthon", prompt_words=("home", "the house")), "ház", ["otthon"]),
        (Substitution("घर", "मकान"), "मेरा घर", ["मेरा मकान"]),
    ],
)
def test_learned_substitutions(tmp_path, swap, sentence, expected):
    with (tmp_path / "learned.rules").open("w", encoding="utf-8") as stream:
        write_substitutions([swap], "hu", stream)
    lattice = load_pack("hu", learned=[tmp_path / "learned.rules"]).lattice("The house", sentence)
    assert [choice.text for choice in lattice.choices] == expected
    assert all(choice.rule == swap.rule and not choice.authored for choice in lattice.choices)


def test_a_literal_swap_is_not_combined_with_a_change_of_its_grammar(rules):
    found = variants(load_pack("pt", rules('swap "quer" > "almeja"')), "Do you want it?", "Você quer?")
    assert {"Você almeja?", "Tu queres?"} <= set(found)
    assert "Tu almeja?" not in found


phrases = st.text('ab"\\#>é“ ', min_size=1).map(lambda text: " ".join(text.split())).filter(bool)


@given(phrases, phrases, st.lists(phrases, max_size=2))
def test_substitutions_survive_being_written(tmp_path_factory, before, after, cues):
    swap = Substitution(before, after, 0.25, 7, tuple(cues))
    path = tmp_path_factory.getbasetemp() / "written.rules"
    with path.open("w", encoding="utf-8") as stream:
        write_substitutions([swap], "pt", stream)
    assert parse_substitution(read_statements(path)[-1].text) == swap


def test_a_damaged_file_is_read_or_refused(rng, rules, stored):
    text = (stored / "variation-1.rules").read_text("utf-8")
    refused = 0
    for _ in range(300):
        at = int(rng.integers(len(text)))
        damaged = (
            text[:at] + rng.choice(list(' \n[]()"*:>,.|{}_+$1Xx-!?@~=')) + text[at + int(rng.integers(4)) :]
        )
        try:
            pack = load_pack("es", rules(damaged))
        except InputError as error:
            assert error.line is not None
            refused += 1
        else:
            assert variants(pack, "I wash the car's door.", "Yo lavo la puerta del coche rojo del amigo.")
    assert 0 < refused < 300


def _chain(first, step, length):
    names = [f"define N{n + 1} = {step.replace('N', f'N{n}')}" for n in range(length)]
    return "\n".join([f"define N0 = {first}", *names])


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(_chain("(a / b)", "(N? N? N?)", 30), id="phrases that triple"),
        pytest.param(_chain("a|b", "N|N|N", 30), id="tests that triple"),
        pytest.param(_chain("(a b)", "(N x?)", 2000), id="a long chain of names"),
        pytest.param("rule learned.x: [" + "(" * 18 + "ANY*" + " b?)*" * 18 + "] > y", id="nested repeats"),
        pytest.param("sets learned\n  a {" + "_ " * 20_000, id="a long set"),
        pytest.param('swap "a" > "b" seen ' + "9" * 5000, id="a long count"),
        pytest.param("rule learned.x: [a] > $" + "9" * 5000, id="a long group number"),
    ],
)
def test_what_would_take_too_long_is_refused(rules, text):
    with pytest.raises(InputError, match=r"mine\.rules:\d+"):
        load_pack("es", rules(text))


def test_a_split_of_the_prompt_may_leave_nothing(rules):
    assert variants(load_pack("es", rules("prompt splits: a = * b")), "A cat.", "Un gato.") == ["Un gato."]


def test_a_synonym_is_named_as_the_why_column_shows_it(rules, caplog):
    pack = load_pack("pt", rules("disable Synonym: tenho → possuo\ndisable synonym:carro>bicicleta"))
    assert not any("possuo" in text for text in variants(pack, "I have a car.", "Eu tenho um carro."))
    assert [message.partition("mine.rules:")[2][:13] for message in caplog.messages] == ["2: no synonym"]
