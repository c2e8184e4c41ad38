import shutil
import subprocess
from itertools import product

import numpy as np
import pytest

from otherwords.align.links import Links, format_links
from otherwords.align.symmetrize import Choices, grow_diag_final_and
from otherwords.text.vocabulary import offsets_of

NEIGHBOURS = [(0, -1), (-1, 0), (0, 1), (1, 0), (-1, -1), (1, -1), (-1, 1), (1, 1)]


def with_sets(of_source, of_target):
    source_links = [(i, j) for i, j in enumerate(of_source) if j >= 0]
    target_links = [(i, j) for j, i in enumerate(of_target) if i >= 0]
    links, union = set(source_links) & set(target_links), {*source_links, *target_links}

    def free(i, j):
        return [all(i != a for a, _ in links), all(j != b for _, b in links)]

    size = None
    while size != len(links):
        size = len(links)
        for i, j in product(range(len(of_source)), range(len(of_target))):
            for near in [(i + di, j + dj) for di, dj in NEIGHBOURS] if (i, j) in links else []:
                if near in union and any(free(*near)):
                    links.add(near)
    for link in target_links + source_links:
        if all(free(*link)):
            links.add(link)
    return sorted(links)


def random_pairs(rng, shortest):
    lengths = rng.integers(shortest, 7, (400, 2))
    return [(rng.integers(-1, m, n).tolist(), rng.integers(-1, n, m).tolist()) for n, m in lengths]


def symmetrized(pairs):
    sides = [
        Choices(np.array(sum(side, []), np.int32), offsets_of(list(map(len, side))))  # noqa: RUF017
        for side in zip(*pairs, strict=True)
    ]
    links = grow_diag_final_and(*sides)
    return [links.pair(k) for k in range(links.n_pairs)]


def test_matches_the_algorithm_on_sets(rng):
    pairs = random_pairs(rng, shortest=0)
    assert symmetrized(pairs) == [with_sets(*pair) for pair in pairs]


@pytest.mark.skipif(not shutil.which("symal"), reason="Moses's symal is not on PATH")
def test_agrees_with_moses(rng):
    """Moses visits links in another order, which decides between rivals in a few pairs."""
    pairs = random_pairs(rng, shortest=1)

    def line(choices):
        return f"{len(choices)} {'w ' * len(choices)}# {' '.join(str(choice + 1) for choice in choices)}\n"

    text = "".join(f"1\n{line(of_target)}{line(of_source)}" for of_source, of_target in pairs)
    command = ["symal", "-alignment=grow", "-diagonal=yes", "-final=yes", "-both=yes"]
    lines = subprocess.run(command, input=text, capture_output=True, text=True).stdout.splitlines()
    theirs = [
        sorted(tuple(map(int, link.split("-"))) for link in one.split("{##}")[-1].split()) for one in lines
    ]
    assert np.mean([a == b for a, b in zip(symmetrized(pairs), theirs, strict=True)]) > 0.99


@pytest.mark.parametrize("choices", [[2], [-2], [0, 0]])
def test_a_choice_outside_its_pair_is_refused(choices):
    with pytest.raises(ValueError, match="outside"):
        grow_diag_final_and(
            Choices(np.int32(choices), np.int64([0, 1])), Choices(np.int32([0, 0]), np.int64([0, 2]))
        )


def test_formatting_matches_python(rng):
    offsets = offsets_of(rng.integers(0, 3, 40_000))
    source, target = (10 ** rng.uniform(-1, 9, (2, offsets[-1]))).astype(np.int32)
    links = Links(source, target, offsets)
    lines = [" ".join(f"{i}-{j}" for i, j in links.pair(k)) + "\n" for k in range(links.n_pairs)]
    assert b"".join(format_links(links)).decode() == "".join(lines)
