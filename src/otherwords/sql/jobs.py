"""The `describe` and `check` commands: one query or a batch, from files to an output."""

import json
import logging
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TextIO

from otherwords.errors import InputError
from otherwords.files.atomic import refuse_overwriting, write_text
from otherwords.files.jsonl import Record, write_record
from otherwords.files.lines import read_text
from otherwords.sql.batches import run_batch
from otherwords.sql.databases.opening import file_of
from otherwords.sql.inputs.json_files import parse_json
from otherwords.sql.inputs.prepare import Context, Inputs, split_options

log = logging.getLogger(__name__)

_FOR_PROGRAMS = ("json", "jsonl")

Answer = Callable[[Inputs, Record], Record]


def describe_job(
    sql: str | None, style: str | None, model: str | None, format: str | None, **options: Any
) -> bool:
    """Whether every query was described."""
    from otherwords.sql.describing import describe_inputs, open_response_model

    format = format or ("jsonl" if sql is None else "text")
    opened = open_response_model(model)
    refuse_overwriting(options["output"], Path(model).rglob("*") if model else ())

    def answer(inputs: Inputs, _: Record) -> Record:
        description = describe_inputs(inputs, style, opened)
        if format in _FOR_PROGRAMS:
            return description.to_dict()
        if description.written_by:
            log.info("written by the %s", description.written_by)
        if format != "text":
            return {"shown": description.markdown() if format == "markdown" else description.html()}
        for note in description.notes:
            log.info("note (%s): %s", note.kind, note.text)
        return {"shown": description.text}

    return _run(answer, {"query": sql}, format, **options)


def check_job(sql: str | None, text: str | None, strict: bool, format: str | None, **options: Any) -> bool:
    """Whether every summary passed."""
    from otherwords.sql.checking.judging import check_inputs

    if sql is not None and text is None:
        raise InputError("give the summary to check after the query.")
    format = format or ("jsonl" if sql is None else "text")

    def answer(inputs: Inputs, record: Record) -> Record:
        verdict = check_inputs(inputs, record.get("text"), strict=strict)
        return verdict.to_dict() if format in _FOR_PROGRAMS else {"ok": verdict.ok, "shown": str(verdict)}

    return _run(answer, {"query": sql, "text": text}, format, **options)


def _run(answer: Answer, given: Record, format: str, input: str | None, output: str, **options: Any) -> bool:
    is_batch = given["query"] is None
    options = {name: value for name, value in options.items() if value is not None}
    batch = (input or "-") if is_batch else None
    files = [batch, *(options.get(name) for name in ("rows", "schema", "glossary"))]
    _refuse_conflicts(is_batch, input, [*files, *given.values()], options)
    database = file_of(options.get("db"))
    is_folder = database is not None and database.is_dir()
    refuse_overwriting(
        output, [*files, *(database.rglob("*.[sd][qbu]*") if database and is_folder else [database])]
    )
    if "params" in options:
        options["params"] = parse_json(options["params"], "--params")
    shared, own = split_options(options)
    with Context(**shared) as context:
        if batch:
            with write_text(output) as stream:
                return _write_batch(run_batch(batch, context, own, answer), format, stream)
        record: Record = {name: read_text("-") if value == "-" else value for name, value in given.items()}
        outcome = answer(context.prepare(record["query"], **own), record)
    with write_text(output) as stream:
        if format == "json":
            stream.write(json.dumps(outcome, ensure_ascii=False, indent=2) + "\n")
        else:
            write_record(outcome, stream) if format == "jsonl" else stream.write(outcome["shown"] + "\n")
    return outcome.get("ok", True)


def _refuse_conflicts(is_batch: bool, input: str | None, sources: list[Any], options: dict[str, Any]) -> None:
    if not is_batch and input is not None:
        raise InputError("give either a query or -i BATCH, and not both.")
    if is_batch and input is None and sys.stdin.isatty():
        raise InputError("give a query, or a batch with -i.")
    if sources.count("-") > 1:
        raise InputError("only one input can come from standard input. Put the others in files.")
    if is_batch and ("rows" in options or "row_count" in options):
        raise InputError('in a batch, each record has its own "rows" and "row_count".')
    if not is_batch and "rows" not in options and ("row_count" in options or options["truncated"]):
        raise InputError("--row-count and --truncated say how --rows was cut. Give --rows too.")


def _write_batch(records: Iterable[Record], format: str, stream: TextIO) -> bool:
    n_records = n_failed = 0
    for record in records:
        if format == "json":
            stream.write(",\n" if n_records else "[\n")
            stream.write(json.dumps(record, ensure_ascii=False))
        elif format == "jsonl":
            write_record(record, stream)
        else:
            if "error" in record:
                log.warning("%s", record["error"])
            stream.write(" ".join(record.get("shown", "").split()) + "\n")
        stream.flush()  # a program may be waiting for this line before it sends the next
        n_records += 1
        n_failed += "error" in record or not record.get("ok", True)
    if format == "json":
        stream.write("\n]\n" if n_records else "[]\n")
    if n_failed:
        log.info("%d of %d records failed", n_failed, n_records)
    return not n_failed
