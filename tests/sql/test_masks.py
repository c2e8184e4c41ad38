import json
import sqlite3
from contextlib import closing

import pytest

import otherwords as ow
from otherwords.sql.inputs.prepare import Context, prepare
from otherwords.sql.result import HIDDEN

GLOSSARY = {"private": ["customers.email"]}
SECRET = "ana@example.com"

# Each is run twice, the second time with other addresses: whatever differs must have been hidden.
QUERIES = [
    "SELECT * FROM customers",
    "SELECT id, lower(email) AS contact FROM customers",
    "SELECT c.id, upper(substr(c.email, 1, 3)) || '…' FROM customers c",
    "SELECT max(email), count(email) FROM customers",
    "SELECT id, (SELECT email FROM customers c WHERE c.id = o.customer_id) FROM orders o",
    "WITH a(n, m) AS (SELECT id, email FROM customers), b AS (SELECT * FROM a) SELECT m AS z, n FROM b",
    "SELECT t.* FROM (SELECT email AS e, id FROM customers) t",
    "SELECT name, id FROM products UNION ALL SELECT email, id FROM customers",
    "SELECT cust_nm, country FROM customers UNION ALL SELECT cust_nm, country FROM customers "
    "UNION ALL SELECT 'x', email FROM customers",
    "SELECT * FROM orders JOIN customers USING (id)",
    "SELECT * FROM (orders o JOIN customers c ON c.id = o.customer_id)",
    "SELECT id, lag(email) OVER (ORDER BY id) FROM customers",
    "SELECT id, CASE WHEN email < 'b' THEN 1 ELSE 0 END FROM customers",
    "WITH customers AS (SELECT id, email AS country FROM main.customers) SELECT country FROM customers",
    "WITH RECURSIVE r(a, b, n) AS (SELECT '', email, 0 FROM customers "
    "UNION ALL SELECT b, a, n + 1 FROM r WHERE n < 1) SELECT a, n FROM r",
    "SELECT value FROM customers, json_each(json_array(email))",
    "SELECT column1 FROM (VALUES ((SELECT email FROM customers WHERE id = 1)))",
    "SELECT *, lower(email) FROM customers",
    "SELECT [email] AS a, `email` AS b, \"EMAIL\" AS c FROM 'customers'",
    "SELECT c.'email' AS a FROM main.customers c",
    "SELECT 'customers'.email AS a FROM customers",
    'SELECT "email" AS a, `id` FROM customers',
    "WITH a AS (SELECT id, email AS e FROM customers), b AS (SELECT id, e AS f FROM a) SELECT f FROM b",
    "SELECT x FROM (SELECT (SELECT value FROM json_each(json_array(email))) AS x FROM customers)",
    "SELECT id, address FROM contacts",
    "SELECT * FROM nested",
]


@pytest.fixture(scope="module")
def twins(shop_sql):
    views = "CREATE VIEW contacts(id, address) AS SELECT id, email FROM customers;"
    views += "CREATE VIEW nested AS SELECT address || '' AS a FROM contacts;"
    with closing(sqlite3.connect(":memory:")) as one, closing(sqlite3.connect(":memory:")) as other:
        one.executescript(shop_sql + views)
        other.executescript(shop_sql + views + "UPDATE customers SET email = 'zz' || email;")
        yield one, other


@pytest.mark.parametrize("sql", QUERIES)
def test_output_does_not_depend_on_private_values(twins, sql):
    unmasked = [list(prepare(sql, db=db).result.rows) for db in twins]
    assert unmasked[0] != unmasked[1]
    one, other = (list(prepare(sql, db=db, glossary=GLOSSARY).result.rows) for db in twins)
    assert one == other
    if "contacts" not in sql and "nested" not in sql:  # a view can be followed only with a schema
        one, other = (list(prepare(sql, rows=db.execute(sql), glossary=GLOSSARY).result.rows) for db in twins)
        assert one == other


