"""Span times, where they can be believed."""

from datetime import UTC, datetime, timedelta

from ingest.records import Span

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# From 1971 to 2200. Below it lie unset times, and seconds or milliseconds that were sent as nanoseconds.
EARLIEST_NS = 31_536_000 * 10**9
LATEST_NS = 7_258_118_400 * 10**9


def moment(ns: int) -> datetime | None:
    return EPOCH + timedelta(0, 0, ns // 1000) if EARLIEST_NS <= ns < LATEST_NS else None


def period_of(spans: list[Span]) -> tuple[datetime | None, datetime | None]:
    times = [ns for span in spans for ns in (span.start_ns, span.end_ns) if EARLIEST_NS <= ns < LATEST_NS]
    return (moment(min(times)), moment(max(times))) if times else (None, None)


def duration_ms(span: Span) -> float | None:
    return (span.end_ns - span.start_ns) / 1e6 if EARLIEST_NS <= span.start_ns <= span.end_ns < LATEST_NS else None
