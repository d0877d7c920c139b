"""The runs with the largest responses."""

from datetime import date
from functools import reduce
from operator import or_
from typing import NamedTuple

from django.db.models import F

from dashboard.budgets.sizes import Choice, histograms_of
from dashboard.trends.scope import Scope
from receipts.evidence.windows import estimated_tokens
from receipts.models import JudgedRun
from receipts.models.queries.filters import RunFilter, shown_value
from receipts.models.queries.listing import runs_of

MOST_RUNS = 6


class Largest(NamedTuple):
    run: JudgedRun
    tool: str
    bytes: int

    @property
    def tokens(self) -> int:
        return estimated_tokens(self.bytes)

    @property
    def share(self) -> float | None:
        return self.tokens / self.run.window_tokens if self.run.window_tokens else None


def largest_of(scope: Scope, chosen: Choice) -> list[Largest]:
    values = {name: [shown_value(value)] for name, value in chosen.items()} | {"counted": ["yes"]}
    wanted = RunFilter(values, since=scope.days.first, until=scope.days.last)
    runs = runs_of(scope.project, wanted)
    if chosen:
        # No index has the size by tool or model, but the histograms say on which days to look.
        days = [RunFilter(since=day, until=day).period(scope.project.zone) for day in _likeliest_days(scope, chosen)]
        if not days:
            return []
        runs = runs.filter(reduce(or_, days)).order_by(wanted.largest_response.desc(nulls_last=True), "-started_at")
    else:
        runs = runs.order_by("-largest_response_bytes")
    found = [_largest_in(run, chosen.get("tool")) for run in runs[:MOST_RUNS]]
    return [largest for largest in found if largest]


def _likeliest_days(scope: Scope, chosen: Choice) -> set[date]:
    largest_first = histograms_of(scope, chosen).order_by((F("total_bytes") / F("calls")).desc(), "-day")
    return set(largest_first.values_list("day", flat=True)[:MOST_RUNS])


def _largest_in(run: JudgedRun, tool: str | None) -> Largest | None:
    responses = zip(run.response_tools, run.response_bytes, strict=True)
    return next((Largest(run, name, size) for name, size in responses if tool in (None, name)), None)
