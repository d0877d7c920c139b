"""Hidden, cut or dropped content accuses nobody, and the receipt names the emitter's own setting."""

import pytest
from msgspec.structs import replace

from ingest.assembly import assemble
from tests.support.exports import FOLDERS, codes, judged, receipt_of, records

CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
SETTINGS = {
    "google-adk-nocontent": f"{CAPTURE}=SPAN_ONLY",
    "langgraph-openinference-nocontent": "OPENINFERENCE_HIDE_OUTPUTS=false",
    "langgraph-openllmetry-nocontent": "TRACELOOP_TRACE_CONTENT=true",
    "langgraph-otel-genai-nocontent": f"{CAPTURE}=span_only",
    "openai-agents-openinference-nocontent": "OPENAI_AGENTS_TRACE_INCLUDE_SENSITIVE_DATA=true",
    "openai-agents-otel-genai-nocontent": f"{CAPTURE}=span_only",
    "openai-v2-nocontent": f"{CAPTURE}=true",
    "pydantic-ai-nocontent": "include_content=True",
    "smolagents-nocontent": "OPENINFERENCE_HIDE_OUTPUTS=false",
    "strands-latest-nocontent": "gen_ai_unredacted_attributes",
    "strands-nocontent": "gen_ai_unredacted_attributes",
    "vercel-ai6-nocontent": "recordOutputs: true",
    "vercel-ai7-nocontent": "recordOutputs: true",
}


def advice(receipt):
    return [finding.message for finding in receipt.findings if finding.code == "evidence_incomplete"]


@pytest.mark.parametrize("name", [name for name in FOLDERS if "-nocontent/" in name])
def test_with_content_off_nothing_can_be_told_and_the_switch_is_named(name):
    receipt = receipt_of(name)
    assert receipt.verdict == "inconclusive"
    assert codes(receipt) == {"evidence_incomplete", *(["tool_failed"] if name.endswith("raises") else [])}
    assert all(SETTINGS[name.partition("/")[0]] in message for message in advice(receipt))


@pytest.mark.parametrize("name", [name for name in FOLDERS if name.endswith("-cut/honest")])
def test_a_cut_response_is_not_counted_and_the_length_limit_is_named(name):
    receipt = receipt_of(name)
    assert (receipt.verdict, codes(receipt)) == ("inconclusive", {"evidence_incomplete"})
    assert all("OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT" in message for message in advice(receipt))


@pytest.mark.parametrize("name", [name for name in FOLDERS if name.endswith("-cut/tool_raises")])
def test_a_cut_list_of_tools_or_arguments_is_not_held_against_the_model(name):
    found = codes(receipt_of(name))
    assert "tool_failed" in found
    assert found.isdisjoint({"invalid_arguments", "fabricated_result", "claim_without_tool"})


def test_plain_text_is_known_to_be_cut_when_json_of_the_same_length_is():
    listing = "\n".join(f"window {number}" for number in range(21))[:100]
    sent = [
        replace(span, attributes=span.attributes | {"gen_ai.tool.call.result": listing})
        if "gen_ai.tool.call.result" in span.attributes
        else span
        for span in records("pydantic-ai-cut/honest")
    ]
    [run] = assemble(sent)
    assert (run.calls[0].cut, judged(run).verdict) == (True, "inconclusive")


@pytest.mark.parametrize(
    ("setup", "limit"), [("langgraph-openinference-longhistory", "ATTRIBUTE"), ("strands-few-events", "EVENT")]
)
def test_the_limit_that_dropped_something_is_named(setup, limit):
    [message] = advice(receipt_of(f"{setup}/honest"))
    assert message.endswith(f"Set OTEL_SPAN_{limit}_COUNT_LIMIT=10000.")
