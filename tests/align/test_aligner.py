from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from otherwords.align import aligner
from otherwords.align.counts import Tally, pair_key, slot_of, totals_of
from otherwords.align.stems import sketches_of
from otherwords.metrics.aer import GoldLinks, alignment_scores
from otherwords.text.vocabulary import Sentences, Vocabulary


def aligned(pairs, threads=1):
    vocabularies = Vocabulary(), Vocabulary()
    sides = [vocabularies[side].encode(pair[side] for pair in pairs) for side in (0, 1)]
    links = aligner.align(*sides, *vocabularies, threads)
    return [links.pair(k) for k in range(links.n_pairs)]


def cipher_pair(rng, length, n_words=300):
    """A word-for-word translation into another script, with some neighbours swapped and a particle added."""
    frequencies = 1 / np.arange(3, n_words + 3)
    words = rng.choice(n_words, length, p=frequencies / frequencies.sum()).tolist()
    source, target, links = [chr(0x4E00 + word) for word in words], [], set()
    order = list(range(length))
    for i in range(0, length - 1, 2):
        if words[i] % 4 == 3 and words[i] != words[i + 1]:
            order[i : i + 2] = i + 1, i
    for i in order:
        if rng.random() < 0.05:
            target.append("particle")
        links.add((i, len(target)))
        target.append(chr(0x8000 + words[i]))
    return source, target, links


def error_rate(pairs, links):
    return alignment_scores([GoldLinks(pair[2]) for pair in pairs], list(map(set, links)))["aer"].value


def test_finds_the_links_of_a_cipher(rng):
    pairs = [cipher_pair(rng, rng.integers(1, 25)) for _ in range(1500)]
    assert error_rate(pairs, aligned(pairs)) < 0.02


def test_a_very_long_pair_is_linked_to_its_end(rng):
    pairs = [cipher_pair(rng, 5000), *(cipher_pair(rng, 10) for _ in range(1500))]
    pairs.append(cipher_pair(rng, 700))
    links = aligned(pairs)
    assert error_rate(pairs[:1], links[:1]) < 0.1
    assert error_rate(pairs[-1:], links[-1:]) < 0.1


def test_the_links_do_not_depend_on_the_threads(rng, monkeypatch):
    monkeypatch.setattr(aligner, "_CELLS_PER_CHUNK", 2000)
    pairs = [cipher_pair(rng, rng.integers(0, 20)) for _ in range(400)]
    assert aligned(pairs, threads=1) == aligned(pairs, threads=3)


def test_letter_case_is_ignored(rng):
    words = ["cat", "dog", "bird", "runs", "sleeps"], ["gato", "cão", "ave", "corre", "dorme"]
    pairs = [[[side[i] for i in rng.permutation(5)[:3]] for side in words] for _ in range(300)]
    shouted = [
        [[word.upper() if rng.random() < 0.5 else word for word in side] for side in pair] for pair in pairs
    ]
    assert aligned(shouted) == aligned(pairs)


def test_words_spelled_alike_are_linked_with_nothing_to_learn_from():
    pair = ["1987", "Curitiba", "hospital", "president"], ["presidente", "hospital", "Curitiba", "1987"]
    assert aligned([pair]) == [[(0, 3), (1, 2), (2, 1), (3, 0)]]


@pytest.mark.parametrize("lengths", [(300, 300), (301, 1), (1, 2000), (2000, 0)])
def test_repetitive_and_lopsided_pairs(lengths):
    [links] = aligned([(["a"] * lengths[0], ["b"] * lengths[1])])
    assert all(0 <= i < lengths[0] and 0 <= j < lengths[1] for i, j in links)


sentences = st.lists(st.text(min_size=1, max_size=7) | st.sampled_from("abc."), max_size=8)


@given(st.lists(st.tuples(sentences, sentences), max_size=6))
def test_links_are_sorted_distinct_and_inside_their_pair(pairs):
    for (source, target), links in zip(pairs, aligned(pairs), strict=True):
        assert links == sorted(set(links))
        assert all(0 <= i < len(source) and 0 <= j < len(target) for i, j in links)


def test_sentences_that_do_not_fit_are_refused():
    vocabulary = Vocabulary()
    one, two = vocabulary.encode([["a"]]), vocabulary.encode([["a"], ["a"]])
    with pytest.raises(ValueError, match="1 source sentences, but 2"):
        aligner.align(one, two, vocabulary, vocabulary)
    with pytest.raises(ValueError, match="vocabulary lacks"):
        aligner.align(one, Sentences(np.int32([5]), one.offsets), vocabulary, vocabulary)


def test_the_table_counts_as_a_counter_does(rng):
    tally, expected = Tally(), Counter()
    for size in (1, 10, 300, 2000):
        pairs = list(map(tuple, rng.integers(0, 40, (size, 2)).tolist()))
        tally.add(np.array([pair_key(*pair) for pair in pairs], np.uint64), np.ones(size, np.float32))
        expected.update(pairs)
    counts = np.array([[expected[e, f] for f in range(41)] for e in range(41)])
    for (e, f), count in np.ndenumerate(counts):
        assert tally.table.counts[slot_of(tally.table, np.uint64(pair_key(e, f)))] == count
    assert np.array_equal(totals_of(tally.table, 41, 41), [counts.sum(axis=1), counts.sum(axis=0)])


def test_sketches_ignore_accents_and_endings():
    sketches = sketches_of(["música", "musical", "garden", "a"])
    assert sketches[0] == sketches[1] != sketches[2]
