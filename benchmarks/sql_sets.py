"""Reads the public SQL sets for the benchmarks of `describe`."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from otherwords.errors import InputError
from otherwords.sql.inputs.prepare import Context, Inputs

SETS = {
    "cosql/train.jsonl.gz": "cosql/tables.json",
    "cosql/dev.jsonl": "cosql/tables.json",
    "spider/train.jsonl.gz": "cosql/tables.json",
    "spider/dev.jsonl": "cosql/tables.json",
    "realworld/bird_mini_dev.jsonl": "realworld/bird_tables.json",
    "realworld/sede_val.jsonl": "realworld/sede_tables.json",
    "realworld/defog.jsonl": None,
    "realworld/pgexercises.jsonl": None,
    "realworld/tpch.jsonl": None,
    "realworld/tpcds.jsonl": None,
}


def records(data: Path, name: str) -> list[dict[str, Any]]:
    with (gzip.open if name.endswith(".gz") else open)(data / name, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def context_for(data: Path, name: str) -> Context:
    schema = SETS[name]
    return Context(schema=data / schema if schema else None, dialect="sqlite")


def prepare(context: Context, record: dict[str, Any]) -> Inputs:
    options = {key: record.get(key) for key in ("db_id", "dialect", "rows", "columns", "row_count")}
    return context.prepare(record["query"], **options)


def parseable(data: Path, name: str) -> Iterator[tuple[dict[str, Any], Inputs]]:
    context = context_for(data, name)
    for record in records(data, name):
        try:
            yield record, prepare(context, record)
        except InputError:
            continue
