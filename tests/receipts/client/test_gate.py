from contextlib import closing

import pytest

from receipts.client import Receipts
from receipts.client.gate import wait_for_receipt
from receipts.client.server import Server

COMPLETE = {"run_id": "r", "verdict": "backed", "rung": 3, "summary": "Fine."} | {
    "trace_ids": ["a1"],
    "span_count": 3,
    "observations": [{"span": "c3"}],
    "open": False,
    "pending": False,
}


def gate(site, timeout):
    return wait_for_receipt(
        Server(site.url), "r", flush=lambda: None, trace_id="a1", span_count=3, observations={"c3"}, timeout=timeout
    )


def test_a_complete_receipt_is_returned(site):
    site.put("/api/v1/runs/r", COMPLETE)
    assert (gate(site, 30).verdict, gate(site, 30).details) == ("backed", COMPLETE)


@pytest.mark.parametrize(
    "stale", [{"pending": True}, {"open": True}, {"span_count": 2}, {"trace_ids": ["b2"]}, {"observations": []}]
)
def test_a_stale_one_is_not(site, stale):
    site.put("/api/v1/runs/r", COMPLETE | stale)
    receipt = gate(site, 0.2)
    assert (receipt.verdict, receipt.details) == ("inconclusive", {})


def test_a_refusal_is_told_without_waiting(site):
    site.put("/api/v1/runs/r", {"detail": "This key may not read."}, 403)
    receipt = gate(site, 30)
    assert (receipt.verdict, len(site.requests)) == ("inconclusive", 1)
    assert "This key may not read." in receipt.summary


def test_a_dead_server_does_not_break_the_agent(dead_host):
    with closing(Receipts(f"http://{dead_host}")) as receipts:
        with receipts.run("Add 1 and 1.") as run:
            assert receipts.tool(lambda a, b: a + b)(1, 1) == 2
            run.answer("2")
        receipt = run.gate(0.2)
    assert (receipt.verdict, receipt.rung) == ("inconclusive", 0)
    assert dead_host in receipt.summary
