import json
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from otherwords.recipes.cosql.factors import add_factors, remove_factors
from otherwords.recipes.cosql.keywords import generalise
from otherwords.recipes.cosql.preparation import Preparation, source_sentence


@pytest.fixture(scope="module")
def records(examples):
    return [json.loads(line) for line in (examples / "cosql/train.jsonl").read_text().splitlines()]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("a UNION b intersect c Except d", "a SET b SET c SET d"),
        ("a AND b or c", "a LOGIC b LOGIC c"),
        ("EXISTS (a), UNIQUE(b), c NOT in (d)", "NEST (a), NEST(b), c NOT NEST (d)"),
        ("a > ANY (b), a < all(b)", "a > RANGE (b), a < RANGE(b)"),
        ("avg(a), COUNT(*), sum (a), Max(a), min(a)", "AGG(a), AGG(*), AGG (a), AGG(a), AGG(a)"),
        ("a UNION ALL (SELECT max(b))", "a SET ALL (SELECT AGG(b))"),
        ("SELECT 'é😀',\r\n  max(a) -- or min(a)\n OR b", "SELECT 'é😀',\r\n  AGG(a) -- or min(a)\n LOGIC b"),
    ],
)
def test_keywords_become_their_groups(query, expected):
    assert generalise(query) == expected


@pytest.mark.parametrize(
    "query",
    [
        "SELECT count, max_speed, t.min, t.union, vendor, :or FROM orders GROUP BY sum HAVING a >= 2",
        """SELECT "max"(a), `and`, [or] FROM t WHERE a = 'count(x) or ''in (y)''' /* and */ LIMIT 1""",
        "SELECT max(a) FROM t WHERE b = 'unclosed and",
        "",
    ],
)
def test_names_strings_and_comments_stay(query):
    assert generalise(query) == query


@given(st.text(st.sampled_from(["'", '"', "(", " ", "o", "r", "\n", "é"])))
def test_no_string_is_ever_changed(text):
    string = "'" + f"{text} or max({text})".replace("'", "''") + "'"
    assert generalise(f"SELECT min({string}) AND b") == f"SELECT AGG({string}) LOGIC b"


def test_a_source_is_one_line_and_is_cut():
    assert source_sentence("SELECT a\nFROM t", [["x\ty\n"]]) == "SELECT a FROM t | x y"
    assert source_sentence("SELECT a", None) == "SELECT a |"
    assert Preparation(max_words=4).source({"query": "SELECT a", "rows": [[1], [2]]}) == "SELECT a | 1"


@given(st.lists(st.text("ab|%7C25.é", min_size=1) | st.text(min_size=1), max_size=6))
def test_factors_come_off_without_loss(words):
    factored = add_factors(words)
    assert all(word.count("|") == 2 for word in factored)
    assert remove_factors(factored) == words


@pytest.mark.parametrize(("truecase", "tokenise", "factors"), list(product([False, True], repeat=3)))
def test_a_response_comes_back_through_every_option(records, tmp_path, truecase, tokenise, factors):
    Preparation(truecase=truecase, tokenise=tokenise, factors=factors).fitted(records).save(tmp_path)
    preparation = Preparation.load(tmp_path)
    for response in "There are 3.5 books (50%) in Leeds, a|b. Here isn't Ireland.", records[0]["response"]:
        assert preparation.response(preparation.target(response)) == response


def test_true_casing_gives_each_word_one_form_and_does_not_tokenise(records):
    preparation = Preparation(generalise=True, truecase=True).fitted(records)
    assert preparation.target("Books are in LEEDS.") == "books are in Leeds."
    example = {"query": "select Count(*) from Book", "rows": [[3]]}
    assert preparation.source(example) == "SELECT AGG(*) FROM book | 3"


def test_tokenising_splits_punctuation_off():
    assert Preparation(tokenise=True).target("Yes, 3 books.") == "Yes , 3 books ."
