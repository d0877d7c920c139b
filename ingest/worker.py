"""Takes due marks and judges their runs. A mark is deleted in the transaction that stores its result."""

import logging
import threading
import time
from collections import defaultdict
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

import psycopg
from django.db import InterfaceError, OperationalError, connection, transaction

from ingest import sql
from ingest.judging.batch import Batch, Due
from ingest.models import SetAside
from ingest.rejudge import advance_rejudge
from ingest.store import DUE_CHANNEL, mark_due
from receipts.models import Project

logger = logging.getLogger(__name__)

BATCH_MARKS = 128
BATCH_BYTES = 8 * 2**20
IDLE_SECONDS = 0.25
# Citus shows a mark before its chunk: for a moment, or after a crash until it has recovered the commit.
LONGEST_COMMIT = timedelta(minutes=5)

_TAKE_MARKS = """
    SELECT id, project_id, trace_id, digest, size, live FROM ingest_duemark ORDER BY id LIMIT %s FOR UPDATE SKIP LOCKED
"""
_REQUEUE = """
    INSERT INTO ingest_duemark (project_id, trace_id, digest, size, live, marked_at)
    SELECT project_id, trace_id, digest, size, live, marked_at FROM ingest_duemark
    WHERE id = ANY(%b::bigint[]) AND marked_at > now() - %s RETURNING id
"""
_RESTED = "SELECT project_id, trace_id FROM ingest_trace WHERE deferred_until <= now() LIMIT 1000"
_WAKE = """
    UPDATE ingest_trace SET deferred_until = NULL
    WHERE project_id = %s AND trace_id = %s AND deferred_until IS NOT NULL RETURNING deferred_live
"""


class Mark(NamedTuple):
    id: int
    project_id: int
    trace_id: bytes
    digest: bytes | None
    size: int
    live: bool


def judge_due() -> int:
    """Judges one batch, and returns how many marks it settled."""
    with transaction.atomic():
        marks = _within_bytes([Mark(*row) for row in sql.execute(_TAKE_MARKS, [BATCH_MARKS])])
        if not marks:
            return 0
        due: dict[int, dict[bytes, Due]] = defaultdict(lambda: defaultdict(Due))
        for mark in marks:
            trace = due[mark.project_id][mark.trace_id]
            if mark.digest:
                trace.unread.add(mark.digest)
            trace.whole |= mark.digest is None
            trace.live |= mark.live
        for project in Project.objects.filter(pk__in=due).order_by("pk"):
            _judge_or_set_aside(project, dict(due[project.pk]))
        unread = [mark.id for mark in marks if mark.digest in due[mark.project_id][mark.trace_id].unread]
        requeued = sql.execute(_REQUEUE, [unread, LONGEST_COMMIT]) if unread else []
        sql.execute("DELETE FROM ingest_duemark WHERE id = ANY(%b::bigint[])", [[mark.id for mark in marks]])
    return len(marks) - len(requeued)


def _within_bytes(marks: list[Mark]) -> list[Mark]:
    size = 0
    for count, mark in enumerate(marks):
        if size > BATCH_BYTES:
            return marks[:count]
        size += mark.size
    return marks


def _judge_or_set_aside(project: Project, due: dict[bytes, Due]) -> None:
    """A trace that breaks its batch is found by halving, so that it blocks no other."""
    try:
        with transaction.atomic():
            Batch(project, due).judge()
    except (OperationalError, InterfaceError):
        raise
    except Exception as error:
        traces = list(due.items())
        if len(traces) > 1:
            _judge_or_set_aside(project, dict(traces[::2]))
            _judge_or_set_aside(project, dict(traces[1::2]))
            return
        logger.exception("A trace was set aside")
        traces[0][1].unread.clear()
        reason = f"Its result could not be stored: {type(error).__name__}."
        SetAside.objects.update_or_create(project=project, run_id=traces[0][0].hex(), defaults={"reason": reason})


def wake_rested() -> None:
    """Marks as due the long runs whose rest is over."""
    for project_id, trace_id in sql.execute(_RESTED):
        with transaction.atomic():
            for (live,) in sql.execute(_WAKE, [project_id, trace_id]):
                mark_due(project_id, [trace_id], live)


def run_forever(stop: threading.Event) -> None:
    while not stop.is_set():
        try:
            _work_while_connected(stop)
        except (OperationalError, InterfaceError, psycopg.OperationalError) as error:
            logger.warning("The worker lost the database (%s), and will try again", type(error).__name__)
            with suppress(InterfaceError):
                connection.close()
            stop.wait(0.5)


def _work_while_connected(stop: threading.Event) -> None:
    with psycopg.connect(**connection.get_connection_params(), autocommit=True) as listener:
        listener.execute(f"LISTEN {DUE_CHANNEL}")
        woken_at = 0.0
        while not stop.is_set():
            if time.monotonic() - woken_at > IDLE_SECONDS:
                wake_rested()
                woken_at = time.monotonic()
            busy = judge_due() > 0 or advance_rejudge()
            for _ in listener.notifies(timeout=0 if busy else IDLE_SECONDS, stop_after=1):
                pass
