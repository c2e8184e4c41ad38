"""Files of examples, and of the pairs that are made from them."""

from collections.abc import Iterable
from pathlib import Path

from otherwords.errors import InputError
from otherwords.files.atomic import write_text
from otherwords.files.jsonl import Record, read_jsonl
from otherwords.files.lines import StrPath, read_lines

TextPair = tuple[str, str]


def read_examples(path: StrPath) -> list[Record]:
    """Each has a `query`, a `response` and an `id`, which is its line's number if it had none."""
    examples = []
    for number, record in read_jsonl(path):
        for name in ("query", "response"):
            if not (isinstance(record.get(name), str) and record[name].strip()):
                raise InputError(f"the record has no {name!r}. Put its text in that field.", path, number)
        rows = record.get("rows") or []
        if not (isinstance(rows, list) and all(isinstance(row, list) for row in rows)):
            raise InputError('"rows" must be a list of rows, such as [[1, "a"]].', path, number)
        examples.append({"id": number} | record)
    if not examples:
        raise InputError("has no examples. Check the path.", path)
    return examples


def read_text_pairs(path: StrPath) -> list[TextPair]:
    """A stage's own output, taken as it is: the corpus reader would look for headers and other formats."""
    return [(source, target) for source, _, target in (line.partition("\t") for line in read_lines(path))]


def write_text_pairs(path: Path, pairs: Iterable[TextPair]) -> None:
    with write_text(path) as stream:
        stream.writelines(f"{source}\t{target}\n" for source, target in pairs)
