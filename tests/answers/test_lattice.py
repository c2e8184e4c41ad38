import math
from itertools import combinations, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from otherwords.answers.variation import Choice, Lattice, load_pack
from otherwords.answers.variation.lattice import cheapest_sets

PORTUGUESE = load_pack("pt")
WORDS = "eu você tu o a os de do no nos para pra se me -me vê-lo dá-me não que é tem vou falar fale casa gato"
ODDITIES = "Ana seu dele 22 1,5 , . ? ! \" ( ) - … Sr. d'água İ ß 猫 \0 \t"
TOKENS = f"{WORDS} {ODDITIES}".split(" ")


@pytest.mark.parametrize("n", range(9))
def test_sets_come_as_brute_force_orders_them(rng, n):
    costs = [math.inf if rng.random() < 0.1 else rng.random() for _ in range(n)]
    clashes = {pair for pair in combinations(range(n), 2) if rng.random() < 0.25}
    masks = [sum(1 << j for j in range(n) if (min(i, j), max(i, j)) in clashes) for i in range(n)]
    subsets = (subset for size in range(n + 1) for subset in combinations(range(n), size))
    allowed = [subset for subset in subsets if clashes.isdisjoint(combinations(subset, 2))]
    expected = sorted((sum(costs[i] for i in subset), subset) for subset in allowed)
    found = [tuple(sorted(items)) for _, items, _ in cheapest_sets(costs, masks)]
    assert found == [subset for cost, subset in expected if cost < math.inf]


def test_thirty_choices_are_not_listed_in_full():
    written = []
    choices = [Choice(f"rule{i}", "synonym", 0.5 + i / 100) for i in range(30)]
    lattice = Lattice("0", choices, [0] * 30, lambda bits: written.append(bits) or str(bits))
    assert len(list(lattice.search(100))) == 100
    assert len(written) == 99


def test_a_search_ends_when_no_combination_can_be_written():
    lattice = Lattice("x", [Choice("rule", "synonym", 0.5)] * 40, [0] * 40, lambda _: None)
    assert [variant.text for variant in lattice.search(50)] == ["x"]


def test_the_caller_sets_the_costs():
    lattice = PORTUGUESE.lattice("I have a car.", "Eu tenho um carro.")
    variants = lattice.search(cost=lambda choice: 1.0 if choice.after == "veículo" else math.inf)
    assert [(v.text, v.cost) for v in variants] == [("Eu tenho um carro.", 0), ("Eu tenho um veículo.", 1)]


def test_a_very_long_text_is_left_alone():
    text = "Eu tenho um carro. " * 500
    assert [variant.text for variant in PORTUGUESE.lattice("I have a car.", text).search()] == [text]


@given(st.lists(st.tuples(st.sampled_from(TOKENS), st.sampled_from([" ", " ", ""])), max_size=14))
def test_any_text_gives_distinct_variants_by_rising_cost(pieces):
    text = "".join(map("".join, pieces))
    variants = list(islice(PORTUGUESE.lattice("Will you give me your cat?", text).search(), 60))
    assert variants[0].text == text
    assert len({variant.text for variant in variants}) == len(variants)
    assert [variant.cost for variant in variants] == sorted(variant.cost for variant in variants)
    assert not any("\0" in variant.text for variant in variants[1:])
