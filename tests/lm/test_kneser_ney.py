import math
import shutil
import subprocess
from collections import Counter, defaultdict
from functools import cache
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from otherwords.errors import InputError
from otherwords.files.model_folder import open_model, write_model
from otherwords.lm.kneser_ney import estimate, estimate_tables
from otherwords.lm.model import LanguageModel, score_sentences
from otherwords.lm.storage import build_lm, open_lm
from otherwords.lm.tables import NO_CONTEXT, step
from otherwords.text.vocabulary import Sentences, Vocabulary

BEGIN, END = object(), object()


def zipf_text(rng, n_sentences, n_words=400):
    return [[f"w{i % n_words}" for i in rng.zipf(1.3, rng.integers(0, 12))] for _ in range(n_sentences)]


def trained(text, order, words=()):
    vocabulary = Vocabulary(words)
    return estimate(vocabulary.encode(text), vocabulary, order)


def scores(model, text):
    encoded = (vocabulary := Vocabulary()).encode(text)
    return model.score(Sentences(model.ids_of(vocabulary)[encoded.ids], encoded.offsets))


def by_the_book(text, order):
    """log10 p(sentence), straight from the formulas."""
    raw = Counter()
    for words in ((BEGIN, *sentence, END) for sentence in text):
        raw.update(words[i : i + n] for n in range(1, order + 1) for i in range(len(words) - n + 1))
    del raw[(BEGIN,)]
    left = Counter(ngram[1:] for ngram in raw)
    followers, t = defaultdict(dict), Counter()
    for ngram, count in raw.items():
        adjusted = count if len(ngram) == order or ngram[0] is BEGIN else left[ngram]
        followers[ngram[:-1]][ngram[-1]] = adjusted
        t[len(ngram), adjusted] += 1

    @cache
    def discounts(n):
        if all(t[n, k] for k in (1, 2, 3)):
            y = t[n, 1] / (t[n, 1] + 2 * t[n, 2])
            found = [k - (k + 1) * y * t[n, k + 1] / t[n, k] for k in (1, 2, 3)]
            if min(found) > 0:
                return [0, *found]
        return [0, 0.5, 1, 1.5]

    def p(word, context):
        lower = p(word, context[1:]) if context else 1 / (len(followers[()]) + 1)
        counts, d = followers.get(context), discounts(len(context) + 1)
        if not counts:
            return lower
        own, taken = counts.get(word, 0), sum(d[min(count, 3)] for count in counts.values())
        return (own - d[min(own, 3)] + taken * lower) / sum(counts.values())

    def log10p(sentence):
        words = (BEGIN, *sentence, END)
        return sum(math.log10(p(words[i], words[max(0, i - order + 1) : i])) for i in range(1, len(words)))

    return log10p


def test_check_value_with_fallback_discounts_said_once(caplog):
    model = trained([["a", "a", "b", "a"], ["b", "a", "a", "b"]], 3)
    assert model.log10p("z") == pytest.approx(-0.90309, abs=1e-5)
    assert sum("0.5, 1 and 1.5" in record.message for record in caplog.records) == 1


@pytest.mark.parametrize("order", [1, 2, 3, 5])
def test_matches_the_formulas(rng, order):
    text, unseen = zipf_text(rng, 600), zipf_text(rng, 60, n_words=900)
    expected = list(map(by_the_book(text, order), text[:40] + unseen))
    assert scores(trained(text, order), text[:40] + unseen) == pytest.approx(expected, abs=1e-4)


SENTENCES = st.lists(
    st.lists(st.sampled_from(["a", "b", "<s>", "</s>", "<unk>"]), max_size=6), min_size=1, max_size=8
)


@given(SENTENCES, SENTENCES, st.integers(1, 6))
def test_tiny_texts_match_the_formulas_and_markers_are_ordinary_words(text, queries, order):
    expected = list(map(by_the_book(text, order), queries))
    assert scores(trained(text, order), queries) == pytest.approx(expected, abs=1e-4)


def test_probabilities_sum_to_one_in_each_state_reached(rng):
    model = trained(zipf_text(rng, 300, n_words=40), 4)
    tables = model.tables
    outcomes = [*range(len(model.words)), tables.unknown, tables.end]
    for state in (NO_CONTEXT, tables.begin):
        for word in rng.integers(0, 4, 15).tolist():
            assert sum(10 ** step(tables, state, w)[0] for w in outcomes) == pytest.approx(1, abs=1e-5)
            state = step(tables, state, word)[1]


