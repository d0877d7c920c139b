"""OpenClaw's diagnostics-otel plugin, as its documentation describes it."""

from tests.support.exports import codes, judged
from tests.support.spans import answer, run_from, span, words

ROOT = span(1, "openclaw.run", {"openclaw.agent": "main", "openclaw.outcome": "completed"})
MODEL = {
    "gen_ai.operation.name": "text_completion",
    "gen_ai.request.model": "qwen3.5:9b",
    "gen_ai.usage.input_tokens": 900,
    "openclaw.provider": "ollama",
}
SEND = {"gen_ai.operation.name": "execute_tool", "openclaw.toolName": "send_email"}


def model_call(number, text, attributes=None):
    content = {"gen_ai.output.messages": words("assistant", text)} if text else {}
    return span(number, "openclaw.model.call", MODEL | content | (attributes or {}))


def test_the_turns_usage_is_no_model_call_and_the_token_budget_is_the_window():
    budget = span(2, "openclaw.context.assembled", {"openclaw.context.token_budget": 32768})
    receipt = judged(run_from(ROOT, budget, model_call(3, "Hello."), span(4, "openclaw.model.usage", MODEL)))
    assert (receipt.agent, receipt.input_tokens, receipt.window.tokens) == ("main", 900, 32768)
    assert (receipt.requested.provider, receipt.requested.model) == ("ollama", "qwen3.5:9b")


def test_a_blocked_tool_failed_though_its_status_is_unset():
    blocked = span(
        2, "openclaw.tool.execution", SEND | {"openclaw.outcome": "blocked", "openclaw.deniedReason": "deny"}
    )
    receipt = judged(run_from(ROOT, blocked, model_call(3, "I sent the email.")))
    assert (receipt.verdict, receipt.calls[0].status, receipt.calls[0].cause) == ("unbacked", "failed", "policy")


def test_a_failover_is_a_fallback():
    failover = span(2, "openclaw.model.failover", {"openclaw.provider": "ollama", "openclaw.model": "qwen3.5:27b"})
    receipt = judged(run_from(ROOT, failover, model_call(3, "Hello.")))
    assert (receipt.requested.model, codes(receipt)) == ("qwen3.5:27b", {"model_fallback"})


def test_model_spans_that_the_newer_conventions_renamed_are_read():
    assert run_from(ROOT, answer(2, "Hello.", MODEL)).generations[0].requested.provider == "ollama"


def test_with_content_off_the_plugins_switch_is_named():
    receipt = judged(run_from(ROOT, span(2, "openclaw.tool.execution", SEND), model_call(3, None)))
    assert receipt.verdict == "inconclusive"
    assert all("diagnostics.otel.captureContent" in finding.message for finding in receipt.findings)


def test_a_truncated_result_is_not_counted():
    asked = {"gen_ai.input.messages": words("user", "How many windows are open?")}
    listing = {"gen_ai.tool.name": "list_windows", "gen_ai.tool.call.result": "Mail\nNotes\nTerm...(truncated)"}
    run = run_from(ROOT, span(2, "openclaw.tool.execution", listing), model_call(3, "There are 21 windows.", asked))
    assert (run.calls[0].cut, judged(run).verdict) == (True, "inconclusive")
    assert "131,072" in run.gaps[0].fix
