"""For a caller who is not trusted, no reply may depend on a private value."""

import sqlite3
from contextlib import closing

import pytest

import otherwords as ow

OPTIONS = {"glossary": {"private": ["customers.email"]}, "trusted": False}
GUESS = "'ana@example.com'"
ONE = "SELECT email FROM customers WHERE id = 1"

PROBES = [
    f"SELECT count(*) FROM customers WHERE email = {GUESS}",
    "SELECT id FROM customers WHERE email < 'b'",
    "SELECT id FROM customers ORDER BY email DESC LIMIT 1",
    "SELECT id, email FROM customers ORDER BY 2",
    "SELECT id, email FROM customers ORDER BY (2)",
    "SELECT id, email FROM customers ORDER BY +2",
    "SELECT id, email FROM customers ORDER BY 2 COLLATE NOCASE",
    "SELECT * FROM customers ORDER BY 3",
    "SELECT id, email AS country FROM customers ORDER BY country",
    "SELECT id, max(email) FROM customers",
    "SELECT id, rank() OVER (ORDER BY email) FROM customers",
    f"SELECT count(nullif(email, {GUESS})) FROM customers",
    f"SELECT 1 WHERE ({ONE}) = {GUESS}",
    f"SELECT 1 WHERE {GUESS} IN ({ONE})",
    f"WITH e AS ({ONE}) SELECT 1 WHERE {GUESS} IN e",
    f"WITH e(a) AS ({ONE}) SELECT count(*) FROM e WHERE a = {GUESS}",
    f"SELECT count(*) FROM ({ONE} UNION SELECT {GUESS})",
    f"SELECT count(*) FROM (SELECT {GUESS} EXCEPT {ONE})",
    f"SELECT count(*) FROM customers JOIN (SELECT {GUESS} AS email) USING (email)",
    f"SELECT count(*) FROM customers NATURAL JOIN (SELECT {GUESS} AS email)",
    f"SELECT count(*) FROM customers c JOIN orders o ON c.email = {GUESS}",
    f"SELECT count(*) FROM customers WHERE 'customers'.email = {GUESS}",
    f"SELECT count(*) FROM contacts WHERE address = {GUESS}",
    "SELECT count(*) FROM customers, json_each(CASE WHEN email < 'b' THEN '[1]' ELSE '[]' END)",
    f"SELECT json(CASE email WHEN {GUESS} THEN 'not json' END) FROM customers",
]
HARMLESS = [
    "SELECT * FROM customers WHERE country = 'Portugal' ORDER BY cust_nm LIMIT 2",
    "SELECT c.*, o.total FROM customers c JOIN orders o ON o.customer_id = c.id",
    "SELECT cust_nm, email AS contact FROM customers ORDER BY 1",
    "SELECT country, count(email) FROM customers WHERE email IS NOT NULL GROUP BY 1 ORDER BY count(*)",
    "WITH c AS (SELECT *, rank() OVER (ORDER BY id) AS n FROM customers) SELECT cust_nm FROM c WHERE n = 1",
    "SELECT DISTINCT country FROM customers c WHERE EXISTS (SELECT * FROM customers WHERE id > c.id)",
]


@pytest.fixture(scope="module")
def twins(shop_sql):
    script = shop_sql + "CREATE VIEW contacts(id, address) AS SELECT id, email FROM customers;"
    with closing(sqlite3.connect(":memory:")) as one, closing(sqlite3.connect(":memory:")) as other:
        one.executescript(script)
        other.executescript(script + "UPDATE customers SET email = char(122 - id) || email;")
        yield one, other


def reply(sql, db, **options):
    try:
        return ow.describe(sql, db=db, **OPTIONS | options).to_dict()
    except ow.InputError as error:
        return str(error)


@pytest.mark.parametrize("sql", PROBES)
def test_a_query_that_would_tell_is_not_run(twins, sql):
    one, other = twins
    assert reply(sql, one, trusted=True) != reply(sql, other, trusted=True)
    assert reply(sql, one) == reply(sql, other)
    assert reply(sql, one)["notes"][0]["kind"] == "not_run"


@pytest.mark.parametrize("sql", HARMLESS)
def test_a_query_that_only_passes_a_private_column_along_is_run(twins, sql):
    one, other = twins
    assert reply(sql, one) == reply(sql, other) == reply(sql, one, trusted=True)


@pytest.mark.parametrize(
    ("engine", "sql"),
    [
        ("duckdb", "SELECT id FROM customers WHERE COLUMNS('ema.*') < 'b'"),
        ("duckdb", "SELECT id FROM customers WHERE #3 < 'b'"),
        ("duckdb", "SELECT email, id FROM customers ORDER BY ALL"),
        ("duckdb", "SELECT email, count(*) FROM customers GROUP BY ALL"),
        ("duckdb", "SELECT id FROM customers WHERE email.starts_with('a')"),
        ("duckdb", "SELECT * REPLACE (email < 'b' AS id) FROM customers"),
        ("duckdb", "SELECT min FROM (SUMMARIZE customers)"),
        ("duckdb", f"SELECT count(*) FROM customers PIVOT (count(*) FOR email IN ({GUESS}))"),
        ("postgres", "SELECT id FROM customers c WHERE c::text LIKE '%ana@%'"),
        ("postgres", "SELECT id FROM customers c WHERE c.to_json::text LIKE '%ana@%'"),
        ("postgres", "SELECT id FROM customers c ORDER BY c.*"),
        ("postgres", "(SELECT id, email FROM customers) ORDER BY 2"),
        ("postgres", "SELECT DISTINCT ON (2) id, email FROM customers"),
        ("postgres", "SELECT count(*) FROM pg_stats WHERE histogram_bounds::text LIKE '%ana@%'"),
    ],
)
def test_each_engines_shorthands_are_followed(request, engine, sql):
    assert reply(sql, request.getfixturevalue(f"shop_{engine}"))["notes"][0]["kind"] == "not_run"


@pytest.mark.parametrize(
    "sql", ["SELECT c.to_json FROM customers c", "SELECT histogram_bounds FROM pg_stats"]
)
def test_other_ways_to_the_values_are_masked(shop_postgres, sql):
    assert "[hidden]" in reply(sql, shop_postgres, trusted=True)["text"]


def test_check_confirms_no_guess(twins):
    one, other = (ow.check(ONE, "It is ana@example.com.", db=db, **OPTIONS).to_dict() for db in twins)
    assert one == other


def test_rows_that_the_caller_brings_are_described(twins):
    assert reply(PROBES[0], twins[0], rows=[(1,)])["text"].startswith("There is 1 customer")


def test_check_passes_nothing_that_it_could_not_run(twins):
    with pytest.raises(ow.InputError, match="was not run"):
        ow.check(PROBES[0], "There are 77 such customers.", db=twins[0], **OPTIONS)
