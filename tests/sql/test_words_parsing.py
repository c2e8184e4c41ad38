import logging
from decimal import Decimal

import pytest

from otherwords import InputError, describe
from otherwords.sql.parsing import MAX_CHARACTERS, dialect_name, parse


def test_an_unknown_dialect_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean postgres"):
        dialect_name("postgress")


@pytest.mark.parametrize(
    "sql", ["", " -- nothing\n", ";", "hello", "SELECT", "SELECT 'open", "SELECT FROM WHERE ("]
)
def test_what_is_not_a_statement_is_refused(sql):
    with pytest.raises(InputError):
        describe(sql)


def test_nothing_of_an_unreadable_query_is_quoted_or_logged(caplog):
    caplog.set_level(logging.DEBUG)
    with pytest.raises(InputError, match="line 2") as raised:
        parse("SELECT a FROM t\nWHERE email = = 'ada@example.org'", "postgres")
    parse("VACUUM INTO 'ada@example.org'", "sqlite")
    assert "ada@" not in str(raised.value) + caplog.text


@pytest.mark.parametrize(
    "placeholder", [":top_age", "%(top_age)s", "{{ top_age }}", "##TopAge:int?9##", "@top_age"]
)
@pytest.mark.parametrize("dialect", [None, "mssql", "mariadb"])
def test_named_placeholders(placeholder, dialect):
    assert "the given top age" in describe(f"SELECT a FROM t WHERE b < {placeholder}", dialect=dialect).text


def test_placeholders_in_strings_and_the_remainder_operator_are_left_alone():
    text = describe("SELECT a FROM t WHERE b = '{{x}} %s' AND c%s = 1").text
    assert '"{{x}} %s"' in text
    assert "remainder" in text


def test_the_order_of_datediff_is_guessed_from_its_shape():
    assert "days from the start to the stop" in describe("SELECT DATEDIFF(day, start, stop) FROM trips").text


def test_statements_of_tsql_need_no_semicolons():
    sql = "DECLARE @a int SET @a = 1 SELECT 1 UNION ALL SELECT 2 SELECT (SELECT 3) FROM t WITH (NOLOCK)"
    assert [statement.key for statement in parse(sql, "tsql")] == ["declare", "set", "union", "select"]


@pytest.mark.parametrize(
    ("start", "piece", "joiner", "said"),
    [
        ("SELECT a FROM t WHERE ", "b = {}", " OR ", "one of 1000 listed values"),
        ("SELECT a FROM t WHERE ", "b{0} > {0}", " OR ", "999"),
        ("SELECT a FROM t WHERE ", "b{0} > {0}", " AND ", "999"),
        ("SELECT ", "b * {}", " + ", "999"),
        ("", "SELECT a FROM t WHERE b = {}", " UNION ", "999"),
    ],
)
def test_long_chains_are_described(start, piece, joiner, said):
    description = describe(start + joiner.join(map(piece.format, range(1000))))
    assert said in description.text
    assert not description.unexplained


@pytest.mark.parametrize("sql", ["SELECT " + "(" * 3000 + "1" + ")" * 3000, "SELECT 1" + " + a - b" * 2000])
def test_deep_nesting_is_refused_clearly(sql):
    with pytest.raises(InputError, match="nested too deeply"):
        describe(sql)


def test_an_enormous_query_is_refused():
    with pytest.raises(InputError, match="the limit is"):
        describe("SELECT 1" + " " * MAX_CHARACTERS)


@pytest.mark.parametrize("step", ["SELECT * FROM s{0} x, s{0} y", "SELECT a + a AS a FROM s{0}"])
def test_steps_that_each_use_the_last_twice_are_described(step):
    steps = ", ".join(f"s{i + 1} AS ({step.format(i)})" for i in range(40))
    sql = f"WITH s0 AS (SELECT a FROM t), {steps} SELECT a FROM s40 ORDER BY a DESC LIMIT 1"
    options = {"schema": "CREATE TABLE t (a int NOT NULL)", "glossary": {"columns": {"a": {"unit": "$"}}}}
    assert len(describe(sql, rows=[(1,)], dialect="postgres", **options).text.splitlines()) > 40


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        ("GROUP BY " + ", ".join(["CUBE (a, b, c, d)"] * 8), "4,096 grouping sets"),
        (", t" * 256, "256 tables"),
    ],
)
def test_too_many_groupings_or_tables_are_refused(ending, message):
    with pytest.raises(InputError, match=message):
        describe(f"SELECT count(*) FROM t {ending}")


def test_an_enormous_exponent_is_quoted():
    found = describe("SELECT a FROM t WHERE a > -1e999999999", rows=[(Decimal("1e999999999"),)])
    assert found.unexplained == ["1e999999999"] and "1E+999999999" in found.text


def test_incomplete_parts_do_not_crash():
    assert "pets" in describe("SELECT id FROM pets WHERE id IN (SELECT FROM vets)").text
    with pytest.raises(InputError, match="incomplete"):
        describe("PRAGMA (pets)", dialect="sqlite")


@pytest.mark.parametrize("opening", ["```", "```\n", "```sql ", "```SQL\r\n", "```duckdb\n", "``` t-sql\n"])
@pytest.mark.parametrize("sql", ["SELECT name\nFROM pets", "DELETE\nFROM pets"])
def test_a_fence_takes_nothing_of_the_query_with_it(opening, sql):
    assert describe(f"{opening}{sql}```").text == describe(sql).text


@pytest.mark.parametrize(
    ("sql", "dialect", "rows", "false"),
    [
        ("SELECT format(price, 2) FROM pets", None, None, "2 in the format"),
        ("SELECT quantile_cont(DISTINCT age, 0.5) FROM pets", "duckdb", None, "median age"),
        ("SELECT name FROM pets WHERE is_active != 'N'", None, None, "are active"),
        ("SELECT age FROM pets ORDER BY age DESC LIMIT 2", "sqlite", [(None,)] * 2, "ahead of"),
        ("SELECT age FROM pets ORDER BY age NULLS LAST LIMIT 2", None, [(None,)] * 2, "ahead of"),
    ],
)
def test_a_short_wording_is_not_used_where_it_would_be_false(sql, dialect, rows, false):
    assert false not in describe(sql, dialect=dialect, rows=rows).text
