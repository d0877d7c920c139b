import asyncio
from contextlib import ExitStack, closing

import pytest

from receipts.client import Receipts
from receipts.client.probes import AllowList, File, Search, WebClaim

PATIENCE = 60


def saving(receipts, *observers, step=lambda: None):
    with receipts.run("Save notes.md.") as run:
        with receipts.tool_call("write_file", {"path": "notes.md"}) as call, ExitStack() as stack:
            for observer in observers:
                stack.enter_context(observer)
            step()
            call.respond({"ok": True})
        run.answer("I saved notes.md.")
    return run.gate(PATIENCE)


@pytest.mark.parametrize(
    ("before", "after", "reported", "verdict"),
    [(24, 24, 24, "verified"), (23, 23, 26, "contradicted"), (24, 22, 24, "inconclusive"), (None, 23, 23, "verified")],
)
def test_a_reported_value(receipts, before, after, reported, verdict):
    readings = iter([before, after])
    with receipts.run("How many pods are running?") as run:
        with receipts.tool_call("list_pods") as call, receipts.observe(lambda: {"pods": next(readings) + 0}):
            call.respond({"pods": [{"name": f"web-{number}"} for number in range(reported)]})
        run.answer(f"There are {reported} pods running.")
    assert run.gate(PATIENCE).verdict == verdict


@pytest.mark.parametrize(("text", "verdict"), [("milk", "verified"), ("Milk", "contradicted"), (None, "contradicted")])
def test_a_probe_as_observer(receipts, tmp_path, text, verdict):
    path = tmp_path / "notes.md"
    observer = receipts.observe(File(path=str(path), content="milk"))
    receipt = saving(receipts, observer, step=lambda: text and path.write_text(text))
    (observation,) = receipt.details["observations"]
    assert receipt.verdict == verdict
    assert (observation["before"], observation["self_reported"]) == ({"exists": False}, True)


@pytest.mark.parametrize("observer", [lambda: 1 / 0, lambda: True, File(path="not/allowed")])
def test_an_observer_that_fails_leaves_the_rung_unknown(receipts, observer):
    receipt = saving(receipts, receipts.observe(observer, expected={"exists": True}))
    assert (receipt.verdict, receipt.details["ladder"][3]) == ("backed", "unknown")
    assert "Could not check" in receipt.details["observations"][0]["source"]


def test_of_two_observers_neither_is_lost(receipts):
    on_disk = receipts.observe(lambda: {"exists": True}, expected={"exists": True})
    in_index = receipts.observe(lambda: {"indexed": False}, expected={"indexed": True})
    receipt = saving(receipts, in_index, on_disk)
    assert (receipt.verdict, len(receipt.details["observations"])) == ("contradicted", 2)


def test_a_search_is_shown_as_weak_and_moves_nothing(server, site):
    site.put("/search", {"results": [{"url": "https://example.com/", "title": "notes saved"}]})
    allow = AllowList(search=Search(service="searxng", url=site.url))
    with closing(Receipts(server.url, allow=allow)) as receipts:
        receipt = saving(receipts, receipts.observe(WebClaim(query="notes saved")))
    assert (receipt.verdict, len(site.requests)) == ("backed", 1)
    assert receipt.details["observations"][0]["source"] == "weak: web_claim probe"


def test_the_world_is_read_after_a_failure_too(receipts):
    state = {"tickets": []}

    async def read():
        return state

    async def turn():
        async with receipts.run("Open a ticket.") as run:
            with pytest.raises(TimeoutError, match="gateway"):
                async with receipts.tool_call("create_ticket"), receipts.observe(read):
                    state["tickets"].append(7)
                    raise TimeoutError("gateway")
        return await run.gate_async(PATIENCE)

    (observation,) = asyncio.run(turn()).details["observations"]
    assert (observation["before"], observation["after"]) == ({"tickets": []}, {"tickets": [7]})


def test_from_another_process_later(receipts, server):
    run_id = saving(receipts).run_id
    with (
        closing(Receipts(server.url)) as auditor,
        auditor.observe(lambda: {"exists": False}, expected={"exists": True}, source="audit", run_id=run_id),
    ):
        pass
    receipt = server.receipt(run_id)
    (observation,) = receipt["observations"]
    assert (receipt["verdict"], observation["source"], observation["self_reported"]) == ("contradicted", "audit", False)
    assert observation["observed_at"]


def test_the_gate_waits_for_an_observation_made_after_the_run(receipts):
    with receipts.run("Save notes.md.") as run:
        receipts.tool(lambda path: {"ok": True})("notes.md")
    assert run.gate(PATIENCE).details["observations"] == []
    with receipts.observe(lambda: {"exists": False}, run_id=run.id):
        pass
    assert len(run.gate(PATIENCE).details["observations"]) == 1
