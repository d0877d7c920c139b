"""Takes due marks and judges their runs. A mark is deleted in the transaction that stores its result."""

import logging
import threading
import time
from collections import defaultdict
from contextlib import suppress
from typing import Any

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

_TAKE_MARKS = """
    SELECT id, project_id, trace_id, digest, size, live FROM ingest_duemark ORDER BY id LIMIT %s FOR UPDATE SKIP LOCKED
"""
_RESTED = "SELECT project_id, trace_id FROM ingest_trace WHERE deferred_until <= now() LIMIT 1000"
_WAKE = """
    UPDATE ingest_trace SET deferred_until = NULL
    WHERE project_id = %s AND trace_id = %s AND deferred_until IS NOT NULL RETURNING deferred_live
"""


def judge_due() -> int:
    """Judges one batch, and returns the number of its marks."""
    with transaction.atomic():
        marks = _within_bytes(sql.execute(_TAKE_MARKS, [BATCH_MARKS]))
        if not marks:
            return 0
        due: dict[int, dict[bytes, Due]] = defaultdict(lambda: defaultdict(Due))
        for _, project_id, trace_id, digest, _, live in marks:
            trace = due[project_id][trace_id]
            trace.digests += [digest] if digest else []
            trace.whole |= digest is None
            trace.live |= live
        for project in Project.objects.filter(pk__in=due).order_by("pk"):
            _judge_or_set_aside(project, dict(due[project.pk]))
        sql.execute("DELETE FROM ingest_duemark WHERE id = ANY(%b::bigint[])", [[mark[0] for mark in marks]])
    return len(marks)


def _within_bytes(marks: list[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    size = 0
    for count, mark in enumerate(marks):
        if size > BATCH_BYTES:
            return marks[:count]
        size += mark[4]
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
