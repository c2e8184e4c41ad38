import datetime
import shutil
import sqlite3
from contextlib import closing

import duckdb
import psycopg
import psycopg.rows
import psycopg2
import psycopg2.extras
import pytest
import sqlalchemy
from sqlalchemy.orm import Session

from otherwords import InputError, describe
from otherwords.sql.databases.alchemy import SchemaOnly
from otherwords.sql.databases.database import Limits
from otherwords.sql.databases.opening import open_database
from otherwords.sql.inputs.prepare import Context, prepare
from otherwords.sql.parameters import bind

COUNT = "SELECT count(*) FROM products"
NEW_PRODUCT = "INSERT INTO products VALUES (9, 'Mug', 'Kitchen', 5, 1)"
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"
WRITES = [
    NEW_PRODUCT,
    "DELETE FROM order_items",
    "DROP TABLE order_items",
    "SELECT 1; DELETE FROM order_items",
    "WITH gone AS (DELETE FROM order_items RETURNING *) SELECT count(*) FROM gone",
    "WITH one AS (SELECT 1) DELETE FROM order_items",
    "SELECT * INTO copied FROM products",
    "SELECT 1; COMMIT; DELETE FROM order_items",
]


def rows_of(sql, db, **options):
    return list(prepare(sql, db=db, **options).result.rows)


def assert_unchanged(db):
    assert rows_of("SELECT count(*) FROM order_items UNION ALL " + COUNT, db) == [(11,), (5,)]
    assert prepare(COUNT, db=db).schema.table("copied") is None


@pytest.fixture
def own_sqlite(shop_sqlite, tmp_path):
    with closing(sqlite3.connect(shutil.copy(shop_sqlite, tmp_path))) as connection:
        yield connection


@pytest.fixture
def own_duckdb(shop_sql):
    with duckdb.connect() as connection:
        yield connection.execute(shop_sql)


@pytest.fixture(params=[psycopg, psycopg2], ids=["psycopg", "psycopg2"])
def own_postgres(request, shop_postgres):
    dicts = (
        {"row_factory": psycopg.rows.dict_row}
        if request.param is psycopg
        else {"cursor_factory": psycopg2.extras.RealDictCursor}
    )
    with closing(request.param.connect(shop_postgres, **dicts)) as connection:
        yield connection


def test_schema_has_keys_nullability_and_comments(shop):
    schema = prepare(COUNT, db=shop).schema
    assert schema.table("ORDER_ITEMS").primary_key == ("order_id", "product_id")
    assert schema.references("orders", "customer_id", "customers", "id")
    assert schema.table("customers").is_unique(["email"])
    assert not schema.table("order_items").is_unique(["order_id"])
    assert schema.column("customers", "cust_nm").comment == "customer name"
    columns = [(column.kind, column.nullable) for column in schema.table("orders").columns]
    assert columns == [
        ("integer", False),
        ("integer", True),
        ("text", False),
        ("timestamp", False),
        ("number", False),
    ]


def test_row_cap_marks_the_result_as_cut(shop):
    cut, whole = (prepare("SELECT id FROM products; -- all", db=shop, max_rows=n).result for n in (4, 5))
    assert (len(cut.rows), cut.truncated, cut.row_count) == (4, True, None)
    assert (len(whole.rows), whole.truncated, whole.row_count) == (5, False, 5)


def test_time_limit(shop):
    with pytest.raises(InputError, match=r"stopped after 0\.1 s"):
        prepare(ENDLESS, db=shop, timeout=0.1)


@pytest.mark.parametrize(
    ("condition", "params"),
    [
        ("stock > ? AND name <> ?", [5, "it's; --"]),
        ("stock > $2 AND name <> $1", ["?", 5]),
        ("stock > :n AND name NOT LIKE '%:n?'", {"n": 5}),
        ("stock > %(n)s AND name NOT LIKE 'z%%'", {"n": 5}),
        ("stock > %s AND name <> %s", (5, "$$ \\ %s")),
    ],
)
def test_bound_parameters(shop, condition, params):
    inputs = prepare(f"{COUNT} WHERE {condition}", db=shop, params=params)
    assert list(inputs.result.rows) == [(3,)]
    assert "stock > 5" in inputs.statements[0].sql()


def test_a_string_that_looks_like_a_call_is_not_one(shop_sqlite):
    assert rows_of(f"{COUNT} WHERE name <> 'Edit (draft)'", shop_sqlite) == [(5,)]


def test_a_date_parameter(shop):
    assert rows_of(
        "SELECT id FROM customers WHERE joined_on > ?", shop, params=[datetime.date(2024, 1, 1)]
    ) == [(6,)]


def test_writes_are_described_and_not_run(shop):
    assert [prepare(sql, db=shop).result for sql in WRITES] == [None] * len(WRITES)
    assert_unchanged(shop)


