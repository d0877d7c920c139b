"""Locks that last until the transaction ends. All writers take them in one order: traces, runs, the project's total."""

from collections.abc import Iterable
from zlib import crc32

from ingest import sql

_LOCK = "SELECT pg_advisory_xact_lock(%s::int, name) FROM unnest(%b::int[]) AS name"
_ADD_TO_TOTAL = """
    INSERT INTO receipts_projecttotal AS old (project_id, spans, runs, sequence) VALUES (%s, %s, %s, %s)
    ON CONFLICT (project_id) DO UPDATE
    SET spans = old.spans + excluded.spans, runs = old.runs + excluded.runs, sequence = old.sequence + excluded.sequence
    RETURNING sequence
"""
_EVERYTHING = -1
# Postgres keeps a few thousand locks in all, and one trace may name any number of runs.
_MOST_LOCKS = 500


def lock_traces(project_id: int, trace_ids: Iterable[bytes]) -> None:
    _lock(2 * project_id, trace_ids)


def lock_runs(project_id: int, run_ids: Iterable[str]) -> None:
    _lock(2 * project_id + 1, (run_id.encode() for run_id in run_ids))


def lock_total(project_id: int, spans: int, runs: int, judged: int = 0) -> int:
    """Adds to the project's total, and returns the place in the order of judging before the first of `judged`."""
    sql.execute(_LOCK, [-project_id, [0]])  # the one that `settled_sequence` waits for
    sequence: int = sql.execute(_ADD_TO_TOTAL, [project_id, spans, runs, judged])[0][0]
    return sequence - judged


def _lock(kind: int, names: Iterable[bytes]) -> None:
    hashes = {crc32(name) >> 1 for name in names}
    if len(hashes) > _MOST_LOCKS:
        sql.execute(_LOCK, [kind, [_EVERYTHING]])
    else:
        sql.execute("SELECT pg_advisory_xact_lock_shared(%s::int, %s::int)", [kind, _EVERYTHING])
        sql.execute(_LOCK, [kind, sorted(hashes)])
