import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from otherwords.files.lines import decode
from otherwords.files.utf8 import normalized
from otherwords.text.hashing import HashIndex, first_sights, hash_words, words_at


@given(st.lists(st.text("abé\xa0 \t\r\x0c", max_size=12)))
def test_words_split_as_bytes_split_and_hash_alike_only_if_equal(lines):
    block = "".join(line + "\n" for line in lines).encode()
    hashed, words = hash_words(block), [word.decode() for word in block.split()]
    assert words_at(block, hashed.starts) == words
    assert np.diff(hashed.offsets).tolist() == [len(line.encode().split()) for line in lines]
    assert len({*zip(words, hashed.hashes, strict=True)}) == len({*words}) == len({*hashed.hashes})


def test_index_numbers_as_a_dict_does_while_it_grows(rng):
    index, expected = HashIndex(), {}
    for _ in range(5):
        hashes, n_before = rng.integers(0, 3000, 900).astype(np.uint64), len(index)
        ids = index.add(hashes)
        assert ids.tolist() == [expected.setdefault(one, len(expected)) for one in hashes.tolist()]
        assert ids[first_sights(ids, n_before)].tolist() == list(range(n_before, len(expected)))
    assert index.find(np.arange(3000, dtype=np.uint64)).tolist() == [expected.get(i, -1) for i in range(3000)]


@given(st.text("a=é\u0301\u0338\u0344\u0323\u1100\u1161\u212b\ufeff’\r\n", max_size=5))
def test_the_quick_path_to_normalised_bytes_agrees_with_decoding(text):
    assert normalized(text.encode(), "file", 1) == decode(text.encode(), "file").encode()