@pytest.mark.parametrize(
    ("sql", "row"),
    [
        ("SELECT id, email, country FROM customers", (1, HIDDEN, "Portugal")),
        ("SELECT * FROM customers", (1, "Ana Reis", HIDDEN, "Portugal", "2022-03-14")),
        ("SELECT count(DISTINCT email) FROM customers", (5,)),
        ("SELECT cust_nm FROM customers WHERE email LIKE 'ana%' ORDER BY email", ("Ana Reis",)),
        ("SELECT name AS email FROM products", ("Kettle",)),
        ("SELECT * FROM contacts", (1, HIDDEN)),
    ],
)
def test_other_columns_stay(twins, sql, row):
    assert row in prepare(sql, db=twins[0], glossary=GLOSSARY).result.rows


def everything(description):
    return json.dumps(description.to_dict()) + description.markdown() + description.html() + repr(description)


@pytest.mark.parametrize(
    "sql",
    [
        f"SELECT id FROM customers WHERE email = '{SECRET}' -- {SECRET}",
        f'SELECT id FROM customers WHERE email = "{SECRET}"',
        f"SELECT id FROM customers WHERE lower('{SECRET}') <> lower(email)",
        f"SELECT id FROM customers WHERE email IN ('x', '{SECRET}')",
        f"SELECT id FROM customers WHERE (id, email) IN ((1, '{SECRET}'))",
        f"SELECT id FROM customers WHERE mystery(email, '{SECRET}')",
        f"SELECT id FROM customers WHERE instr(email, '{SECRET}') > 0",
        f"SELECT id FROM customers WHERE '{SECRET}' IN (SELECT email FROM customers)",
        f"SELECT id FROM customers WHERE email IN (SELECT '{SECRET}')",
        f"SELECT '{SECRET}' INTERSECT SELECT email FROM customers",
        f"SELECT lower(email) AS e FROM customers GROUP BY e HAVING e = '{SECRET}'",
        f"SELECT id FROM customers ORDER BY CASE email WHEN '{SECRET}' THEN 0 ELSE 1 END",
        f"SELECT count(CASE WHEN email = '{SECRET}' THEN 1 END) FROM customers",
        f"SELECT n FROM (SELECT id AS n, email AS e FROM customers) t WHERE e = '{SECRET}'",
        f"WITH w(a) AS (VALUES ('{SECRET}')) SELECT id FROM customers JOIN w ON a = email",
        f"SELECT c.id FROM customers c JOIN logins l ON l.who = c.email WHERE l.who = '{SECRET}'",
        f"SELECT '{SECRET}' FROM customers WHERE email = '{SECRET}'",
        f"DECLARE @e varchar(99) = '{SECRET}'; SELECT id FROM customers WHERE email = @e",
        f"UPDATE customers SET email = '{SECRET}' WHERE id = 1",
        f"DELETE FROM customers WHERE email = '{SECRET}'",
        f"INSERT INTO customers (id, email) VALUES (1, '{SECRET}')",
        f"INSERT INTO customers VALUES (1, 'A', '{SECRET}', 'B', '2020-01-01')",
        f"INSERT INTO customers (id, email) SELECT id, '{SECRET}' FROM orders",
        f"INSERT INTO customers (id) VALUES (1) ON CONFLICT (id) DO UPDATE SET email = '{SECRET}'",
        f"REPLACE INTO customers (id, email) VALUES (1, '{SECRET}')",
        "MERGE INTO customers c USING orders o ON c.id = o.id "
        f"WHEN NOT MATCHED THEN INSERT (id, email) VALUES (1, '{SECRET}')",
        f"ALTER TABLE customers ALTER COLUMN email SET DEFAULT '{SECRET}'",
        f"EXPLAIN SELECT id FROM customers WHERE email = '{SECRET}'",
        f"SELECT id FROM customers WHERE email = '{SECRET}' AND AND",
    ],
)
@pytest.mark.parametrize("has_schema", [False, True])
def test_literals_are_hidden(sql, has_schema, shop_sql, caplog):
    try:
        said = everything(ow.describe(sql, glossary=GLOSSARY, schema=shop_sql if has_schema else None))
    except ow.InputError as error:
        said = str(error)
    assert "example" not in said + caplog.text


