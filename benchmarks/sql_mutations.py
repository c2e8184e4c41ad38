"""Checks that a change to a query's meaning changes `describe`'s text, over Spider.

    python benchmarks/sql_mutations.py DATA

Each query gets one seeded mutation of every kind that applies. A mutation counts as changing the meaning
unless it is one of the few that provably cannot: see `is_idle`.
"""

import argparse
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

from sql_sets import parseable
from sqlglot import exp

from otherwords.sql.describing import describe_inputs
from otherwords.sql.drafting import STYLES

COMPARISONS = (exp.EQ, exp.NEQ, exp.LT, exp.LTE, exp.GT, exp.GTE)
AGGREGATES = (exp.Count, exp.Sum, exp.Avg, exp.Min, exp.Max)


def swap(family):
    def mutate(node, rng):
        kind = rng.choice([kind for kind in family if not isinstance(node, kind)])
        node.replace(kind(**{key: node.args[key] for key in ("this", "expression") if node.args.get(key)}))

    return mutate


def reverse(node, _):
    node.set("desc", not node.args.get("desc"))
    node.set("nulls_first", not node.args.get("nulls_first"))


def change_literal(node, _):
    if isinstance(node, exp.Identifier) or node.is_string:
        node.set("this", f"x{node.name}")
    else:
        node.set("this", str(int(float(node.name)) + 1))


def drop_condition(node, rng):
    if isinstance(node, exp.Connector):
        node.replace(rng.choice([node.this, node.expression]))
    else:
        node.pop()


def drop_distinct(node, _):
    node.replace(node.expressions[0] if node.expressions else None)


def is_literal(node):
    return isinstance(node, exp.Literal) or (isinstance(node, exp.Identifier) and node.quoted)


MUTATIONS = {
    "comparison": (lambda node: isinstance(node, COMPARISONS), swap(COMPARISONS)),
    "aggregate": (lambda node: isinstance(node, AGGREGATES) and not node.this.is_star, swap(AGGREGATES)),
    "direction": (lambda node: isinstance(node, exp.Ordered), reverse),
    "connective": (lambda node: isinstance(node, exp.And | exp.Or), swap((exp.And, exp.Or))),
    "literal": (is_literal, change_literal),
    "condition": (lambda node: isinstance(node, exp.Connector | exp.Where | exp.Having), drop_condition),
    "distinct": (lambda node: isinstance(node, exp.Distinct), drop_distinct),
}


def is_idle(node):
    """Whether dropping this DISTINCT changes nothing: repeats do not count there, or there is one row."""
    select = node.parent
    if not isinstance(node, exp.Distinct) or not isinstance(select, exp.Select) or select.args.get("limit"):
        return False
    is_one_row = not select.args.get("group") and all(part.find(exp.AggFunc) for part in select.expressions)
    return (
        is_one_row
        or isinstance(select.parent, exp.SetOperation)
        or isinstance(select.parent and select.parent.parent, exp.In)
    )


def mutants(tree, rng):
    for name, (applies, mutate) in MUTATIONS.items():
        mutant = tree.copy()
        nodes = [node for node in mutant.walk() if applies(node) and not is_idle(node)]
        if nodes:
            mutate(rng.choice(nodes), rng)
            yield name, mutant


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds spider/ and cosql/tables.json")
    parser.add_argument("--style", choices=STYLES, default="answer")
    parser.add_argument("--show", action="store_true", help="print each mutation that left the text alone")
    arguments = parser.parse_args()
    rng, tried, missed, seen = random.Random(0), Counter(), Counter(), set()
    for name in ("spider/train.jsonl.gz", "spider/dev.jsonl"):
        for record, inputs in parseable(arguments.data, name):
            if (key := (record["db_id"], record["query"])) in seen:
                continue
            seen.add(key)
            text = describe_inputs(inputs, arguments.style).text
            for kind, mutant in mutants(inputs.statements[0], rng):
                tried[kind] += 1
                if describe_inputs(replace(inputs, statements=[mutant]), arguments.style).text == text:
                    missed[kind] += 1
                    if arguments.show:
                        print(f"{kind}: {record['query']}\n  to: {mutant.sql()}\n  {text}")
    for kind in MUTATIONS:
        print(f"{kind}: {tried[kind] - missed[kind]} of {tried[kind]}")
    print(
        f"all: {1 - missed.total() / tried.total():.2%} of {tried.total()} mutations of {len(seen)} queries"
    )


if __name__ == "__main__":
    main()
