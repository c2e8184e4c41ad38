"""Run otherwords and each peer found on PATH on the same input and threads, and compare them.

Each module in cases/ has `CASES`: by name, functions that take a `Bench` and yield `Comparison`s.
"""

import argparse
import json
import pkgutil
import sys
import tempfile
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

from harness import Bench, CommandFailed

from otherwords.parallel import core_count


def all_cases():
    modules = pkgutil.iter_modules([str(Path(__file__).parent / "cases")])
    return {
        name: case for found in modules for name, case in import_module(f"cases.{found.name}").CASES.items()
    }


def parse_arguments(names):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the translation data folder; see benchmarks/README.md")
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"default: all of {', '.join(names)}")
    parser.add_argument("--threads", type=int, default=core_count(), help="for every system")
    parser.add_argument("--work", type=Path, help="keep prepared inputs here, for the next run")
    parser.add_argument("--small", action="store_true", help="tiny inputs, to check the set-up")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the figures here")
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.cases) - set(names):
        parser.error(f"no case called {', '.join(sorted(unknown))}. Choose from {', '.join(names)}.")
    if not arguments.data.is_dir():
        parser.error(f"{arguments.data} is not a folder.")
    return arguments


def main():
    cases = all_cases()
    arguments = parse_arguments(list(cases))
    figures, failed = [], False
    with tempfile.TemporaryDirectory() as scratch:
        work = (arguments.work or Path(scratch)).resolve() / ("small" if arguments.small else "full")
        work.mkdir(parents=True, exist_ok=True)
        bench = Bench(arguments.data.resolve(), work, arguments.threads, arguments.small)
        print(f"Threads: {bench.threads}. A ratio is the peer's wall time over ours.\n")
        for name in arguments.cases or cases:
            try:
                for comparison in cases[name](bench):
                    print(f"{name}: {comparison}\n", flush=True)
                    figures.append({"case": name, "threads": bench.threads, **asdict(comparison)})
            except CommandFailed as error:
                print(f"{name}: a command failed: {error}", file=sys.stderr)
                failed = True
    if arguments.json:
        arguments.json.write_text(json.dumps(figures, indent=2) + "\n")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
