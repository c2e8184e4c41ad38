"""The formats that answer sets are written in."""

import sys
from enum import StrEnum
from pathlib import PurePath

from otherwords.errors import InputError
from otherwords.files.lines import StrPath


class Format(StrEnum):
    table = "table"
    jsonl = "jsonl"
    staple = "staple"
    csv = "csv"
    brackets = "brackets"


def default_format(path: StrPath) -> Format:
    """A table for people, and JSONL, which every other command reads, for pipes and most files.

    >>> str(default_format("sets.CSV"))
    'csv'
    """
    if str(path) == "-":
        return Format.table if sys.stdout.isatty() else Format.jsonl
    suffix = PurePath(str(path).lower().removesuffix(".gz")).suffix[1:]
    if suffix in ("xlsx", "xls", "ods", "tsv"):
        raise InputError(
            f"answer sets are not written as .{suffix}. Use .csv, which spreadsheets open.", path
        )
    if suffix in ("xml", "gift", "apkg", "h5p"):
        raise InputError(
            "is for a platform. Write the sets to a .jsonl file, then run `export` on that.", path
        )
    return Format.table if suffix == "txt" else Format.__members__.get(suffix, Format.jsonl)
