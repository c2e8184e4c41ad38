"""Many queries at once: a record out for each line in. One that fails gives an `error` record."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from otherwords.errors import InputError
from otherwords.files.jsonl import Record, parse_record
from otherwords.files.lines import StrPath, decode, read_byte_blocks
from otherwords.sql.inputs.json_files import exact_number
from otherwords.sql.inputs.prepare import Context, Inputs, QueryOptions
from otherwords.sql.inputs.rows import loose_key

_FIELDS = {"id", "query", "text", "response", *QueryOptions.__annotations__}


def run_batch(
    path: StrPath, context: Context, defaults: Mapping[str, Any], answer: Callable[[Inputs, Record], Record]
) -> Iterator[Record]:
    """`defaults` stand in for the fields that a record lacks. A record with no `id` gets its line number."""
    lines = (line for block in read_byte_blocks(path) for line in block.split(b"\n")[:-1])
    for number, line in enumerate(lines, 1):
        record: Record = {}
        try:
            if not (text := decode(line, path, number)).strip():
                continue
            record = with_known_names(parse_record(text, parse_float=exact_number))
            outcome = answer(prepare_record(record, context, defaults), record)
        except InputError as error:
            outcome = {"error": f"line {number}: {error.message if error.path == path else error}"}
        identity = record.get("id")
        yield {"id": number if identity is None else _writable(identity), **outcome}


def with_known_names(record: Record) -> Record:
    names = {loose_key(name): name for name in _FIELDS}
    return {names.get(loose_key(key), key): value for key, value in record.items()} | record


def _writable(identity: Any) -> Any:
    return identity if isinstance(identity, str | int | float) else str(identity)


def prepare_record(record: Record, context: Context, defaults: Mapping[str, Any]) -> Inputs:
    if record.get("query") is None:
        raise InputError('has no "query". Put the SQL under that key.')
    if not isinstance(record.get("rows"), list | dict | None):
        raise InputError('"rows" must be a list of rows, such as [[1, "a"]].')
    own = {name: record[name] for name in QueryOptions.__annotations__ if record.get(name) is not None}
    return context.prepare(record["query"], **{**defaults, **own})
