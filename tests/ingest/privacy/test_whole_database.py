"""What is masked, erased or expired is in no table at all."""

from datetime import UTC, datetime, timedelta

import msgspec
import pytest
from opentelemetry.proto.common.v1.common_pb2 import AnyValue, KeyValue, KeyValueList

from ingest.models import Chunk, Trace
from ingest.privacy.erasure import erase_conversation, erase_run
from ingest.privacy.retention import apply_retention
from receipts.client.run_ids import to_path
from receipts.models import JudgedRun, Project
from tests.support.batteries import attempts, report_of
from tests.support.dumps import tables_holding
from tests.support.stored import agent_run, judge_all, send

WORD = "Quetzalcoatl"
SENT = {"expected": {"delivered": True}, "after": {"delivered": True}}


def post(client, path, body):
    return client.post(f"/api/v1{path}", msgspec.json.encode(body), content_type="application/json")


def mask(project, patterns):
    project.mask_patterns = patterns
    project.save()


def talk_about(client, project, word, **names):
    declared = {
        "receipts.decision": {"action": "ask", "missing_field": word, "reason_code": word},
        "receipts.interpreted": {word: word},
        "receipts.claims": [{"text": f"I wrote to {word}."}],
        "receipts.task": names.get("agent"),
    }
    calls = [(names.get("agent", "send_email"), {"to": word}, {"ok": False, "error": f"No mailbox for {word}"})]
    send(project, agent_run("r", f"I emailed {word}.", calls, f"Email {word}.", attributes=declared, **names))
    post(client, "/runs/r/observations", {"after": {word: word}, "source": word})
    post(client, "/batteries", report_of("1", attempts("-", run_id="r", reason=f"It said {word}.")))
    judge_all()


def test_a_masked_word_is_stored_nowhere(client, project):
    mask(project, "Quetzal[a-z]+")
    talk_about(client, project, WORD)
    client.post("/runs/r/notes/", {"text": WORD})
    post(client, "/batteries", report_of("2", agent=f"agent --key {WORD}"))
    statement = {"text": WORD, "votes": {WORD: 0.5}}
    round_id = post(client, "/consensus/rounds", {"title": WORD, "statements": [statement]}).json()["id"]
    found = {"claimed": {"content": "a"}, "actual": {"content": [WORD]}, "detail": WORD, "corroborated": False}
    result = {"probe": {"probe": "file", "path": "a"}, "result": {"probe": "file", "severity": "error", **found}}
    assert post(client, f"/consensus/rounds/{round_id}/statements/1/result", result).json()["standing"] == "rejected"
    assert tables_holding(WORD) == set()
    assert {"receipts_note", "consensus_statement", "batteries_batteryrun", "ingest_chunk"} <= tables_holding("masked")


def test_keys_and_numbers_of_a_map_are_masked_as_in_json_text(client, project):
    mask(project, "Quetzal[a-z]+\n[0-9]{16,}")
    cards = {WORD: 4111111111111111, "largest": 2**63 - 1}
    spans = agent_run("r", calls=[("pay", cards, {"ok": True})])
    pairs = [KeyValue(key=key, value=AnyValue(int_value=number)) for key, number in cards.items()]
    spans[1].attributes.add(key="receipts.interpreted").value.kvlist_value.CopyFrom(KeyValueList(values=pairs))
    send(project, spans)
    call = client.get("/api/v1/runs/r").json()["calls"][0]
    assert {key: int(number) for key, number in call["interpreted"].items()} == call["parameters"]
    assert tables_holding(WORD) == tables_holding("4111111111111111") == set()


def test_a_probe_that_holds_a_secret_is_refused(client, project):
    probe = {"probe": "http_endpoint", "url": "https://app:hunter2@shop.example/"}
    answer = post(client, "/consensus/rounds", {"statements": [{"text": "It is up.", "score": 0.5, "probe": probe}]})
    assert (answer.status_code, "statement 1" in answer.json()["detail"]) == (400, True)
    assert tables_holding("It is up.") == set()


@pytest.mark.parametrize("spelling", ["sent", "shown"])
def test_masked_ids_still_name_their_run(client, project, spelling):
    mask(project, "[0-9]{6,}\ncall_1")
    send(project, *(agent_run(f"order {n}", attributes={"gen_ai.conversation.id": n}) for n in ("582130", "582131")))
    run = JudgedRun.objects.earliest("started_at")
    run_id = "order 582130" if spelling == "sent" else run.run_id
    call = run.receipt.calls[0].id
    assert post(client, f"/runs/{to_path(run_id)}/observations", SENT | {"call": call}).status_code == 202
    judge_all()
    receipt = client.get(f"/api/v1/runs/{to_path(run_id)}").json()
    assert (receipt["verdict"], receipt["observations"][0]["call"]) == ("verified", call)
    assert tables_holding("582130") == set()
    assert erase_run(project, run_id) == 1
    assert erase_conversation(project, "582131" if spelling == "sent" else JudgedRun.objects.get().conversation_id) == 1


def test_an_erased_run_leaves_neither_words_nor_names(client, project):
    send(project, agent_run("kept"))
    talk_about(client, project, WORD, agent=WORD, model=WORD)
    client.post("/runs/r/notes/", {"text": WORD})
    assert {"receipts_daytotal", "receipts_storedreceipt", "batteries_storedattempt"} <= tables_holding(WORD)
    erase_run(project, "r")
    assert tables_holding(WORD) == set()
    assert "receipts_daytotal" in tables_holding("mailer")


@pytest.mark.parametrize("setting", ["keep_content_days", "keep_runs_days"])
def test_an_expired_run_leaves_no_words(client, project, setting):
    talk_about(client, project, WORD)
    for model in (Chunk, Trace, JudgedRun):
        model.objects.update(received_at=datetime.now(UTC) - timedelta(days=10))
    JudgedRun.objects.update(started_at=datetime.now(UTC) - timedelta(days=10))
    Project.objects.update(**{setting: 7})
    apply_retention()
    assert tables_holding(WORD) == set()
    assert client.get("/runs/r/").status_code == (200 if setting == "keep_content_days" else 404)
