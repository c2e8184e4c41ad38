import datetime
import json
import sqlite3
from collections import namedtuple
from contextlib import closing
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import sqlalchemy

import otherwords as ow
from otherwords.sql.inputs.glossaries import read_glossary
from otherwords.sql.inputs.prepare import prepare
from otherwords.sql.inputs.rows import read_result
from otherwords.sql.inputs.schemas import open_schemas

NAMES, ROWS = ("name", "n"), [("Ana", 3), (None, 2**53 + 1)]
COLUMNS = dict(zip(NAMES, map(list, zip(*ROWS, strict=True)), strict=True))
VALUES = f"SELECT 'Ana' AS name, 3 AS n UNION ALL SELECT NULL, {2**53 + 1}"
FORMS = {
    "dicts": lambda: [{"name": "Ana", "n": 3}, {"n": 2**53 + 1}],
    "named tuples": lambda: map(namedtuple("Row", NAMES)._make, ROWS),
    "columns": lambda: COLUMNS,
    "envelope": lambda: {"columns": NAMES, "data": ROWS},
    "pandas": lambda: pd.DataFrame(COLUMNS),
    "pandas, nullable": lambda: pd.DataFrame(COLUMNS).convert_dtypes(),
    "pandas, indexed": lambda: pd.DataFrame(COLUMNS).set_index("name"),
    "polars": lambda: pl.DataFrame(COLUMNS),
    "arrow": lambda: pa.table(COLUMNS),
    "arrow reader": lambda: pa.table(COLUMNS).to_reader(),
    "duckdb": lambda: duckdb.sql(VALUES),
    "numpy": lambda: np.array(ROWS, dtype=[("name", object), ("n", np.int64)]),
}


def assert_is_sample(result):
    assert (result.columns, list(result.rows), result.row_count) == (NAMES, ROWS, 2)
    assert [type(cell) for cell in result.rows[0]] == [str, int]
    assert result.rows.column(0) == ["Ana", None]
    assert [result.rows.extent(i) for i in (0, 1)] == [(1, "Ana", "Ana"), (0, 3, 2**53 + 1)]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_rows_is_the_same_result(form):
    assert_is_sample(read_result(FORMS[form]()))


def test_cursors():
    with closing(sqlite3.connect(":memory:")) as connection:
        assert_is_sample(read_result(connection.execute(VALUES)))
        connection.row_factory = sqlite3.Row
        assert_is_sample(read_result(connection.execute(VALUES).fetchall()))
    with sqlalchemy.create_engine("sqlite://", poolclass=sqlalchemy.NullPool).connect() as connection:
        for fetch in (lambda r: r, lambda r: r.all(), lambda r: r.mappings(), lambda r: r.mappings().all()):
            assert_is_sample(read_result(fetch(connection.execute(sqlalchemy.text(VALUES)))))
        assert list(read_result(connection.execute(sqlalchemy.text(VALUES)).scalars()).rows) == [
            ("Ana",),
            (None,),
        ]


@pytest.mark.parametrize("make", [lambda c: list(zip(*c.values(), strict=True)), pl.DataFrame, pa.table])
def test_nan_leaves_a_column_without_bounds(make):
    assert read_result(make({"x": [1.0, float("nan"), None, 3.0]})).rows.extent(0) == (1, None, None)


def test_pandas_dates_and_repeated_names():
    frame = pd.DataFrame([[pd.Timestamp("2024-01-02"), 0.1], [pd.NaT, np.nan]], columns=["a", "a"])
    result = read_result(frame)
    assert (result.columns, list(result.rows)) == (
        ("a", "a"),
        [(datetime.datetime(2024, 1, 2), 0.1), (None, None)],
    )


