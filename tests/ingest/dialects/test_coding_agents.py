"""Claude Code and Codex, as their documentation describes them."""

import pytest

from ingest.assembly import assemble
from tests.support.exports import judged
from tests.support.spans import logs, run_from, span


def claude(event, prompt="p1", **attributes):
    return {"event.name": event, "session.id": "s1", "prompt.id": prompt} | attributes


def codex(event, **attributes):
    return {"event.name": f"codex.{event}", "conversation.id": "c1", "model": "gpt-5"} | attributes


def pushed(success):
    return claude("tool_result", tool_name="Bash", tool_input='{"command": "git push"}', success=success)


@pytest.mark.parametrize(("success", "verdict"), [("true", "inconclusive"), ("false", "unbacked")])
def test_claude_code_tells_that_a_command_failed_but_not_what_it_printed(success, verdict):
    asked, said = claude("user_prompt", prompt="p1"), claude("assistant_response", response="I pushed the branch.")
    assert judged(run_from(*logs(asked, pushed(success), said))).verdict == verdict


def test_each_prompt_is_a_run_of_the_session_and_cached_tokens_are_added():
    usage = {"model": "claude-sonnet-4-5", "input_tokens": "10", "cache_read_tokens": 900, "cache_creation_tokens": 90}
    runs = assemble(logs(claude("api_request", "p1", **usage), claude("api_request", "p2", **usage)))
    assert [(run.conversation_id, run.generations[0].input_tokens) for run in runs] == [("s1", 1000)] * 2


def test_a_rejected_call_is_known_from_its_decision_alone():
    [call] = run_from(*logs(claude("tool_decision", tool_name="Bash", tool_use_id="t1", decision="reject"))).calls
    assert (call.id, call.errored) == ("t1", True)


@pytest.mark.parametrize(
    ("event", "setting"),
    [
        (claude("assistant_response", response="<REDACTED>"), "OTEL_LOG_ASSISTANT_RESPONSES=1"),
        (codex("user_prompt", prompt="[REDACTED]"), "log_agent_responses"),
    ],
)
def test_a_hidden_answer_names_its_switch(event, setting):
    receipt = judged(run_from(*logs(event)))
    assert receipt.verdict == "inconclusive"
    assert setting in receipt.findings[0].message


def test_the_outcome_of_a_claude_code_tool_span_is_on_its_child():
    tool = span(2, "claude_code.tool", {"tool_name": "Bash", "full_command": "git push"})
    outcome = span(3, "claude_code.tool.execution", {"success": False, "error": "rejected"}, parent=2)
    [call] = run_from(span(1, "claude_code.interaction"), tool, outcome).calls
    assert (call.tool, call.errored, call.error) == ("Bash", True, "rejected")


def test_a_codex_conversation_is_one_run():
    run = run_from(
        *logs(
            codex("user_prompt", prompt="Push it."),
            codex("sse_event", **{"event.kind": "response.completed", "input_token_count": "700"}),
            codex("sse_event", **{"event.kind": "response.output_text.delta"}),
            codex("tool_result", tool_name="shell", arguments='{"command": "git push"}', output="no", success="false"),
            codex("agent_response", response="I pushed the branch."),
        )
    )
    receipt = judged(run)
    assert (receipt.verdict, receipt.input_tokens, receipt.conversation_id) == ("unbacked", 700, "c1")
