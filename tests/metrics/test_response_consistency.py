import json

import pytest

from otherwords.metrics.blec import passes_blec


@pytest.mark.parametrize(
    ("query", "passes", "fails"),
    [
        ("SELECT count(*) FROM t", "The NUMBER is 9.", "There are 9."),
        ("SELECT avg(a) FROM t", "The mean is 9.", "The total is 9."),
        ("SELECT max(a) FROM t", "The top is 9.", "The smallest is 9."),
        ("SELECT min(a) FROM t", "The earliest is 9.", "The latest is 9."),
        ("SELECT a FROM t ORDER BY a ASC", "In alphabetical order.", "In descending order."),
        ("SELECT a FROM t ORDER BY a DESC LIMIT 1", "The greatest.", "The fewest."),
        ("SELECT a FROM t ORDER BY a LIMIT 3", "The first three.", "The first."),
        ("SELECT a FROM t WHERE a > 70", "Older than 70.", "Older, at 70."),
        ("SELECT a FROM t WHERE a < 70", "Under 70.", "Under 80."),
        ("SELECT a FROM t WHERE a = 7", "It is 7.", "It is seven."),
        ("SELECT a FROM t WHERE a LIKE '%Oak%' AND b = 'T'", "With oak.", "With ash."),
        ('SELECT a FROM t WHERE a = "Oak"', "With oak.", "With ash."),
        ("SELECT a FROM t", "Here it is.", "Here is another."),
        ("SELECT a FROM t", "Here are 4.", "Here are four."),
        ("SELECT a FROM t WHERE a <> b", "It isn't b.", " "),
        ("SELECT a FROM t WHERE a ! = b", "It is not b.", "It is not two."),
        ("SELECT a FROM t EXCEPT SELECT a FROM u", "Those without u.", ""),
    ],
)
def test_each_rule_of_blec(query, passes, fails):
    assert passes_blec(query, passes)
    assert not passes_blec(query, fails)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT DISTINCT sum(a), count, max_a FROM t WHERE a >= 1 AND b <= 1 AND c > = 1",
        "SELECT `desc` FROM t -- count(*) > 7",
    ],
)
def test_what_blec_does_not_check(query):
    assert passes_blec(query, "Here it is.")


def test_double_quotes_are_names_outside_sqlite():
    assert passes_blec('SELECT "Oak" FROM t', "Here it is.", "postgres")


@pytest.fixture
def score(cli, tmp_path):
    def run(gold, texts, *options):
        (tmp_path / "gold").write_text("".join(json.dumps({"response": "x"} | r) + "\n" for r in gold))
        result = cli("score", "responses", tmp_path / "gold", "-", "--format", "json", *options, stdin=texts)
        assert result.code == 0, result.err
        return json.loads(result.out), result.err

    return run


MOST = {"query": "SELECT max(price) FROM products", "rows": [[420]]}


def test_both_rates_count_an_empty_response_as_false(score, examples):
    texts = "The highest price is 420.\nThe highest price is 17.\nThe lowest price is 420.\n\n"
    found, _ = score([MOST] * 4, texts, "--schema", examples / "shop.sql")
    assert (found["blec"], found["check"]) == (50, 25)
    assert "|schema|" in found["check_signature"]


def test_a_query_that_cannot_be_read_is_left_out_with_a_warning(score):
    found, err = score([MOST, {"query": "SELECT ((("}, {}], "The highest price is 420.\nNo.\nNo.\n")
    assert (found["blec"], found["check"], found["responses"]) == (100, 100, 3)
    assert "left out of the consistency rates: 2. Record 2: cannot parse" in err


def test_gold_without_queries_has_no_rates(score):
    found, err = score([{}], "x\n")
    assert not {"blec", "check"} & set(found)
    assert not err


def test_rates_are_compared_by_bootstrap(score, tmp_path):
    (tmp_path / "wrong").write_text("The lowest price is 420.\n" * 5)
    found, _ = score([MOST] * 5, "The highest price is 420.\n" * 5, "--baseline", tmp_path / "wrong")
    assert [found["bootstrap"][rate]["difference"] for rate in ("blec", "check")] == [100, 100]


def test_a_json_array_is_not_scored_as_lines(cli, tmp_path):
    (tmp_path / "gold").write_text(json.dumps([{"response": "x"}], indent=1))
    run = cli("score", "responses", tmp_path / "gold", "-", stdin="x\n" * 5)
    assert run.code == 2
    assert "one whole object on each line" in run.err
