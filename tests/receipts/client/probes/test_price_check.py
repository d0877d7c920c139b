import pytest

from receipts.client.probes import AllowList, PriceCheck

OFFERS = """<script type="application/ld+json">{"@type": "Product", "offers": [
{"price": "19.99", "priceCurrency": "USD"}, {"price": 29.99, "priceCurrency": "USD"}]}</script> Shipping $4"""
TWO = '<p class="now">$19.99</p><p>Free shipping from $50</p>'


def check(site, page, status=200, **claim):
    url = site.put("/", page, status, {"Content-Type": "text/html; charset=utf-8"})
    return PriceCheck(url=url, **claim).check(AllowList(hosts=[site.host]))


@pytest.mark.parametrize(
    ("page", "price"),
    [
        ("<p>Only $1,299.50 today</p>", 1299.5),
        ("<p>1.299,50&nbsp;€</p>", 1299.5),
        ("<p>1 299,50 €</p>", 1299.5),
        ("<p>CHF 1'299.50</p>", 1299.5),
        ("<p>₹1,29,950</p>", 129950),
        ("<p>Model 3 $1,299.</p>", 1299),
        ("<del>$25.00</del> <b>$</b><b>19</b><b>.99</b><script>x = '$5'</script>", 19.99),
        ("<p>$20. 30 days to return it</p>", 20),
        ("<p>$5</p><p>100 left</p>", 5),
        ("<p>19,<sup>99</sup> €</p>", 19.99),
        ("<p>$19<sup>99</sup></p>", 19.99),
        ('<meta property="product:price:amount" content="1.299"> $7', 1.299),
        ('<span itemprop="price">£8.50</span> and £3', 8.5),
    ],
)
def test_prices_as_shops_write_them(site, page, price):
    result = check(site, page, price=price)
    assert (result.actual, result.corroborated) == ({"price": price}, True)
    assert check(site, page, price=price + 1).corroborated is False


@pytest.mark.parametrize(
    ("page", "claim", "corroborated"),
    [
        (OFFERS, {"price": 29.99, "currency": "usd"}, True),
        (OFFERS, {"price": 29.99, "currency": "EUR"}, False),
        (OFFERS, {"price": 4}, False),
        (TWO, {"price": 50}, None),
        (TWO, {"price": 50, "selector": ".now"}, False),
        (TWO, {"price": 20, "selector": ".now", "tolerance": 0.01}, True),
        (TWO, {"price": 20, "selector": ".old"}, None),
        ("<div id=app></div>", {"price": 0}, None),
    ],
)
def test_claims(site, page, claim, corroborated):
    assert check(site, page, **claim).corroborated is corroborated


def test_unreachable(site, dead_host):
    assert check(site, "$1", 503, price=2).corroborated is None
    assert PriceCheck(url=f"http://{dead_host}/", price=2).check(AllowList(hosts=[dead_host])).corroborated is None
