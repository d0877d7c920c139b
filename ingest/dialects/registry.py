"""Every dialect. A span goes to the first that recognises it; a span that none does is kept, and says nothing."""

from collections.abc import Sequence
from typing import Protocol

from ingest.dialects import (
    adk,
    genai,
    genai_events,
    langfuse,
    mcp,
    mlflow,
    openclaw_cli,
    openinference,
    openllmetry,
    strands,
    transcript,
    vercel,
)
from ingest.dialects.reading import Reading
from ingest.records import LogRecord, Span
from receipts.evidence.run import Run


class SpanDialect(Protocol):
    """Reads one span, with the log records that point to it."""

    def recognises(self, span: Span) -> bool: ...

    def read(self, span: Span, logs: Sequence[LogRecord]) -> Reading: ...


class WholeRunDialect(Protocol):
    """Reads all of its spans of one run at once, for sources that already hold the steps in order."""

    def recognises(self, span: Span) -> bool: ...

    def read(self, spans: list[Span]) -> Run: ...


WHOLE_RUN_DIALECTS: tuple[WholeRunDialect, ...] = (transcript, openclaw_cli)

# The others add to the standard keys, so the standard comes last.
SPAN_DIALECTS: tuple[SpanDialect, ...] = (
    openinference,
    langfuse,
    mlflow,
    vercel,
    openllmetry,
    strands,
    adk,
    mcp,
    genai,
)


def spans_from_logs(logs: list[LogRecord]) -> list[Span]:
    return genai_events.stand_in_spans(logs)
