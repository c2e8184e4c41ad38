from functools import cache
from pathlib import Path

import pytest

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
