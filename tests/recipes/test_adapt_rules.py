from itertools import product

import pytest

from otherwords.errors import InputError
from otherwords.recipes.adapt.confusion import confusion_network, votes_of
from otherwords.recipes.adapt.recorded import Recorded
from otherwords.recipes.adapt.rules import Systems, mmt, mono_sets, syscom, with_reworded_prompts
from otherwords.translator import Candidate


def translator(**lists):
    """Each letter stands for a sentence."""
    found = {key: [Candidate(text, -rank) for rank, text in enumerate(texts)] for key, texts in lists.items()}
    return Recorded("letters", "en", "pt", found)


def systems(best, phrase, *others, n=12):
    return Systems(translator(p=best), translator(p=phrase), [translator(p=other) for other in others], n)


def letters(sets):
    [texts] = sets
    assert len(texts) == len(set(texts))
    return "".join(sorted(texts))


def test_syscom_takes_the_best_list_the_others_firsts_and_two_votes_of_three():
    assert letters(syscom(systems("abc", "dxyq", "eyzb", "fzxr"), ["p"])) == "abcdefxyz"


def test_syscom_reads_only_the_first_n_and_ignores_case_and_punctuation():
    found = syscom(systems(["Oi!", "a", "b"], ["oi", "Olá.", "c"], ["OI", "olá", "c"], ["oi"], n=2), ["p"])
    assert found == [["Oi!", "a", "Olá."]]


@pytest.mark.parametrize(("top", "expected"), [(1, "agz"), (5, "abcdeghijkz")])
def test_the_mono_set_has_two_systems_tops_and_what_all_four_list(top, expected):
    assert letters(mono_sets(systems("abcdefzy", "ghijklzy", "mzy", "nz"), ["p"], top)) == expected


@pytest.mark.parametrize(
    ("phrase", "neural", "added"),
    [
        ("abxy", "cdxz", "x"),  # each has 2 of SysCom's 5
        ("abxy", "cxyz", ""),  # 1 of 5 is not over 0.2
        ("axyz", "cdxy", ""),
    ],
)
def test_mmt_adds_common_paraphrases_only_if_both_lists_pass_the_screen(phrase, neural, added):
    paraphrasers = [translator(a=phrase), translator(a=neural)]
    assert letters(mmt(systems("abcde", "a", "a", "a"), paraphrasers, ["p"], 1)) == "abcde" + added


def test_mmt_screens_each_sentence_on_its_own_against_syscom_alone():
    paraphraser = translator(a="abx", b="bxy", c="cdz", d="d", e="e")
    assert letters(mmt(systems("abcde", "a", "a", "a"), [paraphraser] * 2, ["p"], 5)) == "abcdexz"


def test_reworded_prompts_add_what_two_screened_wordings_agree_on():
    translations = translator(q="abxw", r="bcxy", s="awy")
    found = with_reworded_prompts(
        systems("abcde", "a", "a", "a"), translator(p="pqrs"), translations, ["p"], 3
    )
    assert letters(found) == "abcdex"


def test_recorded_lists_refuse_a_sentence_that_they_lack():
    with pytest.raises(InputError, match="no translation of 'q'"):
        translator(p="a").nbest(["q"])


def test_votes_add_up_over_systems():
    assert votes_of([["a", "b"], ["b"]], [4, 1]) == {"a": 4, "b": 3}


def test_a_network_of_independent_choices_ranks_their_products(rng):
    slots = [("eu", ""), ("vi",), ("o carro", "a viatura", "um automóvel"), ("azul",), ("ontem", "hoje cedo")]
    for _ in range(20):
        shares = [sorted(rng.random(len(slot)), reverse=True) for slot in slots]
        votes = {}
        for picks in product(*(range(len(slot)) for slot in slots)):
            text = " ".join(filter(None, (slot[at] for slot, at in zip(slots, picks, strict=True))))
            votes[text] = shares[0][picks[0]] * shares[2][picks[2]] * shares[4][picks[4]]
        found = [path.text for path in confusion_network(votes).search()]
        assert found == sorted(votes, key=votes.get, reverse=True)


def test_every_translation_is_a_path(rng):
    for _ in range(100):
        texts = {" ".join(rng.choice(list("abcd"), rng.integers(1, 6))) for _ in range(4)}
        network = confusion_network({text: rng.random() + 0.1 for text in sorted(texts)})
        assert texts <= {path.text for path in network.search(1000)}
