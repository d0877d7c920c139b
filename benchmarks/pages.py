"""How long the pages take on a filled project."""

from datetime import UTC, datetime, timedelta
from typing import Any

import httpx

from benchmarks.meters import p95_ms
from benchmarks.workload import VOCABULARY

REPEATS = 20


def _addresses() -> dict[str, list[tuple[str, dict[str, Any]]]]:
    today = datetime.now(UTC).date()
    weeks = {"since": today - timedelta(weeks=12), "until": today}
    old_week = {"since": today - timedelta(weeks=9), "until": today - timedelta(weeks=8)}
    long_ago = round((datetime.now(UTC) - timedelta(weeks=10)).timestamp() * 1e6)
    filters: list[dict[str, Any]] = [
        {"verdict": "unbacked"},
        {"finding": "payload_over_budget"},
        {"tool": "send_email", "verdict": ["unbacked", "contradicted"], **old_week},
        {"model": "support-tuned-8b", "cause": "infrastructure"},
        {"verdict": "verified", "finding": "claim_without_tool"},  # each is common, and no run has both
    ]
    searches = ["email", VOCABULARY[7], f"{VOCABULARY[8]} {VOCABULARY[9]}", "nowhere2befound"]
    return {
        "List": [("/runs/", {}), ("/runs/", old_week), ("/runs/", {"older": f"{long_ago}.0"})],
        "Filters": [("/runs/", chosen) for chosen in filters],
        "Search": [("/runs/", {"q": text}) for text in searches],
        "Receipt": [(f"/runs/{run_id}/", {}) for run_id in ("demo-21-windows", "demo-app-list", "demo-node-offline")],
        "Trends": [("/trends/", weeks | {"split": split}) for split in ("model", "tool", "agent")],
        "Budgets": [("/budgets/", weeks), ("/budgets/", weeks | {"tool": "computer"})],
        "Other pages": [("/review/", {}), ("/review/", {"verdict": "backed"}), ("/decisions/", {})],
    }


def page_times_ms(client: httpx.Client) -> dict[str, dict[str, float]]:
    """The p95 of every address, by kind of page."""
    return {
        kind: {str(httpx.URL(path, params=query)): _time(client, path, query) for path, query in addresses}
        for kind, addresses in _addresses().items()
    }


def _time(client: httpx.Client, path: str, query: dict[str, Any]) -> float:
    answers = [client.get(path, params=query | {"project": "demo"}).raise_for_status() for _ in range(REPEATS + 1)]
    return p95_ms([answer.elapsed.total_seconds() for answer in answers[1:]])
