import psycopg
import pytest

from dashboard.server.database import temporary_database
from receipts.client.probes import AllowList, Sql


@pytest.fixture(scope="module")
def shop():
    with temporary_database() as url:
        with psycopg.connect(url) as connection:
            connection.execute("CREATE TABLE orders (id serial, status text, total numeric, day date)")
            connection.execute("INSERT INTO orders VALUES (1, 'paid', 19.90, '2026-03-01'), (2, 'open', 5, NULL)")
        yield url


def check(shop, query, limits=None, **claim):
    return Sql(database="shop", query=query, **claim).check(AllowList(databases={"shop": shop}, **(limits or {})))


@pytest.mark.parametrize(
    ("query", "claim", "corroborated"),
    [
        ("SELECT count(*) FROM orders;", {"equals": 2}, True),
        ("SELECT count(*) FROM orders -- all", {"equals": 3}, False),
        (
            "SELECT total, day FROM orders WHERE id = %(id)s",
            {"parameters": {"id": "1"}, "equals": [19.9, "2026-03-01"]},
            True,
        ),
        ("SELECT count(*), count(day) FROM orders", {"equals": [2, 1]}, True),
        ("SELECT status FROM orders ORDER BY id DESC", {"equals": ["open", "paid"]}, True),
        ("SELECT status FROM orders WHERE id = 1", {"equals": ["paid"]}, True),
        ("SELECT * FROM orders WHERE status LIKE 'p%'", {"count": 1}, True),
        ("SELECT 1 FROM orders WHERE id = 9", {}, False),
        ("SELECT total FROM orders WHERE id = 9", {"equals": 0}, False),
        ("SELECT 1 FROM orders WHERE status = %(s)s", {"parameters": {"s": "x' OR '1'='1"}}, False),
        ("SELECT * FROM ordres", {}, None),
    ],
)
def test_claims(shop, query, claim, corroborated):
    result = check(shop, query, **claim)
    assert result.corroborated is corroborated, result.detail


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM orders",
        "WITH gone AS (DELETE FROM orders RETURNING 1) SELECT * FROM gone",
        "SELECT 1) AS probed; COMMIT; DELETE FROM orders; COMMIT; SELECT * FROM (SELECT 1",
        "SELECT nextval('orders_id_seq')",
    ],
)
def test_nothing_is_written(shop, query):
    assert check(shop, query).corroborated is None
    assert check(shop, "SELECT count(*) FROM orders", equals=2).corroborated


def test_limits(shop):
    assert "within 0.3 s" in check(shop, "SELECT pg_sleep(20)", {"timeout": 0.3}).detail
    assert "max_bytes" in check(shop, "SELECT repeat('x', 999) FROM orders", {"max_bytes": 100}).detail
    assert "rows" in check(shop, "SELECT generate_series(1, 1000000)").detail


def test_unreachable_and_the_password_stays_private(dead_host):
    for url in (f"postgresql://shop:hunter2@{dead_host}/shop", f"host=127.0.0.1 hunter2 port={dead_host[10:]}"):
        result = check(url, "SELECT 1")
        assert result.corroborated is None
        assert "hunter2" not in result.detail


def test_only_a_named_database(shop):
    assert Sql(database=shop, query="SELECT 1").check(AllowList(databases={"shop": shop})).corroborated is None
