from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from otherwords.text.pieces import nbest_in_pieces, split_line
from otherwords.translator import Candidate


@given(st.text("ab .,。-", max_size=80), st.integers(1, 20))
def test_pieces_fit_and_lose_nothing(line, limit):
    pieces = split_line(line, len, limit)
    assert "".join(pieces) == line and max(map(len, pieces)) <= limit


def test_joined_lists_are_the_best_combinations(rng):
    lists = {
        piece: [
            Candidate(f"{piece}{i}", score, {"f": score})
            for i, score in enumerate(sorted(-rng.random(5))[::-1])
        ]
        for piece in "abcd"
    }
    [joined] = nbest_in_pieces(
        ["a b c d"], 5, lambda line: split_line(line, len, 2), lambda ps: [lists[p] for p in ps]
    )
    best = sorted(product(*lists.values()), key=lambda parts: -sum(part.score for part in parts))[:5]
    assert [one.text for one in joined] == [" ".join(part.text for part in parts) for parts in best]
    assert [one.features["f"] for one in joined] == pytest.approx([one.score for one in joined])
