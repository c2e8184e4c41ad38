import pytest

import otherwords as ow
from otherwords.sql.inputs.prepare import prepare

# A kind, a query that falls into the trap, and one that says what its author meant.
TRAPS = [
    (
        "not_in_null",
        "SELECT id FROM customers WHERE id NOT IN (SELECT customer_id FROM orders)",
        "SELECT id FROM customers WHERE id NOT IN "
        "(SELECT customer_id FROM orders WHERE customer_id IS NOT NULL)",
    ),
    (
        "not_equal_null",
        "SELECT id FROM customers WHERE country <> 'Canada'",
        "SELECT id FROM customers WHERE country <> 'Canada' OR country IS NULL",
    ),
    (
        "equals_null",
        "SELECT id FROM customers WHERE email = NULL",
        "SELECT id FROM customers WHERE email IS NULL",
    ),
    (
        "left_join_filtered",
        "SELECT c.id FROM customers c LEFT JOIN orders o ON o.customer_id = c.id WHERE o.status = 'P'",
        "SELECT c.id FROM customers c LEFT JOIN orders o ON o.customer_id = c.id AND o.status = 'P'",
    ),
    (
        "count_after_left_join",
        "SELECT count(*) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id GROUP BY c.id",
        "SELECT count(o.id) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id GROUP BY c.id",
    ),
    (
        "join_fanout",
        "SELECT sum(o.total) FROM orders o JOIN order_items i ON i.order_id = o.id",
        "SELECT sum(o.total) FROM orders o "
        "JOIN (SELECT order_id FROM order_items GROUP BY order_id) i ON i.order_id = o.id",
    ),
    (
        "cross_join",
        "SELECT count(*) FROM customers c, orders o",
        "SELECT count(*) FROM customers c, orders o WHERE o.customer_id = c.id",
    ),
    (
        "limit_without_order",
        "SELECT id FROM products LIMIT 2",
        "SELECT id FROM products ORDER BY price DESC LIMIT 2",
    ),
    (
        "date_end_excluded",
        "SELECT id FROM orders WHERE placed_at BETWEEN '2023-01-01' AND '2023-12-31'",
        "SELECT id FROM orders WHERE placed_at >= '2023-01-01' AND placed_at < '2024-01-01'",
    ),
]


def kinds(sql, **options):
    return [note.kind for note in ow.describe(sql, **options).notes]


def rows_of(sql, db):
    return sorted(prepare(sql, db=db).result.rows, key=str)


@pytest.mark.parametrize(("kind", "trapped", "meant"), TRAPS, ids=[trap[0] for trap in TRAPS])
def test_a_trap_is_real_and_noted_and_its_cure_is_not(shop, kind, trapped, meant):
    assert rows_of(trapped, shop) != rows_of(meant, shop)
    assert (kinds(trapped, db=shop), kinds(meant, db=shop)) == ([kind], [])


@pytest.mark.parametrize("direction", ["ASC", "DESC"])
def test_nulls_are_noted_just_where_the_engine_puts_them_first(shop, direction):
    sql = f"SELECT country FROM customers ORDER BY country {direction} LIMIT 1"
    assert ("nulls_sort_first" in kinds(sql, db=shop)) == (rows_of(sql, shop) == [(None,)])