def test_histories_that_the_model_cannot_tell_apart_share_a_state():
    model = trained([["a", "b", "c"], ["d", "b", "e"]], 3)

    def state_after(*words):
        state = NO_CONTEXT
        for word in model.ids_of(words).tolist():
            state = step(model.tables, state, word)[1]
        return state

    assert state_after("c", "b") == state_after("e", "b") == state_after("b") != state_after("a", "b")
    assert (
        state_after("a", "zebra") == NO_CONTEXT == step(model.tables, state_after("c"), model.tables.end)[1]
    )


def test_unseen_and_out_of_range_ids_score_as_unknown():
    model = trained([["a", "b"]], 2, words=["unseen"])
    tables = model.tables
    for state, word in product([NO_CONTEXT, tables.begin], [0, -1, 10**6]):
        assert step(tables, state, word) == step(tables, state, tables.unknown)
    assert model.log10p("a") == pytest.approx(trained([["a", "b"]], 2).log10p("a"))


def test_threads_change_nothing_and_ids_need_no_words(rng):
    sentences = (vocabulary := Vocabulary()).encode(zipf_text(rng, 500))
    one, four = (estimate_tables(sentences, len(vocabulary), 4, threads) for threads in (1, 4))
    assert np.array_equal(one.cells, four.cells)
    assert np.array_equal(
        score_sentences(one, sentences), estimate(sentences, vocabulary, 4).score(sentences)
    )


def test_bad_arguments_are_refused():
    with pytest.raises(InputError, match="no text"):
        trained([], 3)
    with pytest.raises(InputError, match="order is 0"):
        trained([["a"]], 0)
    with pytest.raises(ValueError, match="word ids"):
        estimate_tables(Vocabulary().encode([["a", "b"]]), 1, 2)


def test_models_embed_in_another_folder(rng, tmp_path):
    text = zipf_text(rng, 50)
    models = {"first": trained(text, 2), "extra/second": trained(text, 3)}
    with write_model(tmp_path / "model", "other", 1) as writer:
        for name, model in models.items():
            model.save(writer, name)
    for name, model in models.items():
        loaded = LanguageModel.load(open_model(tmp_path / "model", "other", 1), name)
        assert loaded.order == model.order
        assert np.array_equal(scores(loaded, text), scores(model, text))


@pytest.fixture
def text_file(rng, tmp_path):
    (path := tmp_path / "text").write_text(
        "".join(" ".join(words) + "\n" for words in zipf_text(rng, 2000, 5000))
    )
    return path


def test_kenlm_reads_our_arpa_and_agrees(rng, text_file, tmp_path):
    kenlm = pytest.importorskip("kenlm")
    build_lm([text_file], tmp_path / "lm.arpa", 4)
    build_lm([text_file], tmp_path / "lm", 4)
    queries, theirs = zipf_text(rng, 200, 9000), kenlm.Model(str(tmp_path / "lm.arpa"))
    expected = [theirs.score(" ".join(words)) for words in queries]
    assert scores(open_lm(tmp_path / "lm"), queries) == pytest.approx(expected, abs=1e-4)


@pytest.mark.skipif(not shutil.which("lmplz"), reason="needs lmplz on PATH")
def test_every_probability_is_lmplzs(text_file, tmp_path):
    def entries(arpa):
        rows = (line.split("\t") for line in arpa.splitlines() if "\t" in line)
        return {row[1]: (0 if row[1] == "<s>" else float(row[0]), float([*row, 0][2])) for row in rows}

    command = ["lmplz", "-o", "4", "-S", "80M", "--discount_fallback", "--text", text_file]
    theirs = entries(subprocess.run(command, capture_output=True, text=True, check=True).stdout)
    build_lm([text_file], tmp_path / "lm.arpa", 4)
    ours = entries((tmp_path / "lm.arpa").read_text())
    assert ours.keys() == theirs.keys()
    assert np.abs(np.array([ours[ngram] for ngram in theirs]) - list(theirs.values())).max() < 1e-4
