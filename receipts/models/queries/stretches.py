"""Finds the first runs of a choice a few days at a time, so that the cost follows the runs found and not those stored.

Left alone, Postgres either walks back through every run or sorts every match. Each is slow for some filter, and it
cannot tell for which: it knows neither which values go together nor when they were in use. The daily totals know when.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple, TypeVar

from django.db.models import F, Q, QuerySet

from receipts.models import DayTotal, JudgedRun, Project
from receipts.models.queries.filters import NONE, RunFilter, matching, start_of
from receipts.models.runs import CLOCK_SKEW
from receipts.models.tally import DIMENSIONS, WHOLE
from receipts.models.terms import day_term

Row = TypeVar("Row")
FIRST_STRETCH_RUNS = 2000
GROWTH = 6
MOST_DAY_TERMS = 60
_DAY = timedelta(days=1)


class Stretch(NamedTuple):
    since: datetime | None
    until: datetime | None
    is_crowded: bool  # with matches, so that a walk through it will soon have enough


def first_runs(
    project: Project,
    chosen: RunFilter,
    runs: QuerySet[JudgedRun, Row],
    count: int,
    after: datetime | None = None,
    newer: bool = False,
) -> list[Row]:
    """The newest of `runs`, which are those chosen and past `after`; with `newer`, the oldest."""
    if not (chosen.values or chosen.text):
        return list(_in_order(runs, newer, walk=True)[:count])
    if "conversation" in chosen.values:
        return list(_in_order(runs, newer, walk=False)[:count])
    found: list[Row] = []
    for stretch in _stretches(project, chosen, max(count, FIRST_STRETCH_RUNS), after, newer):
        found += _in_order(runs.filter(_within(stretch)), newer, walk=stretch.is_crowded)[: count - len(found)]
        if len(found) == count:
            break
    return found


def _in_order(runs: QuerySet[JudgedRun, Row], newer: bool, walk: bool) -> QuerySet[JudgedRun, Row]:
    # Adding nothing hides the index of times, so that the matches are looked up by their terms and then sorted.
    started_at = F("started_at") if walk else F("started_at") + timedelta()
    return runs.order_by(started_at.asc(), "run_id") if newer else runs.order_by(started_at.desc(), "-run_id")


def _stretches(
    project: Project, chosen: RunFilter, size: int, after: datetime | None, newer: bool
) -> Iterator[Stretch]:
    """They cover all time without a gap, so totals that are off can cost time but never a run."""
    ceilings = _most_matches_by_day(project, chosen)
    days = sorted(ceilings, reverse=not newer)
    if after:
        first = after.astimezone(project.zone).date()
        days = [day for day in days if (day >= first if newer else day <= first)]
    edge, ceiling = None, 0
    for day in days:
        ceiling += ceilings[day]
        if ceiling >= size:
            end = start_of(day + _DAY if newer else day, project.zone)
            is_crowded = edge is None and ceiling > 2 * size
            yield Stretch(edge, end, is_crowded) if newer else Stretch(end, edge, is_crowded)
            edge, size, ceiling = end, ceiling * GROWTH, 0
    yield Stretch(edge, None, False) if newer else Stretch(None, edge, False)


def _most_matches_by_day(project: Project, chosen: RunFilter) -> dict[date, int]:
    named = {name: values for name, values in chosen.values.items() if name in DIMENSIONS and NONE not in values}
    rows = Q(dimension=WHOLE)
    for name, values in named.items():
        rows |= Q(dimension=name, value__in=[value.replace("\0", "") for value in values])
    totals = DayTotal.objects.filter(rows, project=project, day__range=chosen.days)
    runs: dict[str, Counter[date]] = defaultdict(Counter)
    for name, day, listed in totals.values_list("dimension", "day", "counts__0"):
        runs[name][day] += listed
    return {day: min(runs[name][day] for name in (WHOLE, *named)) for day in runs[WHOLE]}


def _within(stretch: Stretch) -> Q:
    since, until, is_crowded = stretch
    condition = (Q(started_at__gte=since) if since else Q()) & (Q(started_at__lt=until) if until else Q())
    if since and not is_crowded:
        last = until or datetime.now(UTC) + CLOCK_SKEW + _DAY
        days = (last.date() - since.date()).days + 1
        if 0 < days <= MOST_DAY_TERMS:
            condition &= matching(" | ".join(f"'{day_term(since + place * _DAY)}'" for place in range(days)))
    return condition
