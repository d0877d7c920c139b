"""Erases runs on request: their spans, receipts, remarks and share of the totals."""

from collections.abc import Collection

from django.db import transaction
from django.dispatch import Signal

from ingest.chunks import traces_of_runs
from ingest.judging.locks import lock_runs, lock_total, lock_traces
from ingest.judging.results import delete_rows, stored_rows
from ingest.judging.rows import Row
from ingest.judging.totals import change_totals
from ingest.models import SetAside
from ingest.privacy.content import remove_spans
from ingest.store import mark_due
from receipts.models import JudgedRun, Note, Pin, Project, ResponseOwner, Review
from receipts.models.queries.filters import RunFilter
from receipts.models.queries.listing import runs_of

# Sent with `project` and `run_ids` inside the transaction, for apps that keep something of a run.
runs_removed = Signal()
BATCH_RUNS = 100


def erase_run(project: Project, run_id: str) -> int:
    """Returns how many runs there were to erase."""
    known = (model.objects.filter(project=project, run_id=run_id).exists() for model in (JudgedRun, SetAside))
    return _erase(project, [run_id]) if any(known) else 0


def erase_conversation(project: Project, conversation_id: str) -> int:
    runs = runs_of(project, RunFilter({"conversation": [conversation_id]})).filter(conversation_id=conversation_id)
    erased = 0
    while run_ids := list(runs.values_list("run_id", flat=True)[:BATCH_RUNS]):
        erased += _erase(project, run_ids)
    return erased


@transaction.atomic
def _erase(project: Project, run_ids: list[str]) -> int:
    trace_ids = set().union(*traces_of_runs(project.pk, run_ids).values())
    lock_traces(project.pk, trace_ids)
    lock_runs(project.pk, run_ids)
    rows = stored_rows(project.pk, run_ids)
    spans, shared = remove_spans(project.pk, run_ids, trace_ids)
    forget_runs(project, run_ids, rows, spans)
    change_totals(project.pk, rows.values(), [])
    mark_due(project.pk, shared)
    return len(run_ids)


def forget_runs(project: Project, run_ids: Collection[str], rows: dict[str, Row], spans: int = 0) -> None:
    """Deletes all that is kept of runs besides their spans and the daily totals."""
    delete_rows(project.pk, rows)
    for remarks in (Review, Note, Pin):
        remarks.objects.filter(project=project, run_id__in=run_ids).delete()
    runs_removed.send(JudgedRun, project=project, run_ids=run_ids)
    lock_total(project.pk, -spans, -len(rows))
    keys = [key for row in rows.values() for key in row["response_keys"]]
    ResponseOwner.objects.filter(project=project, key__in=keys, run_id__in=run_ids).delete()
