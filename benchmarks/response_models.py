"""Measures `describe --model` on CoSQL's development set, and its strict check on changed queries.

    python benchmarks/response_models.py DATA MODEL... [--unchecked] [--mutations] [--real-world N]

`score responses` compares the outputs that `--save` keeps.
"""

import argparse
import json
import random
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import median, quantiles

from sacrebleu import BLEU
from sql_mutations import mutants
from sql_sets import SETS, parseable, records

from otherwords.sql.checking.judging import check_inputs
from otherwords.sql.describing import describe_inputs, open_response_model
from otherwords.sql.drafting import Wordings
from otherwords.sql.rewording.choosing import choose
from otherwords.sql.rewording.gate import Gate, Option
from otherwords.sql.rewording.prompts import prompt_for

DEV = "cosql/dev.jsonl"


def timed(inputs, model):
    wall, cpu = time.perf_counter(), time.process_time()
    description = describe_inputs(inputs, "caption", model)
    return description, 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu)


def measure(name, model, examples, gold):
    """Prints the figures, and returns the descriptions by id. A query that does not parse scores as empty."""
    descriptions, wall, cpu = zip(*(timed(inputs, model) for _, inputs in examples), strict=True)
    by_id = {record["id"]: one for (record, _), one in zip(examples, descriptions, strict=True)}
    bleu = bleu_of({key: one.text for key, one in by_id.items()}, gold)
    n_own = sum(one.written_by == "model" for one in descriptions)
    print(f"{name}: {bleu}\n  the model's wording: {n_own} of {len(gold)} ({n_own / len(gold):.1%})")
    n_unlike = sum(
        by_id[record["id"]].text != describe_inputs(inputs, "caption").text for record, inputs in examples
    )
    print(f"  unlike the grammar's: {n_unlike} ({n_unlike / len(gold):.1%})")
    for clock, times in ("wall", wall), ("CPU", cpu):
        print(
            f"  {clock}: median {median(times):.0f} ms, 95th percentile {quantiles(times, n=20)[-1]:.0f} ms"
        )
    return by_id


def bleu_of(texts, gold):
    references = [[record["response"] for record in gold]]
    return BLEU(lowercase=True).corpus_score([texts.get(record["id"], "") for record in gold], references)


class OpenGate(Gate):
    """Takes any wording as it was written."""

    def options(self, written):
        if draft := self.prompt.restore(written):
            yield Option(draft, draft)

    def first_true(self, options):
        return next((option.whole for option in options), None)


def measure_unchecked(model, examples, gold):
    """What the strict check costs: the BLEU of the same choice without it, and how often that passes."""
    texts, n_plain, n_strict = {}, 0, 0
    for record, inputs in examples:
        wordings, draft = Wordings(inputs), None
        if prompt := prompt_for(wordings, model.style, model.version):
            beams = model.propose([tag + prompt.text for tag in model.tags])
            draft = choose(beams, OpenGate(prompt, wordings, model.style, model.house))
        text = texts[record["id"]] = (draft or wordings.draft(model.style)).traced()[0]
        n_plain += check_inputs(inputs, text).ok
        n_strict += check_inputs(inputs, text, strict=True).ok
    print(f"  unchecked: {bleu_of(texts, gold)}\n  {n_plain} pass a plain check, and {n_strict} a strict one")


def count_caught(examples, by_id):
    """How often the model's wording for a query fails a strict check against a changed query."""
    rng, tried, missed = random.Random(0), Counter(), Counter()
    for record, inputs in examples:
        if (description := by_id[record["id"]]).written_by != "model":
            continue
        for kind, mutant in mutants(inputs.statements[0], rng):
            tried[kind] += 1
            if check_inputs(replace(inputs, statements=[mutant]), description.text, strict=True):
                missed[kind] += 1
                print(f"missed {kind}: {record['query']}\n  to: {mutant.sql()}\n  {description.text}")
    print(f"mutations caught: {tried.total() - missed.total()} of {tried.total()}")


def try_real_world(data, model, n_queries):
    for name in SETS:
        if name.startswith("realworld/"):
            queries = [inputs for _, inputs in parseable(data, name)]
            sample = random.Random(0).sample(queries, min(n_queries, len(queries)))
            described = [describe_inputs(inputs, None, model) for inputs in sample]
            own = [one.text for one in described if one.written_by == "model"]
            print(f"{name}: the model's wording for {len(own)} of {len(sample)}", *own, sep="\n  ")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds cosql/ and realworld/")
    parser.add_argument("models", nargs="+")
    parser.add_argument("--unchecked", action="store_true")
    parser.add_argument("--mutations", action="store_true")
    parser.add_argument("--real-world", type=int, metavar="N", help="try N queries of each real-world set")
    parser.add_argument("--save", type=Path, metavar="FOLDER", help="keep each model's outputs as JSONL")
    arguments = parser.parse_args()
    gold, examples = records(arguments.data, DEV), list(parseable(arguments.data, DEV))
    measure("grammar", None, examples, gold)
    for name in arguments.models:
        model = open_response_model(name)
        by_id = measure(name, model, examples, gold)
        if arguments.save:
            lines = [json.dumps({"id": key, **one.to_dict()}) + "\n" for key, one in by_id.items()]
            (arguments.save / f"{Path(name).name}.dev.jsonl").write_text("".join(lines))
        if arguments.unchecked:
            measure_unchecked(model, examples, gold)
        if arguments.mutations:
            count_caught(examples, by_id)
        if arguments.real_world:
            try_real_world(arguments.data, model, arguments.real_world)


if __name__ == "__main__":
    main()
