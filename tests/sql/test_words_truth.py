"""Properties that keep a description true, on seeded random queries."""

import itertools
import operator
import random
import sqlite3
from collections import defaultdict

import pytest

from otherwords import describe
from otherwords.sql.drafting import STYLES, word
from otherwords.sql.inputs.prepare import prepare
from otherwords.sql.meaning.reader import read
from otherwords.sql.meaning.terms import Junction
from otherwords.sql.wording.ranker import Ranker, fitted_weights

OPERATORS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
ROWS = list(itertools.product([None, 1, 2, 3, 4], repeat=2))


@pytest.fixture(scope="module")
def database():
    connection = sqlite3.connect(":memory:")
    connection.execute("CREATE TABLE pets (age, weight)")
    connection.executemany("INSERT INTO pets VALUES (?, ?)", ROWS + ROWS[::3])
    yield connection
    connection.close()


def condition(rng, depth):
    column, low, high = rng.choice(["age", "weight"]), rng.randint(1, 3), rng.randint(2, 4)
    negation = rng.choice(["", "NOT "])
    if depth and rng.random() < 0.7:
        return (
            f"{negation}({condition(rng, depth - 1)} {rng.choice(['AND', 'OR'])} {condition(rng, depth - 1)})"
        )
    return rng.choice(
        [
            f"{negation}{column} {rng.choice(list(OPERATORS))} {low}",
            f"{low} {rng.choice(list(OPERATORS))} {column}",
            f"{column} {negation}BETWEEN {low} AND {high}",
            f"{column} {negation}IN ({low}, {high})",
            f"{column} IS {negation}NULL",
        ]
    )


def holds(term, row):
    if isinstance(term, Junction):
        return (all if term.operator == "and" else any)(holds(part, row) for part in term.conditions)
    value, right = row[term.left.key == "weight"], [literal.value for literal in term.right]
    if term.operator == "null" or value is None:
        return term.operator == "null" and (value is None) != term.negated
    if term.operator in OPERATORS:
        return OPERATORS[term.operator](value, right[0])
    return (value in right if term.operator == "in" else right[0] <= value <= right[1]) != term.negated


def test_the_meaning_of_a_filter_keeps_the_rows_that_sqlite_keeps(database):
    rng = random.Random(1)
    for _ in range(300):
        sql = f"SELECT DISTINCT age, weight FROM pets WHERE {condition(rng, 3)}"
        inputs = prepare(sql)
        (select,) = read(inputs.statements, inputs.schema, None)
        assert {row for row in ROWS if all(holds(test, row) for test in select.where)} == set(
            database.execute(sql)
        ), sql


def test_queries_with_the_same_text_have_the_same_result(database):
    rng, results = random.Random(2), defaultdict(set)
    outputs = [
        "age",
        "DISTINCT age",
        "count(*)",
        "count(age)",
        "count(DISTINCT age)",
        "min(age)",
        "max(age)",
        "sum(age)",
    ]
    endings = ["", "", "ORDER BY age LIMIT 2", "ORDER BY age DESC LIMIT 2", "GROUP BY weight"]
    for _ in range(1500):
        sql = f"SELECT {rng.choice(outputs)} FROM pets WHERE {condition(rng, 1)} {rng.choice(endings)}"
        results[describe(sql).text].add(repr(database.execute(sql).fetchall()))
    assert len(results) < 1500, "no two queries shared a text, so nothing was compared"
    assert [text for text, found in results.items() if len(found) > 1] == []


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    ("sql", "rows", "values"),
    [
        ("SELECT name FROM singer WHERE age > 30 AND country = 'Peru' ORDER BY fee", [], ["30", "Peru"]),
        ("SELECT age FROM singer WHERE name = 'Ana Li'", [(41,)], ["41", "Ana Li"]),
        ("SELECT count(*) FROM singer WHERE fee < 20.5 AND voice = 'alto'", [(7,)], ["20.5", "7", "alto"]),
        ("SELECT name FROM singer WHERE fee = 9 ORDER BY songs DESC LIMIT 1", [("Ana",)], ["9", "Ana"]),
    ],
)
def test_every_wording_states_every_literal_and_value(sql, rows, values, style):
    inputs = prepare(sql, rows=rows)
    statements, ranker = read(inputs.statements, inputs.schema, None), Ranker({})
    texts = {word(statements, inputs, style, ranker).traced()[0]}
    for point, choice in ranker.choices.items():
        for option in choice.options:
            text, trace = word(statements, inputs, style, Ranker({}, forced={point: option})).traced()
            assert sorted(item.text for item in trace) == values
            texts.add(text)
    assert len(texts) > 2


def test_the_ranker_takes_the_best_option_for_its_cues():
    weights, options = (
        {"sign": {"above": {"always": 1.0}, "over": {"size": 2.0}}},
        ("beyond", "above", "over"),
    )
    assert Ranker(weights).pick("sign", options) == "above"
    assert Ranker(weights).pick("sign", options, ["size"]) == "over"
    assert Ranker(weights, ("size",)).pick("sign", options) == "over"
    assert set(fitted_weights()) == set(STYLES)
