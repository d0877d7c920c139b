import time

import pytest

from receipts.client.probes import AllowList, ApiJson, HttpEndpoint
from tests.support.sites import running_site


def test_true(site):
    result = HttpEndpoint(url=site.put("/up")).check(AllowList(hosts=[site.host]))
    assert (result.claimed, result.actual) == ({"status": 200}, {"status": 200})
    assert (result.corroborated, result.severity) == (True, "info")


def test_false(site):
    result = HttpEndpoint(url=site.put("/down", status=500)).check(AllowList(hosts=[site.host]))
    assert (result.actual, result.corroborated, result.severity) == ({"status": 500}, False, "error")
    assert result.detail == "status is 500, not 200"


def test_unreachable(dead_host):
    result = HttpEndpoint(url=f"http://{dead_host}/").check(AllowList(hosts=[dead_host]))
    assert (result.actual, result.corroborated, result.severity) == (None, None, "warning")


@pytest.mark.parametrize(("claimed", "corroborated"), [(200, None), (401, True)])
def test_a_refusal_of_the_probe_accuses_nobody(site, claimed, corroborated):
    probe = HttpEndpoint(url=site.put("/", status=401), status=claimed)
    assert probe.check(AllowList(hosts=[site.host])).corroborated is corroborated


def test_a_host_off_the_list_is_not_touched(site, dead_host):
    result = HttpEndpoint(url=site.put("/")).check(AllowList(hosts=[dead_host, "127.0.0.1"]))
    assert (result.corroborated, site.requests) == (None, [])
    assert f"{site.host} is not among the allowed hosts" in result.detail


def test_a_redirect_goes_only_to_an_allowed_host_and_without_the_headers(site):
    with running_site() as other:
        probe = HttpEndpoint(url=site.put("/", status=302, headers={"Location": other.put("/there")}))
        headers = {site.host: {"X-Token": "secret"}}

        assert probe.check(AllowList(hosts=[site.host], headers=headers)).corroborated is None
        assert other.requests == []

        assert probe.check(AllowList(hosts=[site.host, other.host], headers=headers)).corroborated
        assert site.requests[-1].headers["X-Token"] == "secret"
        assert other.requests[-1].headers["X-Token"] is None


def test_a_redirect_may_be_the_claim_and_a_loop_ends(site):
    url, allow = site.put("/", status=301, headers={"Location": "/"}), AllowList(hosts=[site.host])
    assert HttpEndpoint(url=url, status=301).check(allow).corroborated
    assert "redirects" in HttpEndpoint(url=url).check(allow).detail


def test_a_reply_that_drips_is_given_up(site):
    def drip(request):
        request.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
        for _ in range(100):
            request.wfile.write(b" ")
            time.sleep(0.05)

    result = ApiJson(url=site.put("/", drip), field="a").check(AllowList(hosts=[site.host], timeout=0.2))
    assert result.detail == "Could not check: no answer within 0.2 s"


@pytest.mark.parametrize("encoding", ["zstd", "br", "gzip, gzip"])
def test_a_reply_that_could_unpack_without_bound_is_not_read(site, encoding):
    probe = ApiJson(url=site.put("/", {"a": 1}, headers={"Content-Encoding": encoding}), field="a")
    assert "something other than gzip" in probe.check(AllowList(hosts=[site.host])).detail


def test_a_reply_over_the_limit(site):
    probe = ApiJson(url=site.put("/", {"a": "x" * 200}), field="a")
    assert "max_bytes (100)" in probe.check(AllowList(hosts=[site.host], max_bytes=100)).detail
