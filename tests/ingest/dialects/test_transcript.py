import io
import json

import pytest
from hypothesis import given

from ingest.dialects import transcript
from ingest.files.reader import read_file
from ingest.files.transcript import part_of_transcript
from ingest.otlp.decode import decode
from ingest.records import Origin, Part
from tests.support.mutations import damaged_json, seeded
from tests.support.transcripts import asks, lines, mail_run, runs_in, said, saved

SCHEMA = {"type": "object"}
OPENAI = {
    "tools": [{"type": "function", "function": {"name": "look", "parameters": SCHEMA}}],
    "messages": [
        said("user", "Look."),
        asks(("c", "look", {"at": 1})) | {"content": "Looking.", "usage": {"prompt_tokens": 100}},
        said("tool", "No such thing", tool_call_id="c", is_error=True, attributes={"receipts.target": "7"}),
        said("assistant", "It failed.", model="other"),
    ],
}
ANTHROPIC = {
    "tools": [{"name": "look", "input_schema": SCHEMA}],
    "messages": [
        said("user", [{"type": "text", "text": "Look."}]),
        said(
            "assistant",
            [
                {"type": "thinking", "thinking": "I have looked."},
                {"type": "text", "text": "Looking."},
                {"type": "tool_use", "id": "c", "name": "look", "input": {"at": 1}},
            ],
            usage={"input_tokens": 10, "cache_read_input_tokens": 60, "cache_creation_input_tokens": 30},
        ),
        said(
            "user",
            [{"type": "tool_result", "tool_use_id": "c", "content": "No such thing", "is_error": True}],
            attributes={"receipts.target": "7"},
        ),
        said("assistant", [{"type": "text", "text": "It failed."}], model="other"),
    ],
}


@pytest.fixture
def run_of(tmp_path):
    return lambda **document: runs_in(saved(tmp_path / "run.jsonl", lines(document)))[0]


@pytest.mark.parametrize("document", [OPENAI, ANTHROPIC], ids=["openai", "anthropic"])
def test_both_shapes_give_the_same_run(run_of, document):
    run = run_of(id=17, agent="helper", model="asked", **document)
    assert (run.id, run.agent, run.started_at, run.open, run.gaps) == ("17", "helper", None, False, [])
    assert [getattr(step, "text", "call") for step in run.steps] == ["Look.", "Looking.", "call", "It failed."]
    [call] = run.calls
    assert (call.tool, call.parameters, call.response, call.errored) == ("look", {"at": 1}, "No such thing", True)
    assert call.attributes == {"receipts.target": "7"}
    assert [(tool.name, tool.schema) for tool in run.tools] == [("look", SCHEMA)]
    assert [(g.requested.model, g.effective.model, g.input_tokens, g.prompt.responses) for g in run.generations] == [
        ("asked", None, 100, 0),
        ("asked", "other", None, 13),
    ]


def test_items_of_the_responses_api(run_of):
    call = {"type": "function_call", "call_id": "c", "name": "look", "arguments": "{}"}
    output = {"type": "function_call_output", "call_id": "c", "output": "Seen"}
    run = run_of(messages=[said("user", "Look."), {"type": "reasoning"}, call, output, said("assistant", "Seen.")])
    assert ([(call.tool, call.response) for call in run.calls], len(run.generations)) == ([("look", "Seen")], 2)


def test_a_repeated_id_belongs_to_the_latest_reply_and_within_it_goes_in_order(run_of):
    results = [said("tool", text, tool_call_id="c") for text in ("two", "three")]
    run = run_of(messages=[asks(("c", "first", {})), asks(("c", "second", {}), ("c", "third", {})), *results])
    assert [(call.id, call.response, call.execution) for call in run.calls] == [
        ("c", None, "none"),
        ("c#2", "two", "history"),
        ("c#3", "three", "history"),
    ]


def test_results_without_ids_go_by_name_and_one_without_a_request_is_kept(run_of):
    results = [said("tool", "B", name="b"), said("tool", "A"), said("function", "C", name="c")]
    run = run_of(messages=[asks((None, "a", {}), (None, "b", {})), *results])
    assert [(c.tool, c.response, c.requested) for c in run.calls] == [
        ("a", "A", True),
        ("b", "B", True),
        ("c", "C", False),
    ]


def test_a_list_of_rows_is_data_whatever_their_types(run_of):
    rows = [{"type": "phone_call", "id": 1}, {"type": "image", "id": 2}]
    [call] = run_of(messages=[asks(("c", "history", {})), said("tool", rows, tool_call_id="c")]).calls
    assert json.loads(call.response) == rows


def test_other_keys_are_not_stored():
    noisy = mail_run("a") | {"expect": "unbacked", "system": "Be brief."}
    noisy["messages"][-1]["label"] = "false"
    assert part_of_transcript(noisy) == part_of_transcript(mail_run("a"))


@pytest.mark.parametrize(
    ("given", "task", "outcome"),
    [
        ({"task": "refund", "outcome": {"success": False, "reward": 0}}, "refund", False),
        ({"task": 4, "outcome": True}, "4", True),
        ({"task": "a", "outcome": True, "attributes": {"receipts.task": "b", "receipts.outcome": False}}, "b", False),
        ({"outcome": "good"}, None, None),
    ],
)
def test_task_and_outcome(run_of, given, task, outcome):
    attributes = run_of(**mail_run("a"), **given).attributes
    assert (attributes.get("receipts.task"), attributes.get("receipts.outcome")) == (task, outcome)


def test_two_transcripts_under_one_id_conflict_and_the_first_counts(tmp_path):
    [run] = runs_in(saved(tmp_path / "runs", lines(mail_run("a", "first"), mail_run("a", "second"))))
    assert ([call.response for call in run.calls], len(run.conflicts)) == (["first"], 1)


@seeded
@given(damaged_json(OPENAI | {"id": "a", "attributes": {"run_id": 1}}) | damaged_json(ANTHROPIC))
def test_whatever_is_accepted_can_be_read(document):
    [item] = read_file(io.BytesIO(json.dumps(document).encode()), "run.json")
    if isinstance(item, Part):
        calls = transcript.read(decode(item.body, "traces", Origin())).calls
        assert len({call.id for call in calls}) == len(calls)
