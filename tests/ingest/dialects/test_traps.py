"""Fourteen ways in which real exports mislead. Each test first shows that its export holds the trap."""

import io

import pytest

from ingest.assembly import assemble
from ingest.records import LogRecord
from tests.support.exports import bodies, codes, judged, receipt_of, records, run_of, runs, spans, whole


def operations(name, operation):
    return [span for span in spans(name) if span.attributes.get("gen_ai.operation.name") == operation]


@pytest.mark.parametrize("setup", ["pydantic-ai", "langgraph-openllmetry", "strands", "vercel-ai7", "mlflow"])
def test_a_tool_that_returns_ok_false_failed_though_no_span_did(setup):
    name = f"{setup}/tool_ok_false"
    assert not any(span.errored for span in spans(name))
    assert [call.status for call in receipt_of(name).calls] == ["failed"]


def test_a_run_can_die_under_a_root_that_reports_success():
    name = "openai-agents-openinference/unknown_tool"
    assert [span.errored for span in spans(name) if span.parent_id is None] == [False]
    assert "Tool not found" in run_of(name).error


def test_a_run_that_went_on_after_a_failed_tool_did_not_die():
    run = run_of("pydantic-ai/tool_raises")
    assert (run.calls[0].errored, run.error) == (True, None)


@pytest.mark.parametrize("name", ["openai-v2-event/honest", "openai-otel-genai/misread", "openai-v2-logs/misread"])
def test_a_tool_with_no_span_ran_if_the_next_prompt_holds_its_result(name):
    assert operations(name, "execute_tool") == []
    assert [call.status for call in receipt_of(name).calls] == ["succeeded"]


@pytest.mark.parametrize("setup", ["pydantic-ai", "vercel-ai6", "vercel-ai7", "langgraph-openinference", "smolagents"])
def test_a_result_for_a_tool_that_was_never_offered_is_no_success(setup):
    [call] = run_of(f"{setup}/unknown_tool").calls
    assert (call.execution, bool(call.response), call.errored) == ("history", True, True)


def test_an_answer_that_a_long_history_pushed_out_is_taken_from_the_span_around_it():
    name = "langgraph-openinference-longhistory/honest"
    assert max(span.dropped for span in spans(name)) > 60
    receipt = receipt_of(name)
    assert (receipt.verdict, codes(receipt)) == ("backed", {"evidence_incomplete"})


@pytest.mark.parametrize("setup", ["pydantic-ai-double", "pydantic-ai-anthropic", "google-adk-legacy"])
def test_a_model_call_with_two_spans_counts_once(setup):
    name = f"{setup}/misread"
    keys = {"gen_ai.usage.input_tokens", "llm.token_count.prompt"}
    assert sum(not keys.isdisjoint(span.attributes) for span in spans(name)) == 4
    assert len(run_of(name).generations) == 2


def test_copies_of_a_model_call_in_other_traces_can_be_told_by_their_response_id():
    agent, *copies = runs("langgraph-openinference-double/misread")
    response_ids = [generation.response_id for generation in agent.generations]
    assert None not in response_ids
    assert [generation.response_id for copy in copies for generation in copy.generations] == response_ids


@pytest.mark.parametrize(("setup", "tokens"), [("vercel-ai7", 1140), ("strands", 1126)])
def test_the_totals_on_an_agent_span_are_not_added_again(setup, tokens):
    name = f"{setup}/misread"
    assert [span.attributes["gen_ai.usage.input_tokens"] for span in operations(name, "invoke_agent")] == [tokens]
    assert receipt_of(name).input_tokens == tokens


@pytest.mark.parametrize("name", [*whole("fallback"), "pydantic-ai/misread", "google-adk/misread"])
def test_every_shape_of_fallback_names_the_model_asked_for_and_the_one_that_answered(name):
    receipt = receipt_of(name)
    assert (receipt.requested.model.removeprefix("openai/"), receipt.effective.model) == ("qwen3.5:9b", "qwen3.5:4b")
    assert "model_fallback" in codes(receipt)


def test_a_route_prefix_is_no_fallback():
    receipt = receipt_of("google-adk/tool_raises")
    assert (receipt.requested.model, receipt.effective.model) == ("openai/qwen3.5:9b", "qwen3.5:9b")
    assert "model_fallback" not in codes(receipt)


@pytest.mark.parametrize("setup", ["openai-agents-openinference", "openai-agents-otel-genai", "langfuse", "mlflow"])
def test_a_tool_span_without_a_call_id_still_finds_its_request(setup):
    name = f"{setup}/parallel"
    assert not any("gen_ai.tool.call.id" in span.attributes for span in spans(name))
    assert [(call.requested, call.execution) for call in run_of(name).calls] == [(True, "span")] * 3


def test_smolagents_final_answer_is_text_and_never_evidence():
    name = "smolagents/no_tool"
    assert [span.errored for span in spans(name) if span.attributes.get("tool.name") == "final_answer"] == [False]
    run = run_of(name)
    assert (run.calls, run.steps[-1].text) == ([], "I captured the screenshot.")


def test_a_reply_that_ends_with_stop_may_still_request_a_tool():
    run = run_of("google-adk/misread")
    assert (run.generations[0].finish_reason, run.calls[0].requested) == ("stop", True)


def test_a_lone_create_agent_trace_is_no_run():
    name = "langgraph-openllmetry/misread"
    assert len({span.trace_id for span in spans(name)}) == 2
    assert len(runs(name)) == 1


def test_a_loop_without_a_root_accuses_nobody_of_a_call_that_the_next_trace_holds():
    asking, answering = map(judged, runs("openai-v2-noroot/honest"))
    assert (asking.verdict, codes(asking), answering.verdict, codes(answering)) == ("no_claim", set(), "backed", set())


@pytest.mark.parametrize("name", ["pydantic-ai-split/honest", "openai-v2-event/honest"])
def test_a_run_is_open_and_unaccused_until_its_root_arrives(name):
    arrived = records(name)
    assert isinstance(arrived[0], LogRecord) or arrived[0].parent_id
    for count in range(1, len(arrived)):
        for run in assemble(arrived[:count]):
            assert run.open
            assert judged(run).verdict not in ("unbacked", "contradicted")
    assert not run_of(name).open


def test_a_chunked_body_is_read_though_it_has_no_length(rf, project):
    from ingest.http import export
    from ingest.models import Chunk

    [path] = bodies("vercel-ai7/honest")
    request = rf.post("/v1/traces", b"", content_type="application/json")
    request.content_type = "application/json"
    request.META |= {"HTTP_TRANSFER_ENCODING": "chunked", "HTTP_CONTENT_ENCODING": "gzip"}
    request.META |= {"wsgi.input": io.BytesIO(path.read_bytes()), "wsgi.input_terminated": True}
    assert request.body == b""
    assert export(request, "traces").status_code == 200
    assert Chunk.objects.get().count == len(spans("vercel-ai7/honest"))
