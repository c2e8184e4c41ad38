import json
from datetime import timedelta
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import otherwords as ow


def cases(name="check_cases.txt"):
    fields = {}
    for line in Path(__file__).with_name(name).read_text().splitlines():
        key, _, value = line.partition(": ")
        if key in ("sql", "result"):
            fields[key] = value
        elif line and not line.startswith("#"):
            yield pytest.param(
                fields["sql"], json.loads(fields["result"]), key, value.replace("\\n", "\n"), id=line[:90]
            )


@pytest.mark.parametrize(("sql", "result", "expected", "text"), list(cases()))
def test_case(sql, result, expected, text):
    verdict = ow.check(sql, text, **result)
    assert expected in ({problem.kind for problem in verdict.problems} or {"ok"}), f"{text} => {verdict}"


@pytest.mark.parametrize("style", ["answer", "caption"])
def test_our_own_texts_pass(style):
    for sql, result in {case.values[0]: case.values[1] for case in cases()}.items():
        description = ow.describe(sql, style=style, **result)
        assert ow.check(sql, description.text, **result).problems == [], description.text


CELLS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(-(10**20), 10**20),
    st.floats(),
    st.decimals(-(10**6), 10**6, places=3),
    st.dates(),
    st.datetimes(),
    st.times(),
    st.timedeltas(),
    st.binary(max_size=5),
    st.text(max_size=12),
    st.sampled_from(["No", "the best", "May", "007", "1,5", "a. B", "x" * 500, "Top 10 of 2020!"]),
)


@given(st.lists(st.tuples(CELLS, CELLS), max_size=14), st.booleans())
def test_our_own_texts_pass_whatever_the_cells(rows, truncated):
    sql, result = "SELECT label, amount FROM readings", {"rows": rows, "truncated": truncated}
    text = ow.describe(sql, **result).text
    assert ow.check(sql, text, **result).problems == [], text


@given(
    st.text(alphabet="abcT mk$%.,-:|\n\"'()0123456789", min_size=1).filter(str.strip),
    st.lists(st.tuples(CELLS, CELLS), max_size=3),
)
def test_any_text_gets_a_verdict(text, rows):
    verdict = ow.check("SELECT a, sum(b) FROM t WHERE c > 5 GROUP BY a", text, rows=rows)
    assert json.loads(json.dumps(verdict.to_dict()))["ok"] is bool(verdict)


@given(st.decimals(10, 10**9, places=4), st.integers(0, 3))
def test_rounding_is_allowed_and_the_next_digit_up_is_not(value, places):
    rounded, step = round(value, places), Decimal(1).scaleb(-places)
    assert ow.check("SELECT sum(x) FROM t", f"The sum is {rounded:,}.", rows=[(value,)])
    if (rounded + 2 * step) % 100:
        assert not ow.check("SELECT sum(x) FROM t", f"The sum is {rounded + 2 * step:,}.", rows=[(value,)])


def test_says_what_it_cannot_judge():
    verdict = ow.check("SELECT count(*) FROM t WHERE mystery(x)", "There are 12, probably because of rain.")
    assert verdict.ok
    assert all(word in " ".join(verdict.unjudged) for word in ("no result", "MYSTERY(x)", "because"))


def test_glossary_words_state_a_coded_filter():
    glossary = {"columns": {"status": {"values": {"S": "dispatched"}}}}
    arguments = "SELECT count(*) FROM orders WHERE status = 'S'", "There are 4 dispatched orders."
    assert ow.check(*arguments, rows=[(4,)], glossary=glossary)
    assert not ow.check(*arguments, rows=[(4,)])


@pytest.mark.parametrize("text", ["", "  ", None, "x" * 100_001], ids=lambda text: repr(text)[:8])
def test_unusable_text_is_refused(text):
    with pytest.raises(ow.InputError):
        ow.check("SELECT 1", text)