def refuses_every_write(db, extra=()):
    """The engine's own guard, without the parser's in front of it."""
    with open_database(db) as database:
        for sql in [*WRITES, *extra]:
            with pytest.raises(InputError):
                database.run(bind(sql, None), Limits())
    assert_unchanged(db)


def test_each_engine_refuses_writes(shop):
    refuses_every_write(shop)


def test_sqlite_writes_no_file(shop_sqlite, own_sqlite, tmp_path):
    for db in (shop_sqlite, own_sqlite):
        extra = [
            f"VACUUM INTO '{tmp_path}/out'",
            f"ATTACH '{tmp_path}/out' AS o",
            "SELECT * FROM pragma_optimize",
            "SELECT file FROM pragma_database_list",
        ]
        refuses_every_write(db, extra)
    assert not (tmp_path / "out").exists()


def test_duckdb_reaches_no_file(shop_duckdb, own_duckdb, tmp_path):
    (tmp_path / "in.csv").write_text("a\n1\n")
    reads = [f"SELECT * FROM '{tmp_path}/in.csv'", f"SELECT * FROM read_csv('{tmp_path}/in.csv')"]
    for db in (shop_duckdb, own_duckdb):
        refuses_every_write(db, [*reads, f"COPY products TO '{tmp_path}/out'", "SELECT * FROM checkpoint()"])
    assert not (tmp_path / "out").exists()
    assert own_duckdb.execute(reads[0]).fetchall() == [(1,)]


def test_postgres_has_no_side_effects(own_postgres, postgres_folder):
    out = postgres_folder / "out"
    extra = [
        f"SELECT lo_export(lo_from_bytea(0, 'x'), '{out}')",
        f"COPY products TO '{out}'",
        "SELECT pg_advisory_lock(1)",
        "SELECT (1::bigint).pg_advisory_lock",
        "SELECT set_config('transaction_read_only', 'off', false)",
    ]
    refuses_every_write(own_postgres, extra)
    assert not out.exists()
    assert rows_of(
        "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND random() < 2", own_postgres
    ) == [(0,)]


def test_a_query_is_never_run_when_rows_are_given(shop):
    assert rows_of(ENDLESS, shop, rows=[(7,)]) == [(7,)]


def survives_failures(connection):
    for sql in ("SELECT nothing FROM products", ENDLESS):
        with pytest.raises(InputError):
            prepare(sql, db=connection, timeout=0.1)


def test_sqlite_connection_comes_back_as_it_was(own_sqlite):
    own_sqlite.row_factory, own_sqlite.text_factory = lambda _, row: {"row": row}, bytes
    own_sqlite.set_authorizer(
        lambda action, table, column, *_: sqlite3.SQLITE_IGNORE if column == "email" else sqlite3.SQLITE_OK
    )
    own_sqlite.execute(NEW_PRODUCT)
    assert rows_of(COUNT, own_sqlite) == [(6,)]
    assert rows_of("SELECT cust_nm, email FROM customers WHERE id = 1", own_sqlite) == [("Ana Reis", None)]
    survives_failures(own_sqlite)
    assert own_sqlite.in_transaction
    assert own_sqlite.execute(
        "SELECT name, email FROM products, customers WHERE products.id = 9"
    ).fetchone() == {"row": (b"Mug", None)}
    own_sqlite.rollback()
    assert rows_of(COUNT, own_sqlite) == [(5,)]
    assert not own_sqlite.in_transaction


def test_duckdb_connection_comes_back_as_it_was(own_duckdb, caplog):
    own_duckdb.execute("CREATE TEMP TABLE mine AS SELECT 1 AS a")
    assert rows_of("SELECT a FROM mine", own_duckdb) == [(1,)]
    survives_failures(own_duckdb)
    own_duckdb.execute("BEGIN; " + NEW_PRODUCT)
    assert rows_of(COUNT, own_duckdb) == [(5,)]
    assert "only committed rows" in caplog.text
    survives_failures(own_duckdb)
    own_duckdb.execute("COMMIT")
    assert rows_of(COUNT, own_duckdb) == [(6,)]


def test_postgres_connection_comes_back_as_it_was(own_postgres):
    for own_postgres.autocommit in (True, False):
        survives_failures(own_postgres)
        assert (rows_of(COUNT, own_postgres), own_postgres.info.transaction_status) == ([(5,)], 0)
    cursor = own_postgres.cursor()
    cursor.execute(NEW_PRODUCT)
    assert rows_of(COUNT, own_postgres) == [(6,)]
    survives_failures(own_postgres)
    cursor.execute(
        "UPDATE products SET stock = 2 WHERE id = 9 RETURNING current_setting('statement_timeout') AS t"
    )
    assert cursor.fetchall() == [{"t": "0"}]
    own_postgres.rollback()
    assert rows_of(COUNT, own_postgres) == [(5,)]


