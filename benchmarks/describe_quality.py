"""Measures `describe`: BLEU on CoSQL's development set, and how much of each set it explains.

python benchmarks/describe_quality.py DATA
"""

import argparse
from pathlib import Path

from sacrebleu import BLEU
from sql_sets import SETS, parseable, records

from otherwords.sql.describing import describe_inputs
from otherwords.sql.drafting import STYLES


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds cosql/, spider/ and realworld/")
    parser.add_argument("--only-bleu", action="store_true")
    arguments = parser.parse_args()
    examples = {record["id"]: inputs for record, inputs in parseable(arguments.data, "cosql/dev.jsonl")}
    gold = records(arguments.data, "cosql/dev.jsonl")
    for style in STYLES:
        texts = [describe_inputs(examples[r["id"]], style).text if r["id"] in examples else "" for r in gold]
        print(style, BLEU(lowercase=True).corpus_score(texts, [[record["response"] for record in gold]]))
    for name in () if arguments.only_bleu else SETS:
        explained = [not describe_inputs(inputs).unexplained for _, inputs in parseable(arguments.data, name)]
        n_queries = len(records(arguments.data, name))
        print(
            f"{name}: {n_queries} queries, {len(explained)} parse, {sum(explained)} with nothing unexplained"
        )


if __name__ == "__main__":
    main()
