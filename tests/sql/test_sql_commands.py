import json
import subprocess
import sys

import pytest

COUNT = "SELECT count(*) FROM products WHERE stock > 5"


def lines(*records):
    return "".join(f"{record if isinstance(record, str) else json.dumps(record)}\n" for record in records)


def test_describe_runs_a_query_that_opens_with_a_comment(cli, shop_sqlite):
    run = cli("describe", f"-- in stock\n{COUNT}", "--db", shop_sqlite, "--format", "json")
    assert run.code == 0
    assert {"text": "3", "kind": "cell"}.items() <= json.loads(run.out)["trace"][0].items()


def test_notes_go_to_standard_error(cli):
    run = cli("describe", "-", stdin="SELECT name FROM products LIMIT 2")
    assert (run.code, run.out.count("\n")) == (0, 1)
    assert "limit_without_order" in run.err


def test_rows_row_count_and_glossary(cli, examples):
    files = "--schema", examples / "shop.sql", "--glossary", examples / "shop.glossary.toml"
    sql, rows = "SELECT cust_nm, email FROM customers", "cust_nm,email\nAna,ana@example.com\n"
    out = cli("describe", sql, "--rows", "-", "--row-count", 61, *files, stdin=rows).out
    assert [part in out for part in ("Ana", "61", "example")] == [True, True, False]


def test_a_batch_goes_on_after_a_bad_line(cli, shop_sqlite):
    good = {"query": COUNT, "db_id": "shop"}
    bad = [
        "{oops",
        {"id": "x"},
        good | {"db_id": "../shop"},
        good | {"query": "SELEC"},
        good | {"rows": "a.csv"},
    ]
    run = cli(
        "describe", "--db", shop_sqlite.parent, stdin=lines(good, *bad, good | {"id": "z", "rows": [[9]]})
    )
    records = list(map(json.loads, run.out.splitlines()))
    assert run.code == 1
    assert [(record["id"], "error" in record) for record in records] == [
        (1, False),
        (2, True),
        ("x", True),
        (4, True),
        (5, True),
        (6, True),
        ("z", False),
    ]
    assert ("3" in records[0]["text"], "9" in records[-1]["text"]) == (True, True)
    assert records[0].keys() == {"id", "text", "notes", "unexplained", "trace"}


def test_other_batch_formats(cli):
    batch = lines({"query": COUNT}, {"query": ""}, {"query": COUNT})
    assert [bool(line) for line in cli("describe", "--format", "text", stdin=batch).out.splitlines()] == [
        True,
        False,
        True,
    ]
    assert len(json.loads(cli("describe", "--format", "json", stdin=batch).out)) == 3


def test_check_exits_with_its_verdict(cli, shop_sqlite):
    right = cli("check", COUNT, "- 3 products have a stock over 5", "--db", shop_sqlite)
    wrong = cli("check", COUNT, "4 products have a stock over 5.", "--db", shop_sqlite)
    assert (right.code, wrong.code) == (0, 1)
    assert wrong.out.startswith('unsupported_number: "4"')


def test_check_batch(cli):
    record = {"query": COUNT, "rows": [[3]]}
    run = cli(
        "check", stdin=lines(record | {"text": "3 have over 5."}, record | {"text": "3 have some."}, record)
    )
    records = list(map(json.loads, run.out.splitlines()))
    assert (run.code, [record.get("ok") for record in records]) == (1, [True, False, None])
    assert records[1]["problems"][0]["kind"] == "dropped_filter"


@pytest.mark.parametrize(
    "arguments",
    [
        ["describe", "SELEC 1"],
        ["describe", COUNT, "-i", "batch.jsonl"],
        ["describe", COUNT, "--truncated"],
        ["describe", COUNT, "--dialect", "klingon"],
        ["describe", COUNT, "--params", "[1"],
        ["describe", "-i", "missing.jsonl"],
        ["check", COUNT],
    ],
)
def test_bad_usage(cli, arguments):
    run = cli(*arguments)
    assert (run.code, run.out, run.err.count("\n")) == (2, "", 1)


def test_the_database_is_not_overwritten(cli, shop_sqlite):
    for db in (shop_sqlite, f"sqlite:///{shop_sqlite}", shop_sqlite.parent):
        assert "overwrite" in cli("describe", COUNT, "--db", db, "--db-id", "shop", "-o", shop_sqlite).err


def test_the_example_loads_nothing_heavy(examples, tmp_path):
    subprocess.run([sys.executable, examples / "make_shop.py", tmp_path / "shop.sqlite"], check=True)
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "otherwords",
        "describe",
        COUNT,
        "--db",
        tmp_path / "shop.sqlite",
    ]
    run = subprocess.run(command, check=True, capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "3" in run.stdout
    assert not loaded & {"numpy", "numba", "pandas", "sqlalchemy", "duckdb", "rich"}
