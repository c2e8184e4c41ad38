import json
import math
import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from otherwords.corpus.blocks import block_of, blocks_of
from otherwords.corpus.spool import spooled
from otherwords.corpus.sweep import _Counter, sweep
from otherwords.corpus.words import words_of
from otherwords.lm.kneser_ney import estimate
from otherwords.text.vocabulary import Vocabulary


def topic(rng, name, n_pairs):
    """Pairs whose words are half common to all topics."""
    lines = []
    for _ in range(n_pairs):
        words = [
            f"{name if rng.random() < 0.5 else 'any'}{i % 60}" for i in rng.zipf(1.3, rng.integers(8, 15))
        ]
        lines.append(" ".join(words) + "\t" + " ".join(f"{word}o" for word in reversed(words)))
    return lines


@pytest.fixture
def files(rng, tmp_path):
    hidden, law = topic(rng, "pet", 200), topic(rng, "law", 1400)
    pool = [*rng.permutation(hidden + law).tolist(), "pet1 pet2\t"]
    contents = {"domain": topic(rng, "pet", 300), "hidden": hidden, "law": law, "pool": pool}
    for name, lines in contents.items():
        (tmp_path / name).write_text("".join(line + "\n" for line in lines))
    return contents


@pytest.fixture
def select(cli, files, tmp_path):
    return lambda *options: cli(
        "corpus", "select", "-i", tmp_path / "pool", "--in-domain", tmp_path / "domain", *options
    )


def test_rank_orders_by_the_perplexity_of_a_kneser_ney_model(cli, files, tmp_path):
    inputs = [part for name in ("law", "hidden", "pool") for part in ("-i", tmp_path / name)]
    arguments = "corpus", "rank", *inputs, "--in-domain", tmp_path / "domain"
    ranking = json.loads(cli(*arguments, "--format", "json").out)
    assert [ranked["corpus"] for ranked in ranking] == [
        str(tmp_path / name) for name in ("hidden", "pool", "law")
    ]
    vocabulary = Vocabulary()
    domain, law = ([line.split("\t")[1].split() for line in files[name]] for name in ("domain", "law"))
    training, testing = vocabulary.encode(domain), vocabulary.encode(law)
    log10p = estimate(training, vocabulary, 3).score(testing).sum()
    assert ranking[2]["target"]["perplexity"] == pytest.approx(
        10 ** (-log10p / (len(testing.ids) + len(law)))
    )
    assert cli(*arguments).out.splitlines()[1].endswith("hidden")


def test_count_share_and_threshold_agree_and_find_the_hidden_pairs(select, files, tmp_path):
    chosen = select("--count", 200, "--scores", tmp_path / "scores").out.splitlines()
    assert len(set(chosen) & set(files["hidden"])) >= 195
    scores = np.loadtxt(tmp_path / "scores")
    assert chosen == [files["pool"][i] for i in sorted(scores.argsort()[:200])]
    assert select("--share", 0.125).out.splitlines() == chosen
    assert select("--threshold", np.sort(scores)[199:201].mean()).out.splitlines() == chosen
    assert select("--count", 10**6).out.splitlines() == files["pool"][:-1]
    assert select("--count", 0).out == ""


def test_equal_scores_still_give_the_count(cli, files, tmp_path):
    run = cli("corpus", "select", "--in-domain", tmp_path / "domain", "--count", 3, stdin="a\tb\n" * 10)
    assert run.out == "a\tb\n" * 3


def test_with_no_size_the_sweep_decides_and_plots(select, tmp_path):
    report = json.loads(select("-o", tmp_path / "out", "--plot", tmp_path / "p.svg", "--format", "json").out)
    assert 140 <= report["suggested"] == report["kept"] <= 290
    assert report["sweep"][-1]["pairs"] == 1600
    assert "<svg" in (tmp_path / "p.svg").read_text()


def test_one_side_takes_plain_in_domain_lines(cli, files, tmp_path):
    (tmp_path / "plain").write_text("".join(line.split("\t")[1].upper() + "\n" for line in files["domain"]))
    options = "--in-domain", tmp_path / "plain", "--side", "target", "--count", 200
    chosen = cli("corpus", "select", "-i", tmp_path / "pool", *options).out.splitlines()
    assert len(set(chosen) & set(files["hidden"])) >= 195


def test_bad_requests(cli, select, tmp_path):
    assert "only one" in select("--count", 1, "--share", 0.5).err
    assert ".png" in select("--plot", tmp_path / "plot.txt").err
    assert "overwrite" in select("--scores", tmp_path / "domain").err
    assert "no pairs" in cli("corpus", "select", "--in-domain", tmp_path / "domain").err
    assert (
        "too few" in cli("corpus", "select", "-i", tmp_path / "pool", "--in-domain", "-", stdin="a\tb\n").err
    )
    assert "only once" in cli("corpus", "select", "--in-domain", "-", stdin="a\tb\n").err


@given(st.lists(st.text("aAéÉ1猫 ,’", max_size=10), min_size=1))
def test_words_split_as_a_regular_expression_does(texts):
    words = words_of(block_of(("x", text) for text in texts), 1)
    expected = [re.findall(r"[aé1]+|\S", text.lower()) for text in texts]
    flat = [word for sentence in expected for word in sentence]
    assert np.diff(words.offsets).tolist() == list(map(len, expected))
    assert len({*zip(flat, words.hashes, strict=True)}) == len({*flat}) == len({*words.hashes})


def test_the_sweep_counts_what_a_counter_does(rng):
    def trigrams(lines):
        padded = (["<", "<", *line.split("\t")[0].split(), ">"] for line in lines)
        return [tuple(words[i - 2 : i + 1]) for words in padded for i in range(2, len(words))]

    held_out, pool = topic(rng, "pet", 5), topic(rng, "pet", 80)
    counter = _Counter(block_of(line.split("\t") for line in held_out), 0, 1)
    cells = counter.cells_of(block_of(line.split("\t") for line in pool), np.zeros(len(pool), np.int64))
    counts = np.bincount(cells, minlength=counter.counts.shape[1])
    for length, ids in enumerate(counter._ids, 1):
        for found, part in zip(ids, [slice(3 - length, 2), slice(3 - length, 3)], strict=True):
            expected = Counter(trigram[part] for trigram in trigrams(pool))
            assert counts[found].tolist() == [expected[trigram[part]] for trigram in trigrams(held_out)]


def test_more_of_the_same_domain_lowers_perplexity(rng):
    held_out, pairs = ([line.split("\t") for line in topic(rng, "pet", n)] for n in (100, 2000))
    with spooled(blocks_of(pairs)) as pool:
        points = sweep(pool, np.arange(2000, dtype=np.float32), block_of(held_out), [0, 1])
    perplexities = [point.perplexity for point in points[::4]]
    assert perplexities == sorted(perplexities, reverse=True) and math.isfinite(perplexities[0])


def test_in_domain_text_in_one_language_is_told_to_name_its_side(cli, tmp_path):
    (tmp_path / "domain.txt").write_text("One side.\n")
    run = cli("corpus", "select", "--in-domain", tmp_path / "domain.txt", "--count", 1, stdin="a\tb\n")
    assert run.code == 2 and "--side source" in run.err
