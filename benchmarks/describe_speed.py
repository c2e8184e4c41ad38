"""Times `describe`: in process on CoSQL, as a cold command, and on a million rows.

python benchmarks/describe_speed.py DATA
"""

import argparse
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from sql_sets import records

from otherwords import describe


def cpu_seconds():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def report(name, calls):
    walls, cpus = [], []
    for call in calls:
        wall, cpu = time.perf_counter(), cpu_seconds()
        call()
        walls.append(time.perf_counter() - wall)
        cpus.append(cpu_seconds() - cpu)
    print(f"{name}: median {median(walls) * 1000:.2f} ms wall, {median(cpus) * 1000:.2f} ms CPU")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds cosql/")
    data = parser.parse_args().data

    def query(record):
        options = {key: record[key] for key in ("db_id", "rows", "columns", "row_count")}
        return lambda: describe(record["query"], schema=data / "cosql/tables.json", **options)

    report("a CoSQL query", map(query, records(data, "cosql/dev.jsonl")))
    command = [sys.executable, "-m", "otherwords", "describe", "SELECT count(*) FROM singer WHERE age > 30"]
    report("a cold command", [lambda: subprocess.run(command, check=True, capture_output=True)] * 7)
    rows = [(f"name {n}", n % 97, n / 7) for n in range(1_000_000)]
    report("a million rows", [lambda: describe("SELECT name, age, score FROM players", rows=rows)] * 3)


if __name__ == "__main__":
    main()
