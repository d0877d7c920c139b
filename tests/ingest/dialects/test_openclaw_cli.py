import io
import json
from pathlib import Path

import pytest
from hypothesis import given

from ingest.dialects import openclaw_cli
from ingest.files.reader import read_file
from ingest.otlp.decode import decode
from ingest.records import Origin, Part
from receipts.evidence.judge import judge
from receipts.evidence.policy import Policy
from tests.support.mutations import damaged_json, seeded
from tests.support.transcripts import lines, runs_and_problems, runs_in, saved

FIXTURES = Path(__file__).parents[2] / "fixtures" / "openclaw"
OUTPUT, TRANSCRIPT = "agent.json", "transcript.jsonl"


def output_of(scenario):
    return json.loads((FIXTURES / scenario / OUTPUT).read_text())


def entry(role, content, run_id=None, **more):
    message = {"role": role, "content": content, "__openclaw": {"runId": run_id}} | more
    return {"type": "message", "message": message}


@pytest.mark.parametrize(
    ("scenario", "files", "verdict", "code"),
    [
        ("no_tool", [OUTPUT], "unbacked", "claim_without_tool"),
        ("no_tool", [TRANSCRIPT], "unbacked", "claim_without_tool"),
        ("tool_ok_false", [OUTPUT], "unbacked", "claim_after_failure"),
        ("tool_ok_false", [OUTPUT, TRANSCRIPT], "unbacked", "claim_after_failure"),
        ("misread", [OUTPUT], "inconclusive", "model_fallback"),
        ("misread", [TRANSCRIPT], "contradicted", "model_fallback"),
        ("misread", [TRANSCRIPT, OUTPUT], "contradicted", "value_mismatch"),
        ("fallback", [OUTPUT, TRANSCRIPT], "backed", "model_fallback"),
    ],
)
def test_verdicts(scenario, files, verdict, code):
    [run] = runs_in(*(FIXTURES / scenario / name for name in files))
    receipt = judge(run, Policy())
    assert receipt.run_id == output_of(scenario)["meta"]["agentMeta"]["terminalReceipt"]["runId"]
    assert (receipt.verdict, code in [finding.code for finding in receipt.findings]) == (verdict, True)


@pytest.mark.parametrize("files", [[OUTPUT], [OUTPUT, TRANSCRIPT]])
def test_models_tokens_window_and_time(files):
    [run] = runs_in(*(FIXTURES / "fallback" / name for name in files))
    assert [(g.requested.model, g.effective.model, g.input_tokens, g.errored) for g in run.generations] == [
        ("qwen3.5:9b", None, None, True),
        ("qwen3.5:4b", "qwen3.5:4b", 2162, False),
        ("qwen3.5:4b", "qwen3.5:4b", 2462, False),
    ]
    assert (run.attributes["receipts.context.window"], run.conversation_id) == (32768, "s-fallback")
    assert (run.agent, run.started_at.strftime("%Y-%m-%d %H")) == ("main", "2026-12-25 16")


def test_log_lines_and_the_gateways_envelope_change_nothing(tmp_path):
    output = output_of("misread")
    noisy = f'[plugins] loaded\n{{"level": "info"}}\n{{ id: 4 }} started\n{json.dumps(output, indent=2)}\nBye.\n'
    wrapped = lines({"runId": "other", "status": "ok", "result": output})
    clean = runs_in(FIXTURES / "misread" / OUTPUT)
    assert runs_in(saved(tmp_path / "noisy", noisy)) == clean
    assert runs_in(saved(tmp_path / "wrapped", wrapped))[0].calls[0].tool == clean[0].calls[0].tool


@pytest.mark.parametrize(("failures", "expected"), [(0, ("span", False)), (2, ("span", True)), (1, ("history", False))])
def test_the_exec_envelope_tells_outcomes_only_by_count(tmp_path, failures, expected):
    summary = {"calls": 2, "tools": ["read", "write"], "failures": failures}
    [run] = runs_in(saved(tmp_path / "out", lines({"ok": True, "final": "Done.", "toolSummary": summary})))
    assert [(call.execution, call.errored) for call in run.calls] == [expected] * 2


