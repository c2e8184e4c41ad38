import io

import pytest

from otherwords.errors import InputError
from otherwords.files.jsonl import parse_jsonl, write_record


def test_records_keep_their_line_numbers():
    assert list(parse_jsonl(['{"a": 1}', " ", '{"a": "\\ud83d\\ude00"}'], "f")) == [
        (1, {"a": 1}),
        (3, {"a": "😀"}),
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"a": 1,}', "is not JSON"),
        ("[1]", "is not a JSON object"),
        ('{"a": "\\ud800"}', "has half of"),
        ('{"a": ' + "[" * 100_000, "has a number too long, or nesting"),
    ],
    ids=["comma", "list", "surrogate", "deep"],
)
def test_bad_lines_are_named(line, message):
    with pytest.raises(InputError, match=f"f:2: {message}"):
        list(parse_jsonl(["{}", line], "f"))


def test_a_written_record_is_one_line_to_any_reader():
    record = {"text": "é\u2028b\x85c\n"}
    write_record(record, stream := io.StringIO())
    assert list(parse_jsonl(stream.getvalue().splitlines(), "f")) == [(1, record)]
