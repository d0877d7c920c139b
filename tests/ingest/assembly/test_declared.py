"""The `receipts.*` attributes."""

import re
from pathlib import Path

import pytest
from msgspec.structs import replace

from ingest.assembly import assemble
from tests.support.exports import judged
from tests.support.spans import agent, answer, run_from, span, tool

PODS = {"pods": ["a", "b", "c"]}
SAID = answer(3, "There are 3 pods.")


@pytest.mark.parametrize("key", ["receipts.run.id", "runId", "run_id", "run.id"])
def test_a_run_id_on_any_span_or_on_the_resource_names_the_run(key):
    assert run_from(agent(), answer(2, "Hello.", {key: "r-1"})).id == "r-1"
    assert run_from(agent(resource={key: 7}), answer(2, "Hello.")).id == "7"


def test_a_run_may_cover_traces_and_a_trace_may_hold_runs():
    one, two = {"receipts.run.id": "one"}, {"receipts.run.id": "two"}
    assert len(run_from(agent(one), answer(2, "A."), agent(one, trace=2), answer(2, "B.", trace=2)).trace_ids) == 2
    runs = assemble([span(1, "job"), answer(2, "A.", one), answer(3, "B.", two)])
    assert [(run.id, run.steps[-1].text) for run in runs] == [("one", "A."), ("two", "B.")]


def test_run_ids_that_are_too_long_stay_distinct():
    first, second = (run_from(answer(1, "A.", {"receipts.run.id": "x" * 300 + end})).id for end in "12")
    assert len(first) == 200
    assert first != second


def test_a_map_is_the_same_as_json_as_a_map_and_as_dotted_keys():
    listed = tool(2, "list_pods", PODS)
    for declared in (
        {"receipts.interpreted": '{"pods": 4}'},
        {"receipts.interpreted": {"pods": 4}},
        {"receipts.interpreted.pods": 4},
    ):
        run = run_from(agent(), replace(listed, attributes=listed.attributes | declared), SAID)
        assert (run.calls[0].attributes, run.attributes) == ({"receipts.interpreted": {"pods": 4}}, {})


def test_what_cannot_concern_one_call_holds_for_the_run_from_a_tool_span():
    run = run_from(agent(), tool(2, "list_pods", PODS, {"receipts.context.window": "8192", "receipts.target": "eu"}))
    assert run.attributes == {"receipts.context.window": 8192}


def test_a_reading_in_the_agents_trace_is_self_reported_and_one_in_another_is_not():
    named, reading = {"receipts.run.id": "r"}, {"receipts.state.after": {"pods": 3}}
    steps = [agent(named), tool(2, "list_pods", PODS), SAID]
    for observer, self_reported in (
        (span(4, "probe", reading), True),
        (span(1, "probe", named | reading, trace=2), False),
    ):
        receipt = judged(run_from(*steps, observer))
        assert (receipt.verdict, receipt.observations[0].self_reported) == ("verified", self_reported)


def test_the_decisions_of_several_spans_stay_apart():
    calling, asking = {"action": "call_tool", "tool": "list_pods"}, {"action": "ask"}
    steps = [
        tool(2, "list_pods", PODS, {"receipts.decision": calling}),
        answer(3, "Which?", {"receipts.decision": asking}),
    ]
    assert run_from(agent({"receipts.decision": asking}), *steps).attributes["receipts.decision"] == [calling, asking]


def test_every_attribute_that_is_read_is_documented():
    root = Path(__file__).parents[3]
    sources = [path for package in ("ingest", "receipts/evidence") for path in (root / package).rglob("*.py")]
    source = "".join(path.read_text() for path in sources if "migrations" not in path.parts)
    page = (root / "docs/attributes.md").read_text()
    assert [name for name in re.findall(r'"(receipts\.[a-z_.]*[a-z])"', source) if f"`{name}`" not in page] == []