def test_sqlalchemy(shop_sqlite, shop_postgres):
    for url in (f"sqlite:///{shop_sqlite}", shop_postgres.replace("postgresql", "postgresql+psycopg")):
        engine = sqlalchemy.create_engine(url)
        assert rows_of(COUNT, url) == rows_of(COUNT, engine) == [(5,)]
        with Session(engine) as session:
            assert rows_of(COUNT, session) == [(5,)]
            assert not session.in_transaction()
            session.execute(sqlalchemy.text(NEW_PRODUCT))
            assert rows_of(COUNT, session) == rows_of(COUNT, session.connection()) == [(6,)]
        assert rows_of(COUNT, engine) == [(5,)]
        engine.dispose()


def test_another_engine_gives_its_schema_and_runs_nothing(shop_sqlite):
    engine = sqlalchemy.create_engine(f"sqlite:///{shop_sqlite}", poolclass=sqlalchemy.NullPool)
    with engine.connect() as connection:
        database = SchemaOnly(connection)
        assert database.read_schema().references("orders", "customer_id", "customers", "id")
        assert not connection.in_transaction()
        with pytest.raises(InputError, match="read-only"):
            database.run(bind(COUNT, None), Limits())


def test_bad_databases_are_named_and_nothing_is_made(tmp_path, examples):
    for db, message in [
        (tmp_path / "missing.db", "is not a file"),
        (examples / "shop.sql", "not a SQLite or DuckDB"),
        (tmp_path, "db_id"),
        (object(), "cannot hold"),
    ]:
        with pytest.raises(InputError, match=message):
            prepare(COUNT, db=db)
    assert list(tmp_path.iterdir()) == []


def test_a_password_is_not_shown(shop_postgres):
    with pytest.raises(InputError, match="cannot connect") as raised:
        prepare(COUNT, db=shop_postgres.replace("tester@", "sesame:sesame@"))
    assert "sesame" not in str(raised.value)


def test_a_full_text_table_can_be_read(tmp_path):
    with closing(sqlite3.connect(tmp_path / "a b?.db")) as connection:
        connection.executescript(
            "CREATE VIRTUAL TABLE notes USING fts5(body); INSERT INTO notes VALUES ('tea time')"
        )
    assert rows_of("SELECT body FROM notes WHERE body MATCH 'tea'", tmp_path / "a b?.db") == [("tea time",)]


def test_a_connection_of_our_own_is_made_again(shop_postgres):
    psycopg = pytest.importorskip("psycopg")
    with (
        Context(db=f"{shop_postgres}?application_name=dropped") as context,
        psycopg.connect(shop_postgres) as own,
    ):
        ended = (
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = 'dropped'"
        )
        assert own.execute(ended).fetchall() == [(True,)]
        assert list(context.prepare("SELECT 1").result.rows) == [(1,)]


@pytest.mark.parametrize(
    ("ending", "is_tied"),
    [
        ("ORDER BY n DESC LIMIT 1", False),
        ("ORDER BY n DESC LIMIT 2", True),
        ("ORDER BY 2 DESC LIMIT ?", True),
        ("ORDER BY n * 2 DESC LIMIT 2", True),
        ("ORDER BY n DESC, name LIMIT 2", False),
        ("ORDER BY n DESC LIMIT 3", False),
        ("ORDER BY n DESC LIMIT 9", None),
        ("LIMIT 2", None),
    ],
)
def test_a_tie_at_the_limit_is_found(shop, ending, is_tied):
    table = "SELECT 'a' AS name, 9 AS n UNION ALL SELECT 'b', 5 UNION ALL SELECT 'c', 5"
    sql = f"SELECT name, n AS size FROM ({table}) t {ending}"
    assert prepare(sql, db=shop, params=[2] * ("?" in sql)).result.is_tied is is_tied


def test_a_fenced_query_is_run(shop_sqlite):
    assert list(prepare("```sql\nSELECT 1;\n```", db=shop_sqlite).result.rows) == [(1,)]


@pytest.mark.parametrize("engine", ["sqlite", "postgres"])
def test_a_schema_is_read_again_only_when_it_has_changed(request, engine):
    url = request.getfixturevalue(f"shop_{engine}")
    with closing(sqlite3.connect(url) if engine == "sqlite" else psycopg.connect(url)) as own:
        before = prepare("SELECT 1", db=own).schema
        assert prepare("SELECT 2", db=own).schema is before
        for change, column in (
            ("CREATE TEMP TABLE pets (age int)", "age"),
            ("ALTER TABLE pets RENAME age TO n", "n"),
        ):
            own.execute(change)
            assert prepare("SELECT 1", db=own).schema.column("pets", column)


def test_a_tie_at_the_limit_is_said(shop_sqlite):
    sql = "SELECT n FROM (SELECT 1 AS n UNION ALL SELECT 1) ORDER BY n LIMIT 1"
    assert "not every tied row is included" in describe(sql, db=shop_sqlite, style="caption").text
