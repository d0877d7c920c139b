import pytest

from receipts.client.probes import AllowList, Search, WebClaim
from receipts.client.probes.result import observation_of

URL, TITLE, SNIPPET = "https://example.com/kettle", "Kettle 2.1 is out", "It <strong>boils</strong> faster &amp; hums"
BRAVE = {
    "type": "search",
    "query": {"original": "kettle"},
    "web": {
        "type": "search",
        "results": [{"type": "search_result", "url": URL, "title": TITLE, "description": SNIPPET}],
    },
}
SEARXNG = {"query": "kettle", "results": [{"url": URL, "title": TITLE, "content": SNIPPET}], "unresponsive_engines": []}


def brave(site, reply=BRAVE, status=200):
    return AllowList(search=Search(service="brave", url=site.put("/res/v1/web/search", reply, status), key="token"))


def searxng(site, reply=SEARXNG, status=200):
    site.put("/search", reply, status)
    return AllowList(search=Search(service="searxng", url=site.url))


@pytest.mark.parametrize("service", [brave, searxng])
@pytest.mark.parametrize(
    ("claim", "corroborated"),
    [
        ({}, True),
        ({"phrases": ["kettle 2.1", "it boils faster"]}, True),
        ({"phrases": ["kettle 2"]}, False),
        ({"sites": 2}, False),
    ],
)
def test_claims_are_weak_either_way(site, service, claim, corroborated):
    result = WebClaim(query="kettle boils", **claim).check(service(site))
    assert (result.corroborated, result.weak) == (corroborated, True)
    assert result.severity != "error"
    assert result.detail.startswith("Weak evidence")
    assert observation_of(result, "search")["source"] == "weak: search"


def test_the_requests(site):
    for service in (brave, searxng):
        assert WebClaim(query="kettle & hums").read(service(site)) == [URL]
    assert site.requests[0].headers["X-Subscription-Token"] == "token"
    assert [request.path for request in site.requests] == [
        "/res/v1/web/search?q=kettle+%26+hums",
        "/search?q=kettle+%26+hums&format=json",
    ]


@pytest.mark.parametrize(
    ("service", "reply", "status", "corroborated"),
    [
        (brave, {"type": "search"}, 200, False),
        (brave, {"type": "ErrorResponse"}, 429, None),
        (brave, SEARXNG, 200, None),
        (searxng, "Forbidden", 403, None),
        (searxng, {"results": [], "unresponsive_engines": [["duckduckgo", "timeout"]]}, 200, None),
    ],
)
def test_a_failed_search_is_not_an_empty_one(site, service, reply, status, corroborated):
    assert WebClaim(query="kettle").check(service(site, reply, status)).corroborated is corroborated


def test_unreachable(dead_host):
    allow = AllowList(search=Search(service="searxng", url=f"http://{dead_host}"))
    assert WebClaim(query="kettle").check(allow).corroborated is None
    assert WebClaim(query="kettle").check(AllowList()).corroborated is None
