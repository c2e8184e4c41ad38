"""Times one response from each system of a finished run of recipes/cosql.toml, on one thread.

python benchmarks/cosql_speed.py DATA RUN [--model RESPONSE_MODEL]
"""

import argparse
import time
from pathlib import Path
from statistics import median

from sql_sets import records

from otherwords.recipes.cosql.responder import Responder
from otherwords.sql.batches import prepare_record
from otherwords.sql.describing import describe_inputs
from otherwords.sql.inputs.prepare import Context
from otherwords.sql.rewording.model import ResponseModel


def report(name, respond, examples):
    respond(examples[0])
    walls, cpus = [], []
    for example in examples:
        wall, cpu = time.perf_counter(), time.process_time()
        respond(example)
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    print(f"{name}: median {median(walls) * 1000:.1f} ms wall, {median(cpus) * 1000:.1f} ms CPU", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds cosql/")
    parser.add_argument("run", type=Path, help="the run's work folder")
    parser.add_argument("--model", type=Path, help="a fine-tuned model, if not the run's own")
    parser.add_argument("--every", type=int, default=4, help="time every Nth development example")
    arguments = parser.parse_args()
    examples = records(arguments.data, "cosql/dev.jsonl")[:: arguments.every]
    for number in range(1, 10):
        responder = Responder(arguments.run / f"model{number}/model", threads=1)
        report(f"model {number}", lambda example, each=responder: each.respond([example]), examples)
    with Context(schema=arguments.data / "cosql/tables.json") as context:

        def describing(model):
            return lambda example: describe_inputs(prepare_record(example, context, {}), "caption", model)

        report("grammar", describing(None), examples)
        if (path := arguments.model or arguments.run / "fine-tune/model").exists():
            report("fine-tuned", describing(ResponseModel(path, threads=1)), examples)


if __name__ == "__main__":
    main()
