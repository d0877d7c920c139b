import pytest

from receipts.client.probes import AllowList, ApiJson, CouldNotCheck

TICKETS = {"total": 2, "ok": True, "none": [], "tickets": [{"id": 1, "status": "open"}, {"id": 2, "status": "shut"}]}


@pytest.mark.parametrize(
    ("claim", "corroborated"),
    [
        ({"field": "$.tickets[0].status", "equals": "open"}, True),
        ({"field": "$.tickets[1].status", "equals": "open"}, False),
        ({"field": "total", "equals": "2"}, True),
        ({"field": "ok", "equals": 1}, False),
        ({"field": "tickets", "count": 2}, True),
        ({"field": "tickets[*]", "count": 3}, False),
        ({"field": "none[*].id", "count": 0}, True),
        ({"field": "none", "equals": []}, True),
        ({"field": "tickets[?@.id == 2].status", "equals": "shut"}, True),
        ({"field": "tickets[?@.id == 3].status", "equals": "open"}, False),
        ({"field": "tickets[?@.id == 3]"}, False),
        ({"field": "tickets[*].id", "equals": [1, 2]}, True),
        ({"field": "total"}, True),
        # A missing field is never zero, and never false.
        ({"field": "totals", "equals": 0}, None),
        ({"field": "issues[*]", "count": 0}, None),
        ({"field": "tickets[*].state", "count": 0}, None),
        ({"field": "total", "count": 2}, None),
    ],
)
def test_claims(site, claim, corroborated):
    result = ApiJson(url=site.put("/", TICKETS), **claim).check(AllowList(hosts=[site.host]))
    assert result.corroborated is corroborated, result.detail


@pytest.mark.parametrize(
    ("body", "status", "corroborated"), [("", 404, False), ({"status": "open"}, 500, None), ("<html>", 200, None)]
)
def test_only_absence_counts_against_the_claim(site, body, status, corroborated):
    probe = ApiJson(url=site.put("/", body, status), field="status", equals="open")
    assert probe.check(AllowList(hosts=[site.host])).corroborated is corroborated


def test_unreachable(dead_host):
    probe, allow = ApiJson(url=f"http://{dead_host}/", field="a", equals=1), AllowList(hosts=[dead_host])
    assert probe.check(allow).corroborated is None
    with pytest.raises(CouldNotCheck, match="did not answer"):
        probe.read(allow)


def test_read(site):
    assert ApiJson(url=site.put("/", TICKETS), field="tickets[*].id").read(AllowList(hosts=[site.host])) == [1, 2]