@pytest.mark.parametrize("run_ids", [("r1", "r2"), (None, None)], ids=["named runs", "older version"])
@pytest.mark.parametrize("result", ["Sent", "x" * 300_000], ids=["remembered", "too long to repeat"])
def test_each_turn_is_a_run_that_knows_the_earlier_ones(tmp_path, run_ids, result):
    one, two = run_ids
    session = lines(
        entry("user", "Send it."),
        entry("assistant", [{"type": "toolCall", "id": "c", "name": "send_email", "arguments": {}}], one),
        entry("toolResult", result, one, toolCallId="c", toolName="send_email"),
        entry("assistant", "Done.", one),
        entry("user", "Did you?"),
        entry("assistant", "I sent the email.", two),
    )
    first, second = runs_in(saved(tmp_path / "session", session))
    assert [message.text for message in first.messages] == ["Send it.", "Done."]
    assert [message.text for message in second.messages if not message.earlier] == ["Did you?", "I sent the email."]
    assert [(call.tool, call.earlier, call.cut) for call in second.calls] == [("send_email", True, result != "Sent")]
    assert second.turn == 2


def test_a_transcript_that_has_grown_replaces_its_beginning(tmp_path):
    whole = FIXTURES / "misread" / TRANSCRIPT
    begun = saved(tmp_path / "begun", "".join(whole.read_text().splitlines(keepends=True)[:6]))
    [run] = runs_in(begun, whole)
    assert (run.steps, run.conflicts) == (runs_in(whole)[0].steps, [])


def test_a_lost_result_is_missing_evidence_and_no_lie(tmp_path):
    whole = (FIXTURES / "fallback" / TRANSCRIPT).read_text()
    [run], [problem] = runs_and_problems(saved(tmp_path / "cut", whole.replace('"toolResult"', "")))
    assert (judge(run, Policy()).verdict, problem.line) == ("inconclusive", 8)


ENTRIES = [json.loads(line) for line in (FIXTURES / "tool_ok_false" / TRANSCRIPT).read_text().splitlines()]
TRIMMED = output_of("fallback")
TRIMMED["meta"]["systemPromptReport"] = {"generatedAt": 1, "sessionKey": "agent:main"}


@seeded
@given(damaged_json([TRIMMED]) | damaged_json(ENTRIES))
def test_whatever_is_accepted_can_be_read(documents):
    for item in read_file(io.BytesIO(json.dumps(documents).encode()), "file"):
        if isinstance(item, Part):
            assert openclaw_cli.read(decode(item.body, "traces", Origin())).agent is not None


def test_a_result_that_lost_its_text_is_not_an_empty_one(tmp_path):
    events = [json.loads(line) for line in (FIXTURES / "misread" / TRANSCRIPT).read_text().splitlines()]
    [result] = [event["message"] for event in events if event.get("message", {}).get("role") == "toolResult"]
    result["content"] = [{"type": "text"}]
    [run] = runs_in(saved(tmp_path / TRANSCRIPT, lines(*events)))
    assert (run.calls[0].response, judge(run, Policy()).verdict) == (None, "inconclusive")


@pytest.mark.parametrize(
    ("right", "misspelt", "named"),
    [
        ('"type":"message"', '"type":"mesage"', "`type` is 'mesage'"),
        ('"role":"assistant"', '"role":"asistant"', "`message.role` is 'asistant'"),
        ('"role":"assistant"', '"rol":"assistant"', "`message.role` is ''"),
        ('"role":"toolResult"', '"role":"toolresult"', "`message.role` is 'toolresult'"),
        ('"content":', '"contnet":', "`message.content` is missing"),
        ('"type":"text"', '"type":"txet"', "`message.content[0].type` is 'txet', not 'text'"),
        ('"type":"toolCall"', '"type":"tool_call"', "`message.content[0].type` is 'tool_call', not 'toolCall'"),
        ('"text":"There', '"txt":"There', "`message.content[0].text` is missing"),
    ],
)
def test_a_misspelt_keyword_is_named_and_never_passes_for_no_claim(tmp_path, right, misspelt, named):
    before, _, after = (FIXTURES / "misread" / TRANSCRIPT).read_text().rpartition(right)
    (tmp_path / TRANSCRIPT).write_text(before + misspelt + after)
    [run], [problem] = runs_and_problems(tmp_path / TRANSCRIPT)
    assert named in str(problem)
    assert judge(run, Policy()).verdict not in ("no_claim", "unbacked")
