import gzip
import json

from google.protobuf.json_format import MessageToDict
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.support.otlp_bodies import any_value, logs_body, span, traces_body
from tests.support.transcripts import lines, mail_run, runs_and_problems, runs_in, saved


def tool(trace, name, run_id="shared"):
    attributes = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name, "receipts.run.id": run_id}
    return traces_body(span(trace, trace, attributes, start_time_unix_nano=1_700_000_000 * 10**9 + trace))


def as_json(body):
    return MessageToDict(ExportTraceServiceRequest.FromString(body))


def test_a_run_is_joined_across_files_of_different_kinds(tmp_path):
    metrics = {"resourceMetrics": []}
    shared, alone, transcript = runs_in(
        saved(tmp_path / "a.pb.gz", gzip.compress(tool(1, "first"))),
        saved(tmp_path / "b.jsonl", lines(as_json(tool(2, "other", "alone")), metrics, mail_run("mail"))),
        saved(tmp_path / "c.json", json.dumps(as_json(tool(3, "second")), indent=1)),
    )
    assert [call.tool for call in shared.calls] == ["first", "second"]
    assert (shared.started_at.year, alone.id, transcript.id) == (2023, "alone", "mail")


def test_a_file_given_twice_counts_once(tmp_path):
    paths = saved(tmp_path / "a.pb", tool(1, "first")), saved(tmp_path / "b", lines(mail_run("a"), mail_run(None)))
    assert runs_in(*paths, *paths) == runs_in(*paths)


def test_logs_are_told_by_their_name(tmp_path):
    choice = {"event_name": "gen_ai.choice", "body": any_value({"message": {"content": "Hello."}})}
    body = logs_body({"trace_id": (1).to_bytes(16), "span_id": (1).to_bytes(8)} | choice)
    spans = saved(tmp_path / "01.traces.pb", traces_body(span(1, 1, {"gen_ai.operation.name": "chat"})))
    [run] = runs_in(saved(tmp_path / "01.logs.pb", body), spans)
    assert run.messages[-1].text == "Hello."
    _, [problem] = runs_and_problems(saved(tmp_path / "events.pb", body))
    assert "*.logs.pb" in problem.message


def test_a_missing_file_and_a_folder_are_problems(tmp_path):
    runs, problems = runs_and_problems(tmp_path / "absent", tmp_path, saved(tmp_path / "a.pb", tool(1, "first")))
    assert (len(runs), [problem.message for problem in problems]) == (
        1,
        ["No such file or directory", "Is a directory"],
    )
