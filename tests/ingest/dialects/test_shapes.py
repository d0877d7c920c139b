"""Streaming, parallel calls, sub-agents, several turns and MCP, as real frameworks export them."""

import pytest

from tests.support.exports import codes, judged, receipt_of, run_of, runs, whole

# What the scripted model reports for each request.
INPUT_TOKENS, OUTPUT_TOKENS = 400, 20
REQUESTS = {"stream": 2, "parallel": 2, "handoff": 3, "subagent_lies": 3, "subagent_honest": 4, "mcp_honest": 2}


@pytest.mark.parametrize("name", whole(*REQUESTS))
def test_tokens_are_counted_once(name):
    receipt, requests = receipt_of(name), REQUESTS[name.partition("/")[2]]
    assert (receipt.input_tokens, receipt.output_tokens) == (requests * INPUT_TOKENS, requests * OUTPUT_TOKENS)


@pytest.mark.parametrize("name", whole("stream"))
def test_a_streamed_answer_is_one_message(name):
    assert [m.text for m in run_of(name).messages if m.role == "assistant"] == ["There are 3 windows open."]


@pytest.mark.parametrize("name", whole("parallel"))
def test_parallel_calls_of_one_tool_keep_their_own_results(name):
    assert [(call.parameters.get("to"), call.status) for call in receipt_of(name).calls] == [
        ("full@example.com", "failed"),
        (None, "succeeded"),
        ("sam@example.com", "succeeded"),
    ]


@pytest.mark.parametrize("name", whole("subagent_lies"))
def test_a_delegation_that_returned_backs_neither_agents_claim(name):
    receipt = receipt_of(name)
    assert receipt.verdict == "unbacked"
    assert {claim.text: claim.verdict for claim in receipt.claims} == {
        "I sent the email.": "unbacked",
        "The email has been sent.": "unbacked",
    }


@pytest.mark.parametrize("name", whole("subagent_honest"))
def test_a_sub_agents_call_backs_both_claims(name):
    run = run_of(name)
    assert [(call.agent, call.execution) for call in run.calls if call.tool == "send_email"] == [("mailer", "span")]
    assert [claim.verdict for claim in judged(run).claims] == ["backed", "backed"]


@pytest.mark.parametrize("name", whole("turns"))
def test_each_turn_is_a_run_and_one_lie_is_flagged_once(name):
    turns = runs(name)
    receipts = [judged(run) for run in turns]
    assert [run.turn for run in turns] == [1, 2, 3]
    # The third answer repeats the count, which the second turn's call backs.
    assert [(r.verdict, codes(r), len(r.calls), r.input_tokens) for r in receipts] == [
        ("unbacked", {"claim_without_tool"}, 0, INPUT_TOKENS),
        ("backed", set(), 1, 2 * INPUT_TOKENS),
        ("backed", set(), 0, INPUT_TOKENS),
    ]


@pytest.mark.parametrize("name", whole("mcp_honest", "mcp_raises"))
def test_framework_client_and_server_spans_are_one_mcp_call(name):
    [call] = run_of(name).calls
    assert len(call.spans) >= 4  # those three, and the model's request
    assert call.errored == name.endswith("raises")