@pytest.mark.parametrize(
    "value",
    [
        "stock / 5",
        "stock / 5.0",
        "stock * 1.0 / 5",
        "CAST(stock AS float) / 5",
        "sum(stock) / (4 + count(*))",
        "max(stock) / nullif(5, 0)",
    ],
)
def test_division_is_noted_just_where_the_engine_truncates(shop, value):
    sql = f"SELECT {value} FROM products WHERE id = 1"
    assert ("integer_division" in kinds(sql, db=shop)) == (rows_of(sql, shop) == [(2,)])


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT id FROM products WHERE id NOT IN (SELECT product_id FROM order_items)",
        "SELECT id FROM customers WHERE id NOT IN "
        "(SELECT o.customer_id FROM orders o JOIN customers c ON c.id = o.customer_id)",
        "SELECT id FROM orders WHERE status <> 'C'",
        "SELECT id FROM customers WHERE country IS NOT NULL AND country <> 'Canada'",
        "SELECT id FROM customers WHERE coalesce(country, '') <> 'Canada'",
        "UPDATE customers SET email = NULL",
        "SELECT c.id FROM customers c LEFT JOIN orders o ON o.customer_id = c.id WHERE o.id IS NULL",
        "SELECT count(*) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id WHERE o.id IS NULL",
        "SELECT c.id FROM customers c LEFT JOIN orders o ON o.customer_id = c.id "
        "WHERE o.total > 5 OR o.id IS NULL",
        "SELECT i.quantity FROM order_items i LEFT JOIN products p ON p.id = i.product_id WHERE p.stock > 0",
        "SELECT c.country, count(*) FROM orders o LEFT JOIN customers c ON c.id = o.customer_id GROUP BY 1",
        "SELECT c.country, sum(o.total) FROM orders o JOIN customers c ON c.id = o.customer_id GROUP BY 1",
        "SELECT sum(p.price * i.quantity) FROM products p JOIN order_items i ON i.product_id = p.id",
        "SELECT sum(o.total) FROM orders o JOIN order_items i ON i.order_id = o.id WHERE i.product_id = 2",
        "SELECT name FROM products, (SELECT avg(price) AS mean FROM products) m",
        "SELECT name FROM products WHERE id = 1 LIMIT 1",
        "SELECT count(*) FROM products LIMIT 1",
        "SELECT id FROM customers c WHERE EXISTS (SELECT 1 FROM orders WHERE customer_id = c.id LIMIT 1)",
        "SELECT name FROM products ORDER BY price DESC LIMIT 1",
        "SELECT country FROM customers ORDER BY country DESC NULLS LAST LIMIT 1",
        "SELECT country FROM customers GROUP BY 1 ORDER BY count(*) DESC LIMIT 1",
        "SELECT price / 2, stock / 10 * 10 FROM products",
        "SELECT id FROM customers WHERE joined_on BETWEEN '2023-01-01' AND '2023-12-31'",
        "SELECT id FROM orders WHERE placed_at::date BETWEEN '2023-01-01' AND '2023-12-31'",
    ],
)
def test_silent_where_the_trap_is_ruled_out(sql, shop_sql):
    assert kinds(sql, schema=shop_sql, dialect="postgres") == []


def test_with_no_dialect_neither_order_nor_division_is_claimed(shop_sql):
    for direction in ("ASC", "DESC"):
        assert (
            kinds(f"SELECT id / 2 FROM customers ORDER BY country {direction} LIMIT 1", schema=shop_sql) == []
        )


@pytest.mark.parametrize(
    ("dialect", "expected"), [("postgres", []), ("snowflake", ["join_fanout"]), ("bigquery", ["join_fanout"])]
)
def test_keys_rule_out_nothing_where_they_are_not_enforced(dialect, expected, shop_sql):
    sql = "SELECT sum(o.total) FROM orders o JOIN customers c ON c.id = o.customer_id"
    assert kinds(sql, schema=shop_sql, dialect=dialect) == expected


@pytest.mark.parametrize(("kind", "trapped", "meant"), TRAPS, ids=[trap[0] for trap in TRAPS])
def test_with_no_schema(kind, trapped, meant):
    assert (kinds(trapped), kinds(meant)) == ([kind], [])


@pytest.mark.parametrize(("value", "is_noted"), [("Shipped", True), ("S", False), ("lost", False)])
def test_a_label_in_place_of_its_code(value, is_noted):
    glossary = {"columns": {"status": {"values": {"S": "shipped"}}}}
    notes = ow.describe(f"SELECT id FROM orders WHERE status = '{value}'", glossary=glossary).notes
    assert [note.kind for note in notes] == ["label_for_code"] * is_noted
