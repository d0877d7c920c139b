"""Why a request was turned away, told to its sender and counted for the ingest health page."""

from typing import Literal

from ingest import sql

Reason = Literal["bad_body", "too_large", "wrong_type", "backlog", "records_refused", "not_allowed", "database_down"]

_COUNT = """
    INSERT INTO ingest_refusalcount AS old (project_id, hour, reason, count, latest_message)
    VALUES (%s, date_trunc('hour', now()), %s, %s, %s)
    ON CONFLICT (project_id, hour, reason)
    DO UPDATE SET count = old.count + excluded.count, latest_message = excluded.latest_message
"""


class Refusal(Exception):
    def __init__(self, status: int, message: str, reason: Reason = "bad_body") -> None:
        super().__init__(message)
        self.status = status  # as in HTTP
        self.message = message
        self.reason = reason


def count_refusal(project_id: int, reason: Reason, message: str, count: int = 1) -> None:
    sql.execute(_COUNT, [project_id, reason, count, sql.storable(message, 500)])
