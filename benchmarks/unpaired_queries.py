"""Prints Spider's distinct training queries with their results, cut as CoSQL's are, for `--unpaired`.

python benchmarks/unpaired_queries.py DATA SPIDER_DATABASES > unpaired.jsonl
"""

import argparse
import json
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from sql_sets import records

N_ROWS = 3
MAX_INSTRUCTIONS = 2_000_000


def with_result(databases, db_id, query):
    with closing(sqlite3.connect(f"file:{databases / db_id}.sqlite?mode=ro", uri=True)) as connection:
        connection.set_progress_handler(lambda: True, MAX_INSTRUCTIONS)
        rows = connection.execute(query).fetchall()
    return {"db_id": db_id, "query": query, "rows": rows[:N_ROWS], "row_count": len(rows)}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds spider/")
    parser.add_argument("databases", type=Path, help="a folder with NAME.sqlite for each database")
    arguments = parser.parse_args()
    spider = records(arguments.data, "spider/train.jsonl.gz")
    for db_id, query in dict.fromkeys((record["db_id"], record["query"]) for record in spider):
        with suppress(sqlite3.Error):  # a few are invalid or slow
            print(json.dumps(with_result(arguments.databases, db_id, query), default=str))


if __name__ == "__main__":
    main()
