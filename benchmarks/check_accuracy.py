"""How often `check` passes true texts, and how often it catches corrupted ones.

    python benchmarks/check_accuracy.py DATA [--split dev] [--own] [--show failed|missed]

DATA holds cosql/, and for --own also spider/ and realworld/. Every corruption that applies is made to every
response that passed. The corruptions share no code with `check`. check_summaries.jsonl has model-written,
model-labelled summaries, which are for measuring only.
"""

import argparse
import json
import random
import re
import time
from collections import Counter
from pathlib import Path

from otherwords.errors import InputError
from otherwords.files.jsonl import read_jsonl
from otherwords.sql.checking.judging import check_inputs
from otherwords.sql.describing import describe_inputs
from otherwords.sql.inputs.prepare import Context

OPPOSITES = """more:less more:fewer greater:less higher:lower larger:smaller bigger:smaller older:younger
above:below over:under after:before longer:shorter later:earlier most:least most:fewest highest:lowest
largest:smallest biggest:smallest greatest:least maximum:minimum max:min oldest:youngest latest:earliest
longest:shortest ascending:descending"""
FLIPPED = {a: b for pair in reversed(OPPOSITES.split()) for a, b in (pair.split(":"), pair.split(":")[::-1])}
STRANGERS = ["Marlowe", "Tasmania", "Quillon", "Okafor"]
NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+)?(?!\w)")


def corruptions(record, text, rng):
    """Pairs of a kind and a text that is no longer true."""

    def swapped(match, new):
        return text[: match.start()] + new + text[match.end() :]

    if numbers := list(NUMBER.finditer(text)):
        match = rng.choice(numbers)
        whole, point, fraction = match[0].partition(".")
        new = rng.choice(
            [int(whole) + 1, int(whole) + rng.randint(2, 9), 2 * int(whole) + 1, abs(int(whole) - 1)]
        )
        yield "number", swapped(match, f"{new}{point}{fraction}")
    words = [match for match in re.finditer(r"\w+", text) if match[0].lower() in FLIPPED]
    if words and re.search(r"[<>]|\b(max|min|order)\b", record["query"], re.I):
        match = rng.choice(words)
        yield "comparison", swapped(match, FLIPPED[match[0].lower()])
    literals = re.findall(r"""(?:[=<>]|like)\s*(?:"([^"]+)"|'([^']+)'|(\d+)\b)""", record["query"], re.I)
    stated = [
        list(re.finditer(rf"(?<!\w){re.escape(''.join(v).strip('%'))}(?!\w)", text, re.I)) for v in literals
    ]
    if once := [found[0] for found in stated if len(found) == 1 and found[0][0]]:
        match = rng.choice(once)
        yield "filter dropped", swapped(match, "")
        if not match[0].isdigit():
            yield "filter changed", swapped(match, rng.choice(STRANGERS))
    cells = [
        cell for row in record["rows"] or () for cell in row if isinstance(cell, str) and cell[:1].isalpha()
    ]
    if named := [m for cell in cells if len(cell) > 2 and (m := re.search(rf"\b{re.escape(cell)}\b", text))]:
        yield "name", swapped(rng.choice(named), rng.choice(STRANGERS))


def prepared(context, record):
    fields = {name: record.get(name) for name in ("rows", "columns", "row_count", "truncated", "db_id")}
    return context.prepare(record["query"], dialect=record.get("dialect", "sqlite"), **fields)


def show(record, text, verdict):
    rows = json.dumps(record.get("rows"))[:100]
    problems = [f"{problem.kind}: {problem.text}" for problem in verdict.problems[:2]]
    print(
        " ".join(record["query"].split())[:240],
        rows,
        record.get("row_count"),
        f"\n  {text[:600]}\n ",
        *problems,
    )


def human_responses(data, options):
    path = data / "cosql" / ("dev.jsonl" if options.split == "dev" else "train.jsonl.gz")
    records = [record for _, record in read_jsonl(path)][:: options.every]
    rng, tried, right, faults, seconds = random.Random(1), Counter(), Counter(), Counter(), []
    context = Context(schema=data / "cosql/tables.json")
    for record in records:
        tried["passed"] += 1
        try:
            start = time.process_time()
            verdict = check_inputs(inputs := prepared(context, record), record["response"])
            seconds.append(time.process_time() - start)
        except InputError:
            continue
        right["passed"] += verdict.ok
        faults.update({problem.kind for problem in verdict.problems})
        if not verdict and options.show == "failed":
            show(record, record["response"], verdict)
        for kind, text in corruptions(record, record["response"], rng) if verdict else ():
            corrupt = check_inputs(inputs, text) if text.strip() else False
            tried.update([f"caught: {kind}", "caught: all"])
            right.update([] if corrupt else [f"caught: {kind}", "caught: all"])
            if corrupt and options.show == "missed":
                show(record, f"[{kind}] {text}", corrupt)
    print_shares(right, tried)
    print("problems in the responses:", dict(faults.most_common()))
    print(f"median CPU time: {1000 * sorted(seconds)[len(seconds) // 2]:.1f} ms")


def assistant_summaries():
    tried, right = Counter(), Counter()
    for _, record in read_jsonl(Path(__file__).with_name("check_summaries.jsonl")):
        name = "false summaries caught" if record["fault"] else "true summaries passed"
        tried[name] += 1
        right[name] += check_inputs(prepared(Context(), record), record["text"]).ok != bool(record["fault"])
    print_shares(right, tried)


def print_shares(right, tried):
    for name in sorted(tried, reverse=True):
        print(f"{name:24}{right[name]:6} of {tried[name]:5}  {100 * right[name] / tried[name]:.1f}%")


def own_texts(data, options):
    schemas = {"bird_mini_dev": "realworld/bird_tables.json", "sede_val": "realworld/sede_tables.json"}
    for path in [
        data / "cosql/dev.jsonl",
        data / "spider/dev.jsonl",
        *sorted(data.glob("realworld/*.jsonl")),
    ]:
        schema = schemas.get(path.stem) if path.parent.name == "realworld" else "cosql/tables.json"
        database = options.databases if path.parent.name == "spider" else None
        n_texts = n_passed = 0
        with Context(schema=schema and data / schema, db=database) as context:
            for _, record in list(read_jsonl(path))[:: options.every]:
                try:
                    inputs = prepared(context, record)
                except InputError:
                    continue
                for text in {describe_inputs(inputs, style).text for style in ("answer", "caption")}:
                    verdict = check_inputs(inputs, text)
                    n_texts, n_passed = n_texts + 1, n_passed + verdict.ok
                    if not verdict and options.show:
                        show(record, text, verdict)
        print(f"{path.parent.name}/{path.name}: {n_passed} of {n_texts} of our own texts pass")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=["train", "dev"], default="dev")
    parser.add_argument("--own", action="store_true", help="check the texts that describe writes")
    parser.add_argument("--databases", help="a folder of Spider's databases, to give --own their results")
    parser.add_argument("--every", type=int, default=1, help="use one record in this many")
    parser.add_argument("--show", choices=["failed", "missed"])
    options = parser.parse_args()
    if options.own:
        own_texts(options.data, options)
    else:
        human_responses(options.data, options)
        assistant_summaries()