def test_named_columns_follow_the_query():
    result = prepare(
        "SELECT name, count(*), age FROM t", rows=[{"age": 30, "count": 2, "name": "Ana"}]
    ).result
    assert list(result.rows) == [("Ana", 2, 30)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rows": [(1, 2), (3,)]}, "row 2 has 1 values"),
        ({"rows": [(1,), 2]}, "same form"),
        ({"rows": 4}, "cannot read rows"),
        ({"rows": [(1,)], "columns": ["a", "b"]}, "2 column names"),
        ({"rows": [(1,), (2,)], "row_count": 1}, "Correct the count"),
        ({"rows": [(1,)], "row_count": "9"}, "whole number"),
        ({"params": [1]}, "0 positional parameters"),
        ({"timeout": 0}, "timeout"),
        ({"glossary": {"privat": ["email"]}}, "unknown key 'privat'"),
        ({"glossary": {"private": "email"}}, "must be a list"),
        ({"glossary": {"version": 2}}, "Upgrade"),
        ({"schema": "CREATE TABLE a (x int);\nCREATE TABLE b (x int,, (;"}, "line 2"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(ow.InputError, match=message):
        prepare("SELECT a FROM t", **options)


@pytest.mark.parametrize(
    ("name", "text", "rows"),
    [
        ("a.csv", "code,n\n007,1\n12,2\n", [("007", 1), ("12", 2)]),
        ("a.csv", 'a,b\n"1,234",1.234\n', [("1,234", Decimal("1.234"))]),
        ("a.csv", "a;b\n1.234;1.234,5\n", [("1.234", Decimal("1234.5"))]),
        ("a.csv", 'a,b\n"1,234",x\n"5,000.25",\n', [(1234, "x"), (Decimal("5000.25"), None)]),
        ("a.csv", "\ufeffname,n\r\nNA,NULL\r\n+351,NA\r\nx,1\r\n", [("NA", None), ("+351", None), ("x", 1)]),
        ("a.csv", "x\n−3\ninf\n", [(-3,), (Decimal("inf"),)]),
        ("a.csv", "total\n\n", [(None,)]),
        ("a.csv", "n\n1\n\n2\n\n", [(1,), (None,), (2,)]),
        ("a.csv", "a,b\n", []),
        ("a.csv", ",a\n0,x\n1,y\n", [("x",), ("y",)]),
        ("a.json", '[["007", 0.12345678901234567890]]', [("007", Decimal("0.12345678901234567890"))]),
        ("a.json", '{"a": 1}\n{"a": null}\n', [(1,), (None,)]),
        ("a.jsonl", "[1, 2]\n", [(1, 2)]),
        ("a", '{"columns": ["a"], "rows": [[1]]}', [(1,)]),
    ],
)
def test_row_files(tmp_path, name, text, rows):
    (tmp_path / name).write_text(text, newline="")
    assert list(read_result(tmp_path / name).rows) == rows


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.csv", ""), ("a.csv", "4\n"), ("a.csv", "Ana,4\n"), ("a.json", "[[1],"), ("a.json", "oops")],
)
def test_bad_row_files_are_named(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    with pytest.raises(ow.InputError, match=name):
        read_result(tmp_path / name)


def test_the_schema_keeps_a_code_as_text(tmp_path):
    (tmp_path / "a.csv").write_text("zip\n90210\n")
    assert prepare("SELECT zip FROM t", rows=tmp_path / "a.csv", schema={"t": {"zip": "text"}}).result.rows[
        0
    ] == ("90210",)


DUMPS = {
    "postgres": """\\restrict x
SET client_encoding = 'UTF8';
CREATE FUNCTION f() RETURNS int AS $$ SELECT 1;
CREATE TABLE ghost (a int); $$ LANGUAGE sql;
CREATE TABLE public.owner (id integer NOT NULL, tags text[]);
CREATE TABLE public.pet (id integer NOT NULL, owner_id integer, nm character varying(9) NOT NULL);
COMMENT ON COLUMN public.pet.nm IS 'name';
COPY public.pet (id, owner_id, nm) FROM stdin;
1\t1\tO'Malley
\\.
ALTER TABLE public.pet OWNER TO someone;
ALTER TABLE ONLY public.pet ADD CONSTRAINT pk PRIMARY KEY (id);
ALTER TABLE ONLY public.pet ADD CONSTRAINT fk FOREIGN KEY (owner_id) REFERENCES public.owner(id);
CREATE UNIQUE INDEX u ON public.pet USING btree (nm);""",
    "mysql": """/*!40101 SET NAMES utf8 */;
CREATE TABLE `owner` (`id` int NOT NULL AUTO_INCREMENT, PRIMARY KEY (`id`)) ENGINE=InnoDB;
INSERT INTO `owner` VALUES (1,'O\\'Malley');
CREATE TABLE `pet` (`id` int(11) unsigned NOT NULL, `owner_id` int DEFAULT NULL,
  `nm` varchar(9) NOT NULL COMMENT 'name',
  PRIMARY KEY (`id`), UNIQUE KEY `u` (`nm`), KEY `k` (`owner_id`),
  CONSTRAINT `fk` FOREIGN KEY (`owner_id`) REFERENCES `owner` (`id`))
  ENGINE=InnoDB DEFAULT CHARSET=utf8mb4;""",
    "tsql": """CREATE TABLE [dbo].[owner] ([id] [int] IDENTITY(1,1) NOT NULL PRIMARY KEY) ON [PRIMARY]
GO
CREATE TABLE [dbo].[pet] ([id] [int] NOT NULL, [owner_id] [int] NULL,
  [nm] [nvarchar](9) NOT NULL UNIQUE, -- name
  CONSTRAINT [pk] PRIMARY KEY CLUSTERED ([id] ASC)) ON [PRIMARY]
GO
ALTER TABLE [dbo].[pet] WITH CHECK ADD CONSTRAINT [fk] FOREIGN KEY([owner_id]) REFERENCES [dbo].[owner] ([id])
GO""",
    "sqlite": """create table owner (id integer primary key, note)
create table if not exists pet (id integer primary key, owner_id references owner,
  nm text not null unique -- name
) without rowid""",
}


@pytest.mark.parametrize("dialect", DUMPS)
@pytest.mark.parametrize("is_named", [False, True])
def test_dumps(dialect, is_named):
    schema = open_schemas(DUMPS[dialect], dialect if is_named else None)(None)
    pet = schema.table("pet")
    assert [table.name for table in schema.tables] == ["owner", "pet"]
    assert [(column.name, column.nullable) for column in pet.columns] == [
        ("id", False),
        ("owner_id", True),
        ("nm", False),
    ]
    assert (pet.primary_key, pet.unique, pet.column("nm").comment) == (("id",), (("nm",),), "name")
    assert (pet.column("id").kind, pet.column("nm").kind) == ("integer", "text")
    assert schema.references("pet", "owner_id", "owner", "id")


def test_a_table_that_only_sqlite_can_read():
    schema = open_schemas("CREATE TABLE t (a BLOB SUB_TYPE TEXT, b int, PRIMARY KEY (a) UNIQUE (b))", None)(
        None
    )
    assert (schema.table("t").primary_key, schema.table("t").unique) == (("a",), (("b",),))


def test_spider_schemas(tmp_path):
    entry = {
        "table_names_original": ["own", "pet"],
        "table_names": ["owner", "pet"],
        "column_names_original": [[-1, "*"], [0, "id"], [1, "oid"], [1, "nm"]],
        "column_names": [[-1, "*"], [0, "id"], [1, "owner id"], [1, "name"]],
        "column_types": ["text", "number", "number", "text"],
        "primary_keys": [1, [2, 3]],
        "foreign_keys": [[2, 1]],
    }
    (tmp_path / "tables.json").write_text(json.dumps([entry | {"db_id": "a"}, entry | {"db_id": "b"}]))
    choose = open_schemas(tmp_path / "tables.json", None)
    assert (choose("b").table("own").natural_name, choose("b").column("pet", "NM").natural_name) == (
        "owner",
        "name",
    )
    assert choose("a").table("pet").primary_key == ("oid", "nm")
    assert choose("a").references("pet", "oid", "own", "id")
    for db_id in (None, "c"):
        with pytest.raises(ow.InputError, match="db_id"):
            choose(db_id)


def test_stored_glossary_opens(stored):
    glossary = read_glossary(stored / "glossary-v1.toml")
    assert glossary.private == {("people", "email"), (None, "ssn")}
    assert (glossary.table("PPL").plural, glossary.column("any", "wt").unit) == ("people", "kg")
    assert glossary.column("ppl", "st").label(1) == "active"


@pytest.mark.parametrize(
    "text",
    [
        " name | total \n------+-------\n Ana  |     5\n Rui  |     6\n(2 rows)\n\n",
        "name,total\r\n----,-----\r\nAna,5\r\nRui,6\r\n\r\n(2 rows affected)\r\n",
        "+------+-------+\n| name | total |\n+------+-------+\n| Ana  |     5 |\n| Rui  |     6 |\n"
        "+------+-------+\n2 rows in set (0.00 sec)\n",
        '{"Columns": ["name", "total"], "Rows": [["Ana", 5], ["Rui", 6]]}',
    ],
)
def test_what_database_clients_print(tmp_path, text):
    (path := tmp_path / "out.txt").write_text(text)
    result = read_result(path)
    assert (list(result.rows), result.truncated) == ([("Ana", 5), ("Rui", 6)], False)


@pytest.mark.parametrize("said", [{"rowCount": 9}, {"total_rows": 9}, {"has_more": True}])
def test_an_envelope_may_say_that_it_is_cut_in_other_spellings(said):
    assert read_result({"rows": [[1]], **said}).truncated


@pytest.mark.parametrize(
    "text", ["Ana,30\nRui,41\n", "Ana|2024-01-05\nRui|2024-02-06\n", "┌───┐\n│ a │\n└───┘\n"]
)
def test_a_first_row_is_not_lost_as_a_header(tmp_path, text):
    (path := tmp_path / "out.txt").write_text(text, "utf-8")
    with pytest.raises(ow.InputError, match=r"column names|as CSV"):
        ow.describe("SELECT name, x FROM t", rows=path)


def test_a_number_that_the_query_has_may_name_a_column(tmp_path):
    (path := tmp_path / "out.csv").write_text("name,2023\nAna,5\n")
    assert "Ana" in ow.describe('SELECT name, sum(x) AS "2023" FROM t GROUP BY 1', rows=path).text


@pytest.mark.parametrize(
    ("last", "sql", "n_rows", "said"),
    [
        ("Total,5,3.75", "SELECT * FROM t", 2, "left out"),
        ("Grand total:,5,", "SELECT * FROM t", 2, "left out"),
        ("Total,9,1", "SELECT * FROM t", 3, "remove it"),
        (",5,3.75", "SELECT * FROM t", 3, "remove it"),
        ("Total,5,3.75", "SELECT firm, sum(n), sum(size) FROM t GROUP BY ROLLUP (firm)", 3, ""),
        ("Total,5,3.75", "SELECT coalesce(firm, 'Total'), n, size FROM t", 3, ""),
        ("Total,5,3.75\n(3 rows)", "SELECT * FROM t", 3, ""),
        ("Cedar,5,3.75", "SELECT * FROM t", 3, ""),
    ],
)
def test_a_spreadsheets_total_is_not_a_row(tmp_path, caplog, last, sql, n_rows, said):
    caplog.set_level("WARNING")
    (path := tmp_path / "rows.csv").write_text(f"firm,n,size\nAcme,2,1.5\nBolt,3,2.25\n{last}\n")
    assert prepare(sql, rows=path).result.row_count == n_rows
    assert said in caplog.text and bool(caplog.text) == bool(said)


def test_a_row_of_units_is_refused(tmp_path):
    (path := tmp_path / "rows.csv").write_text("firm,size\n,kg\nAcme,1.5\nBolt,2\n")
    with pytest.raises(ow.InputError, match=r"rows\.csv:2: has units"):
        prepare("SELECT * FROM t", rows=path)


@pytest.mark.parametrize("rows", ["North,1\nSouth,2\nTotal,3", "K,none\n1,2\n3,4"])
def test_a_row_count_keeps_rows_that_look_added(tmp_path, rows):
    (path := tmp_path / "rows.csv").write_text(f"group,n\n{rows}\n")
    result = prepare("SELECT * FROM t", rows=path, row_count=3).result
    assert (len(result.rows), result.truncated) == (3, False)
