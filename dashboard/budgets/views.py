"""Payload sizes against context windows. Only the fields of one response, loaded on demand, read any spans."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import render

from dashboard.access.projects import ProjectRequest
from dashboard.budgets.fields import LARGEST_RESPONSE, fields_of
from dashboard.budgets.largest import largest_of
from dashboard.budgets.prompts import PARTS, prompt_rows
from dashboard.budgets.sizes import Choice, ToolRow, size_chart, tool_rows
from dashboard.runs.filtering import explains_bad_filter
from dashboard.trends.choices import Address, address_of
from dashboard.trends.drift import drift_by_window
from dashboard.trends.measures import summed
from dashboard.trends.run_sets import RunSet
from ingest.evidence_of_run import evidence_of
from ingest.sql import storable
from receipts.evidence.windows import BYTES_PER_TOKEN
from receipts.models.queries.filters import NONE, shown_value
from receipts.models.queries.listing import find_run
from receipts.models.tally import UNSTATED, WHOLE, Tally

FIRST_ROWS, MOST_ROWS, MOST_MODELS = 10, 300, 20
_FINDINGS = ("payload_over_budget", "context_overflow", "context_truncated")


@explains_bad_filter
def budgets(request: ProjectRequest) -> HttpResponse:
    address = address_of(request, "budgets", "tool", "model", "rows")
    scope = address.scope
    whole = summed(scope.totals(WHOLE).values())
    runs = scope.runs.counted_in(whole)
    context: dict[str, Any] = {"address": address, "scope": scope, "runs": runs.sized(whole.runs)}
    if whole.runs:
        found = scope.totals("finding")
        context |= _responses(address, runs) | {
            "findings": {code: runs.sized(found.get(code, Tally()).runs, {"finding": code}) for code in _FINDINGS},
            "budget": scope.project.policy.payload_share,
            "bytes_per_token": BYTES_PER_TOKEN,
            "parts": PARTS,
            "prompts": prompt_rows(scope, runs)[:MOST_MODELS],
            "drift": drift_by_window(scope),
        }
    return render(request, "budgets/budgets.html", context)


def response_fields(request: ProjectRequest, run_id: str) -> HttpResponse:
    """Of the run's largest response, or of its largest from one tool."""
    run = find_run(request.project, run_id)
    if run is None:
        raise Http404("There is no such run in this project.")
    receipt, tool = evidence_of(run).receipt, request.GET.get("tool")
    calls = [call for call in receipt.calls if call.response_bytes is not None and tool in (None, storable(call.tool))]
    call = max(calls, key=lambda call: call.response_bytes or 0, default=None)
    response = call.response if call else None
    too_large = len(response or "") > LARGEST_RESPONSE
    fields = fields_of(response) if response and not too_large else []
    context = {"run": run, "call": call, "window": receipt.window, "fields": fields, "too_large": too_large}
    return render(request, "budgets/fields.html", context)


def _responses(address: Address, runs: RunSet) -> dict[str, Any]:
    scope = address.scope
    named = {name: address.kept[name] for name in ("tool", "model") if name in address.kept}
    chosen = {name: UNSTATED if value == NONE else value for name, value in named.items()}
    rows = tool_rows(scope, runs)
    within = [row for row in rows if _is_among(row, chosen)]
    windows = {window for row in within for window in [*row.windows, *([0] if row.without_window else [])]}
    shown = rows[: MOST_ROWS if "rows" in address.kept else FIRST_ROWS]
    return {
        "chosen": named,
        "everything_url": address.without("tool", "model").changed(),
        "rows": [
            (row, address.changed(tool=row.tool, model=shown_value(row.model)), bool(chosen) and _is_among(row, chosen))
            for row in shown
        ],
        "row_count": len(rows),
        "all_rows_url": len(rows) > len(shown) == FIRST_ROWS and address.changed(rows="all"),
        "without_window": sorted({row.model for row in rows if row.without_window}),
        "chart": size_chart(scope, runs, chosen, windows),
        "largest": largest_of(scope, chosen),
    }


def _is_among(row: ToolRow, chosen: Choice) -> bool:
    return all(getattr(row, name) == value for name, value in chosen.items())
