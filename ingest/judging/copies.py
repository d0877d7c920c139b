"""Two instrumentations can record one provider response in two traces. Only the fuller run counts in rates."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple

from ingest import sql
from ingest.judging.rows import Row

_SELECT_OWNERS = """
    SELECT key, span_count, run_id, started_at, ended_at FROM receipts_responseowner
    WHERE project_id = %s AND key = ANY(%b::bigint[])
"""
_SET_OWNERS = """
    INSERT INTO receipts_responseowner (project_id, key, span_count, run_id, started_at, ended_at)
    SELECT %s::bigint, * FROM unnest(%b::bigint[], %b::int[], %b::text[], %b::timestamptz[], %b::timestamptz[])
    ON CONFLICT (project_id, key) DO UPDATE SET span_count = excluded.span_count, run_id = excluded.run_id,
        started_at = excluded.started_at, ended_at = excluded.ended_at
"""


class Owner(NamedTuple):
    span_count: int
    run_id: str
    started_at: datetime
    ended_at: datetime

    def overlaps(self, other: "Owner") -> bool:
        """Records of one response overlap in time. A cache or a scripted model repeats an id at other times."""
        return self.run_id != other.run_id and self.started_at <= other.ended_at and other.started_at <= self.ended_at


def settle_copies(project_id: int, rows: Collection[Row], gone: Collection[str]) -> set[str]:
    """Clears `counted` on the rows that are copies, and returns the stored runs that have now become copies."""
    keys = {key for row in rows for key in row["response_keys"]}
    if not keys:
        return set()
    stored = sql.execute(_SELECT_OWNERS, [project_id, list(keys)])
    owners = {key: Owner(*owner) for key, *owner in stored if owner[1] not in gone}
    changed, displaced = set(), set()
    for row in sorted(rows, key=_as_owner, reverse=True):
        run, lost = _as_owner(row), 0
        for key in row["response_keys"]:
            rival = owners.get(key)
            if rival and rival.overlaps(run):
                if rival > run:
                    lost += 1
                    continue
                displaced.add(rival.run_id)
            owners[key] = run
            changed.add(key)
        row["counted"] = not lost or lost < len(row["response_keys"])
    if changed:
        sql.execute(_SET_OWNERS, [project_id, *sql.columns_of((key, *owners[key]) for key in changed)])
    return displaced - {row["run_id"] for row in rows}


def _as_owner(row: Row) -> Owner:
    ended_at = row["started_at"] + timedelta(milliseconds=row["duration_ms"] or 0)
    return Owner(row["span_count"], row["run_id"], row["started_at"], ended_at)
