"""Stores a posted observation as a span in a trace of its own, which names the run."""

import os
from datetime import UTC, datetime

from django.db import transaction

from ingest.models import Feed
from ingest.otlp.encode import part_of_span
from ingest.senders import Sender
from ingest.store import store
from receipts.evidence.receipt import Receipt
from receipts.evidence.run import Json


def store_observation(
    sender: Sender, run_id: str, state: dict[str, Json], observed_at: datetime | None, receipt: Receipt | None = None
) -> None:
    """`receipt` is the run's, if it has one yet."""
    ids = (
        [run_id, *(claim.id for claim in receipt.claims), *(call.id for call in receipt.calls)] if receipt else [run_id]
    )
    trace_id = os.urandom(16)
    time_ns = round((observed_at or datetime.now(UTC)).timestamp() * 1e6) * 1000
    attributes = {"receipts.run.id": run_id} | {f"receipts.state.{name}": value for name, value in state.items()}
    part = part_of_span(trace_id, os.urandom(8), "receipts.observation", time_ns, time_ns, attributes)
    with transaction.atomic():
        store(sender.project, [part], "observation", sender.key, {one.encode() for one in ids})
        # The worker would add this too, but the run must read as pending from now on.
        Feed.objects.create(project=sender.project, run_id=run_id, trace_id=trace_id)
