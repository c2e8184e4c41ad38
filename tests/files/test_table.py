import csv
import io
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from otherwords.errors import InputError
from otherwords.files import table, workbook
from otherwords.files.delimited import without_formula_guard, write_csv
from otherwords.files.table import read_table

CLEAN = [["city", "motto"], ["Porto", "Old, loyal"], ["Évora", "Calm"]]


def read(tmp_path, text, **options):
    path = tmp_path / "table.csv"
    path.write_bytes(text.encode())
    found = read_table(path, **options)
    return [found.names, *(row.texts for row in found.rows)]


def save(tmp_path, **sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book, tmp_path / "book.xlsx"


@pytest.mark.parametrize(
    "text",
    [
        'city,motto\nPorto,"Old, loyal"\nÉvora,Calm',
        "\ufeffcity;motto\r\nPorto;Old, loyal\r\nE\u0301vora;Calm\r\n",
        "city\tmotto\rPorto\tOld, loyal\rÉvora\tCalm\r",
        "sep=#\ncity#motto\nPorto#Old, loyal\nÉvora#Calm\n",
        'city, motto\nPorto, "Old, loyal"\nÉvora, Calm\n',
        "Our cities;;\n;;\n;city;motto\n;Porto;Old, loyal\n;;\n;Évora;Calm\n;;\n",
        "Exported:;today\ncity;motto\nPorto;Old, loyal\nÉvora;Calm\n",
        "Cities, by age\n\ncity;motto\nPorto;Old, loyal;\nÉvora;Calm;\n",
        "```\n| city | motto |\n|---|:---|\n| Porto | Old, loyal |\n| Évora | Calm |\n```\n",
    ],
)
def test_ways_of_saving_one_table(tmp_path, text):
    assert read(tmp_path, text) == CLEAN


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("tags\na;b\nc;d\n", [["tags"], ["a;b"], ["c;d"]]),
        ('name\n"Silva, Ana"\n', [["name"], ["Silva, Ana"]]),
        ("a;b\n1,5;2,5\n", [["a", "b"], ["1,5", "2,5"]]),
        ("name,\nAna,3\n", [["name", ""], ["Ana", "3"]]),
        ("Sales,\n\nyear,2020\nAna,3\n", [["year", "2020"], ["Ana", "3"]]),
        ('a\tb\n"Hi," she said\tx\n', [["a", "b"], ['"Hi," she said', "x"]]),
        ("a,a,b\n1\n", [["a", "a", "b"], ["1", "", ""]]),
    ],
)
def test_tables_that_are_easy_to_misread(tmp_path, text, expected):
    assert read(tmp_path, text) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('a,b\n"two\nlines",1\nYes,I do,2\n', "csv:4: has 3 cells"),
        ("a,b,c\nx,y,\nYes,I do,2,\n", "csv:3: has 4 cells"),
        ("a,b,c\nx,y\nYes, I do,2\n", "csv:3: has a comma with a space"),
        ('a,b\n1,2\n"open,3\n4,5\n', "csv:3: a cell starts with"),
        ("\n,,\n", "is empty"),
    ],
)
def test_broken_tables_name_their_line(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_workbook_keeps_types_and_fills_merged_cells(tmp_path):
    rows = [["unit", "n", "day"], ["A", 1.5, datetime(2020, 1, 2)], [None, 0, None]]
    book, path = save(tmp_path, notes=[["Read me"]], data=rows)
    book["data"].merge_cells("A2:A3")
    book.save(path)
    assert [row.cells for row in read_table(path).rows] == [rows[1], ["A", 0, ""]]


def test_choosing_a_sheet(tmp_path):
    book, path = save(tmp_path, One=CLEAN, Two=[["x", "y"], [1, 2]])
    book.save(path)
    assert read_table(path, sheet="two").names == read_table(path, sheet="2").names == ["x", "y"]
    assert read_table(path, is_header=lambda names: "city" in names).sheet.name == "One"
    with pytest.raises(InputError, match="several sheets"):
        read_table(path)
    with pytest.raises(InputError, match="Choose from 'One', 'Two'"):
        read_table(path, sheet="Three")


def test_damaged_and_oversized_files(tmp_path, monkeypatch):
    book, path = save(tmp_path, One=CLEAN)
    book.save(path)
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(InputError, match="unpacks to over"):
        read_table(path)
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(InputError, match="not a readable XLSX"):
        read_table(path)
    monkeypatch.setattr(table, "MAX_TABLE_BYTES", 100)
    with pytest.raises(InputError, match="is over"):
        read_table(path)


@given(st.lists(st.text('a=+-@ ,;"\t\r\n', max_size=6), min_size=2, max_size=4))
def test_written_cells_come_back_and_are_never_formulas(cells):
    write_csv([cells], stream := io.StringIO(newline=""))
    [written] = csv.reader(io.StringIO(stream.getvalue(), newline=""))
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in written)
    assert list(map(without_formula_guard, written)) == cells


def test_formatting_far_from_the_table_adds_no_cells(tmp_path):
    book = Workbook()
    for cells in ["a", None, "b"], [1, None, 2]:
        book.active.append(cells)
    book.active["XFD2"].number_format = "0.00"
    book.save(tmp_path / "wide.xlsx")
    assert [row.cells for row in read_table(tmp_path / "wide.xlsx").sheet.rows] == [
        ["a", "", "b"],
        [1, "", 2],
    ]
