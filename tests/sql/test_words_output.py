import datetime
import json
import subprocess
import sys
from decimal import Decimal
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from otherwords import InputError, describe
from otherwords.sql.glossary import ColumnEntry
from otherwords.sql.wording.values import write

AWKWARD = [
    "<b>x</b>",
    "[a](http://e.org)",
    "**b** _c_ `d`",
    "a\n\n# b",
    "&amp;",
    "\\",
    "~~e~~ | f",
    "\ue0000\ue001",
    "{0}",
]


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("text", AWKWARD)
def test_cells_literals_and_names_stay_text(text):
    sql = f"SELECT a FROM t WHERE b = '{text}'"
    description = describe(sql, rows=[(text,), ("z",)], glossary={"columns": {"a": {"name": text}}})
    for markup in (description.html(), MarkdownIt().enable("strikethrough").render(description.markdown())):
        page = Page(markup)
        assert page.tags <= {"div", "p", "strong", "span"}
        assert page.text.strip() == description.text


def test_steps_render_as_a_list():
    description = describe("WITH big_cats AS (SELECT name FROM cats WHERE age > 3) SELECT name FROM big_cats")
    assert (
        "li" in Page(description._repr_html_()).tags & Page(MarkdownIt().render(description.markdown())).tags
    )


def test_the_trace_places_each_value():
    rows = [("Peru", 2.3456789), ("Chile", 7)]
    found = describe(
        "SELECT land, avg(n) FROM t WHERE n < 90 GROUP BY land", rows=rows, row_count=40
    ).to_dict()
    assert [(item["text"], item["kind"], item.get("row"), item.get("column")) for item in found["trace"]] == [
        ("90", "literal", None, None),
        ("2", "shown", None, None),
        ("40", "row_count", None, None),
        ("Peru", "cell", 0, 0),
        ("2.35", "cell", 0, 1),
        ("Chile", "cell", 1, 0),
        ("7", "cell", 1, 1),
    ]
    assert json.loads(json.dumps(found)) == found


def test_a_range_is_claimed_only_for_a_whole_result():
    rows = [(n,) for n in range(50)]
    assert "ranges from 0 to 49" in describe("SELECT size FROM t", rows=rows).text
    assert "49" not in describe("SELECT size FROM t", rows=rows, truncated=True).text


def test_a_cut_caption_gives_its_numbers_in_a_note():
    description = describe("SELECT name FROM cats", rows=[("Tom",)], row_count=9, style="caption")
    assert "some" in description.text
    assert [note.kind for note in description.notes] == ["truncated"]


@pytest.mark.parametrize(
    ("value", "said"),
    [
        (2**63 + 1, "9,223,372,036,854,775,809"),
        (Decimal("19.900"), "19.9"),
        (0.000123456, "about 0.000123"),
        (0.1 + 0.2, "0.3"),
        (-0.0, "0"),
        (1e300, "1e+300"),
        (float("nan"), "not a number (NaN)"),
        (float("-inf"), "minus infinity"),
        (True, "true"),
        (b"abc", "3 bytes of binary data"),
        (datetime.date(2024, 2, 29), "2024-02-29"),
        (datetime.datetime(2024, 2, 29), "2024-02-29"),
        (datetime.datetime(2024, 2, 29, 8), "2024-02-29 08:00:00"),
        (datetime.timedelta(days=3, hours=8), "about 3.33 days"),
        ([Decimal("9.50"), None], "[9.5, null]"),
        ("", '""'),
        ("x" * 5000, f'"{"x" * 200}…" (cut short)'),
    ],
)
def test_values(value, said):
    assert describe("SELECT max(size) FROM t", rows=[(value,)]).text.endswith(f" is {said}.")


@given(
    st.floats(allow_nan=False, allow_infinity=False)
    | st.integers()
    | st.decimals(allow_nan=False, allow_infinity=False)
)
def test_a_number_is_exact_unless_it_says_about(value):
    written = write(value, ColumnEntry())
    error = abs(Decimal(written.text.replace(",", "")) - Decimal(str(value)))
    allowed = "0.005" if written.before else "1e-11" if isinstance(value, float) else 0
    assert error <= abs(Decimal(str(value))) * Decimal(allowed)


def test_rows_of_another_width_are_labelled_by_their_own_names():
    assert (
        "cat name Tom and age 3" in describe("SELECT name FROM cats", rows=[{"cat_nm": "Tom", "age": 3}]).text
    )


def test_an_unknown_style_is_refused():
    with pytest.raises(InputError, match="answer or caption"):
        describe("SELECT 1", style="poem")


def test_describing_loads_nothing_heavy():
    code = "import sys, otherwords as o; o.describe('SELECT 1'); print({'numba', 'numpy'} & {*sys.modules})"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


@pytest.mark.parametrize(("unit", "said"), [("$", "-$5"), ("%", "-5%")])
def test_an_amount_is_bold_with_its_sign(unit, said):
    found = describe("SELECT max(gain) FROM t", rows=[(-5,)], glossary={"columns": {"gain": {"unit": unit}}})
    assert f"<strong>{said}</strong>" in MarkdownIt().render(found.markdown())