def test_numbers_and_parameters_are_hidden_and_other_literals_stay():
    sql = (
        "SELECT round(avg(pay), 2) FROM staff WHERE pay > ? AND pay <> -77001 AND age > 30 AND city = 'Porto'"
    )
    said = everything(ow.describe(sql, params=[90210], rows=[(91234.5,)], glossary={"private": ["pay"]}))
    assert [part in said for part in ("210", "001", "234", "30", "Porto")] == [
        False,
        False,
        False,
        True,
        True,
    ]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT row_to_json(c) FROM customers c",
        "SELECT c FROM customers c",
        "SELECT (c).email, to_jsonb(c.*) FROM customers c",
    ],
)
def test_whole_rows_are_hidden(shop_postgres, sql):
    assert "example" in ow.describe(sql, db=shop_postgres).text
    assert "example" not in everything(ow.describe(sql, db=shop_postgres, glossary=GLOSSARY))


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT COLUMNS('e.*') FROM customers",
        "SELECT #3 FROM customers",
        "SELECT * RENAME (email AS e) FROM customers",
        "SELECT * EXCLUDE (id) FROM customers",
        "FROM customers",
        "SELECT email AS a, a || '' AS b FROM customers",
        "SELECT z FROM customers t(x, y, z)",
    ],
)
def test_duckdb_shorthands_are_followed(shop_duckdb, sql):
    assert "example" in str(list(prepare(sql, db=shop_duckdb).result.rows))
    assert "example" not in str(list(prepare(sql, db=shop_duckdb, glossary=GLOSSARY).result.rows))


def test_engine_errors_quote_no_private_value(shop):
    sql = (
        "SELECT json_extract('{}', email) FROM customers"
        if str(shop).endswith("sqlite")
        else "SELECT CAST(email AS int) FROM customers"
    )
    for glossary in (None, GLOSSARY):
        with pytest.raises(ow.InputError) as raised:
            ow.describe(sql, db=shop, glossary=glossary)
        assert ("example" in str(raised.value)) == (glossary is None)


def test_a_query_that_is_run_is_read_in_the_engines_dialect(shop):
    said = ow.describe('SELECT "email" FROM customers', db=shop, dialect="mysql", glossary=GLOSSARY)
    assert "example" not in everything(said)


def test_rows_in_another_order_or_of_another_width():
    sql = "SELECT id, email FROM customers"
    for rows in ([{"email": SECRET, "id": 1}], [(SECRET, 1, 2)], [{"Email_1": SECRET, "n": 1}]):
        assert "example" not in everything(ow.describe(sql, rows=rows, glossary=GLOSSARY))


def test_check_reports_a_leak_without_repeating_it():
    for text in (f"Ana's address is {SECRET}.", 'Ana has the address "anna@exemple.com".'):
        verdict = ow.check(
            "SELECT cust_nm, email FROM customers", text, rows=[("Ana", SECRET)], glossary=GLOSSARY
        )
        assert not verdict.ok
        assert "mple" not in json.dumps(verdict.to_dict())


def test_a_misspelt_mask_is_refused(shop_sql):
    for name in ("customers.emial", "customer.email", "e_mail"):
        with pytest.raises(ow.InputError, match="Did you mean"):
            ow.describe("SELECT 1", schema=shop_sql, glossary={"private": [name]})


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT email.upper() FROM customers",
        "SELECT c.email.upper().lower() FROM customers c",
        "SELECT c.to_json() FROM customers c",
        "SELECT main.customers FROM customers",
        "SELECT * FROM (UNPIVOT customers ON email, country)",
        "SELECT max FROM (SUMMARIZE customers)",
    ],
)
def test_method_calls_and_reshaped_tables_are_followed(shop_duckdb, sql):
    assert "@example" in everything(ow.describe(sql, db=shop_duckdb)).lower()
    assert "@example" not in everything(ow.describe(sql, db=shop_duckdb, glossary=GLOSSARY)).lower()


def test_columns_named_after_private_values_lose_their_names():
    sql = "SELECT * FROM (PIVOT customers ON email USING count(*))"
    rows = [{"id": 1, SECRET: 1}, {"id": 2, SECRET: 0}]
    assert "example" not in everything(ow.describe(sql, rows=rows, dialect="duckdb", glossary=GLOSSARY))


def test_a_view_made_after_the_start_is_followed(shop_sql):
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(shop_sql)
        with Context(db=db, glossary=GLOSSARY) as context:
            db.execute("CREATE VIEW later AS SELECT email AS address FROM customers")
            assert context.prepare("SELECT address FROM later").result.rows[0] == (HIDDEN,)
