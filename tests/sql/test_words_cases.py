"""The cases in wordings/: `# title`, `sql:`, optional `with:` (arguments as JSON) and `en:`."""

import json
import re
from pathlib import Path

import pytest

from otherwords import describe

FOLDER = Path(__file__).with_name("wordings")


def cases():
    for path in sorted(FOLDER.glob("*.txt")):
        for block in path.read_text("utf-8").strip().split("\n\n"):
            title, _, body = block.partition("\n")
            fields = dict(re.findall(r"^(sql|with|en): +(.*(?:\n {5}.*)*)", body, re.M))
            options = {"schema": FOLDER / "shop.sql", **json.loads(fields.get("with", "{}"))}
            expected = fields["en"].replace("\n     ", "\n")
            yield pytest.param(fields["sql"], options, expected, id=f"{path.stem}: {title[2:]}")


@pytest.mark.parametrize(("sql", "options", "expected"), list(cases()))
def test_wording(sql, options, expected):
    description = describe(sql, **options)
    assert description.text == expected
    assert all(expected[item.start : item.end] == item.text for item in description.trace)
    assert all(fragment in expected for fragment in description.unexplained)
    assert bool(description.unexplained) == ("unexplained" in expected)