@pytest.mark.parametrize(
    ("sql", "text", "doubt"),
    [
        ("SELECT count(*) FROM orders", "There are 4 urgent orders.", "urgent"),
        ("SELECT count(*) FROM orders", "There are 4 parcels.", "parcels"),
        ("SELECT count(*) FROM orders WHERE seen_at IS NULL", "There are 4 new orders.", "seen_at"),
        ("SELECT count(*) FROM orders WHERE day >= '2024-04-01'", "There were 4 this quarter.", "day"),
        ("SELECT count(*) FROM orders WHERE sent > due", "There are 4 orders.", "sent"),
        ("SELECT min(lap) FROM races", "The fastest lap took 4.", "fastest"),
    ],
)
def test_words_that_may_or_may_not_be_true_are_listed(sql, text, doubt):
    verdict = ow.check(sql, text, rows=[(4,)])
    assert verdict.ok
    assert doubt in " ".join(verdict.unjudged)


def test_numbers_that_a_float_cannot_tell_apart():
    rows = [("Ana", 2**60), ("Rui", 2**60 + 1), ("Eva", 10**400)]
    assert ow.check("SELECT name, n FROM t", f"Rui has {2**60 + 1}.", rows=rows)
    assert not ow.check("SELECT name, n FROM t", f"Ana has {2**60 + 1}.", rows=rows)


STRICT = list(cases("strict_cases.txt"))


@pytest.mark.parametrize(("sql", "result", "expected", "text"), STRICT)
def test_strict_case(sql, result, expected, text):
    verdict = ow.check(sql, text, strict=True, **result)
    assert expected in ({problem.kind for problem in verdict.problems} or {"ok"}), f"{text} => {verdict}"


@pytest.mark.parametrize("style", ["answer", "caption"])
def test_our_own_texts_pass_a_strict_check(style):
    for sql, result in {case.values[0]: case.values[1] for case in cases()}.items():
        text = ow.describe(sql, style=style, **result).text
        assert ow.check(sql, text, strict=True, **result).problems == [], text


CHANGES = [
    *((" > ", other) for other in (" >= ", " < ", " = ", " <> ")),
    *((" = ", other) for other in (" > ", " <> ")),
    (" <> ", " = "),
    (" AND ", " OR "),
    (" DESC", ""),
    ("DISTINCT ", ""),
    ("min(", "avg("),
    ("max(", "sum("),
    ("count(*)", "sum(crew)"),
    ("Hull", "Leith"),
    ("12", "13"),
    ("tonnage", "draught"),
    ("ships", "barges"),
    (" WHERE ", " WHERE is_sunk = 1 AND "),
    (" AND builder = 'Vickers'", ""),
]


def test_a_true_summary_fails_for_each_change_to_its_query():
    true = [case.values for case in STRICT if case.values[2] == "ok"]
    mutants = [
        (sql.replace(old, new, 1), result, text)
        for sql, result, _, text in true
        for old, new in CHANGES
        if old in sql and not (old == "ships" and "ship" not in text)
    ]
    assert len(mutants) > 50
    assert [(sql, text) for sql, result, text in mutants if ow.check(sql, text, strict=True, **result)] == []


def test_strict_command(cli):
    record = {"query": "SELECT count(*) FROM ships", "rows": [[4]], "text": "There are 4 ships at sea."}
    assert cli("check", stdin=json.dumps(record)).code == 0
    run = cli("check", "--strict", stdin=json.dumps(record))
    assert (run.code, json.loads(run.out)["problems"][0]["quote"]) == (1, "sea")


def test_a_strict_check_quotes_no_private_value():
    glossary = {"private": ["sailors.name"]}
    sql = "SELECT rank FROM sailors WHERE name = 'Ines'"
    verdict = ow.check(sql, "Inez has rank mate.", strict=True, rows=[["mate"]], glossary=glossary)
    assert not verdict.ok
    assert "ine" not in json.dumps(verdict.to_dict()).lower()


@pytest.mark.parametrize(("said", "ok"), [("30 hours", True), ("1.25 days", True), ("30 days", False)])
def test_an_interval_may_be_given_in_any_unit(said, ok):
    sql, rows = "SELECT avg(arrived - departed) FROM voyages", [(timedelta(hours=30),)]
    assert ow.check(sql, f"A voyage takes {said} on average.", rows=rows).ok is ok
