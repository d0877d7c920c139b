from datetime import UTC, datetime, timedelta

import msgspec
import pytest

from ingest.backlog import Status, status_of
from ingest.chunks import read_chunks
from ingest.evidence_of_run import evidence_of
from ingest.models import Chunk, Feed, Trace
from ingest.otlp.split import split
from ingest.privacy.erasure import erase_conversation, erase_run
from ingest.privacy.retention import apply_retention
from ingest.rejudge import advance_rejudge, queue_rejudge
from ingest.store import store
from receipts.models import JudgedRun, Note, Pin, StoredReceipt
from receipts.models.queries.counts import tallies_of
from receipts.models.queries.filters import RunFilter
from receipts.models.queries.listing import runs_of
from tests.support.stored import agent_run, body_of, judge_all, send


def totals(project):
    return tallies_of(project, RunFilter(), "model", "week")


def verdicts():
    return dict(JudgedRun.objects.values_list("run_id", "verdict"))


def age_everything(days):
    for model in (Chunk, Trace, JudgedRun):
        model.objects.update(received_at=datetime.now(UTC) - timedelta(days=days))


def keep(project, **days):
    type(project).objects.filter(pk=project.pk).update(**days)
    apply_retention()


def in_one_trace(outer, inner):
    for span in inner:
        span.trace_id = outer[0].trace_id
    inner[-1].parent_span_id = outer[-1].span_id
    return outer + inner


def all_stored(project, trace_id):
    return b"".join(chunk.part.body for chunk in read_chunks(project.pk, [trace_id]))


def test_an_erased_run_leaves_nothing_behind(project):
    send(project, agent_run("kept"))
    before = totals(project), status_of([project])
    send(project, agent_run("gone"))
    Note.objects.create(project=project, run_id="gone", text="A customer's name")
    assert erase_run(project, "gone") == 1
    assert (totals(project), status_of([project])) == before
    assert [model.objects.count() for model in (Chunk, Trace, Feed, StoredReceipt, Note)] == [1, 1, 1, 1, 0]
    assert erase_run(project, "gone") == 0


def test_erasing_a_run_with_unjudged_spans_leaves_nothing_pending(project):
    spans = agent_run()
    send(project, spans[:-1])
    store(project, split(body_of(spans[-1:]), "traces").parts, "http")
    erase_run(project, spans[0].trace_id.hex())
    judge_all()
    assert (status_of([project]), Chunk.objects.count()) == (Status(spans=0, runs=0, pending=0), 0)


def test_a_conversation_is_erased_whole(project):
    send(
        project,
        *(agent_run(f"{name}{turn}", attributes={"gen_ai.conversation.id": name}) for name in "ab" for turn in "12"),
    )
    assert erase_conversation(project, "a") == 2
    assert sorted(verdicts()) == ["b1", "b2"]


@pytest.mark.parametrize("gone, kept", [("outer", "inner"), ("inner", "outer")])
def test_a_run_is_erased_from_a_trace_that_it_shares(project, gone, kept):
    spans = in_one_trace(
        *(agent_run(name, request=f"Email ana@example.com the {name}-secret") for name in ("outer", "inner"))
    )
    send(project, spans)
    erase_run(project, gone)
    judge_all()
    stored = all_stored(project, spans[0].trace_id)
    assert gone.encode() not in stored
    assert f"{kept}-secret".encode() in stored
    assert list(JudgedRun.objects.values_list("run_id", "verdict", "open")) == [(kept, "backed", False)]


def test_retention_is_off_until_set(project):
    send(project, agent_run())
    age_everything(9000)
    apply_retention()
    assert Chunk.objects.count() == 1


def test_expired_content_goes_while_verdicts_and_totals_stay(project):
    then = datetime.now(UTC) - timedelta(days=10)
    send(
        project, agent_run("old", calls=[], answer="I sent the email to Zelda.", at=then), agent_run("pinned", at=then)
    )
    Pin.objects.create(project=project, run_id="pinned")
    age_everything(10)
    send(project, agent_run("new"))
    before = totals(project), verdicts()
    keep(project, keep_content_days=7)
    queue_rejudge(project)
    while advance_rejudge():
        judge_all()
    assert (totals(project), verdicts()) == before
    assert Chunk.objects.count() == 2
    old = JudgedRun.objects.get(frozen=True)
    assert b"Zelda" not in msgspec.json.encode([old.claim, evidence_of(old).receipt])
    assert [claim.verdict for claim in old.receipt.claims] == ["unbacked"]
    assert not runs_of(project, RunFilter(text="zelda")).exists()
    assert runs_of(project, RunFilter({"verdict": ["unbacked"]})).get() == old


def test_a_late_span_does_not_thaw_a_frozen_run_and_expires_in_turn(project):
    spans = agent_run("r")
    send(project, spans)
    age_everything(10)
    keep(project, keep_content_days=7)
    send(project, spans[2:])
    assert list(JudgedRun.objects.values_list("verdict", "frozen")) == [("backed", True)]
    age_everything(10)
    apply_retention()
    assert not Chunk.objects.exists()


def test_expired_runs_go_while_pinned_ones_and_the_totals_stay(project):
    send(project, *(agent_run(name, at=datetime.now(UTC) - timedelta(days=40)) for name in ("old", "pinned", None)))
    Pin.objects.create(project=project, run_id="pinned")
    age_everything(40)
    before = totals(project)
    keep(project, keep_runs_days=30)
    assert (list(verdicts()), totals(project)) == (["pinned"], before)
    assert status_of([project]) == Status(spans=4, runs=1, pending=0)


def test_a_pin_keeps_only_its_own_part_of_a_shared_trace(project):
    spans = in_one_trace(agent_run("outer"), agent_run("inner"))
    send(project, spans)
    Pin.objects.create(project=project, run_id="outer")
    age_everything(10)
    keep(project, keep_content_days=7)
    assert b"inner" not in all_stored(project, spans[0].trace_id)
    assert evidence_of(JudgedRun.objects.get(run_id="outer")).receipt.calls[0].response


def test_imported_history_is_as_old_as_its_import(project):
    send(project, agent_run(at=datetime(2021, 1, 1, tzinfo=UTC)), route="import")
    keep(project, keep_runs_days=30)
    assert Chunk.objects.count() == JudgedRun.objects.count() == 1
