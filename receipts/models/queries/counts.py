"""Counts of runs: from the daily totals where they can answer, else from the runs themselves."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from itertools import chain
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Count

from receipts.models import Project
from receipts.models.queries.filters import RunFilter
from receipts.models.queries.listing import runs_of
from receipts.models.queries.stretches import first_runs
from receipts.models.tally import DIMENSIONS, WHOLE, Profile, Tally, tally_of, values_of

COUNTED_RUNS = 2000
_SUMS = ", ".join(f"sum(counts[{place}])" for place, _ in enumerate(Tally.__struct_fields__, 1))
_OF_DAYS = "FROM receipts_daytotal WHERE project_id = %s AND dimension = ANY(%s) AND day BETWEEN %s AND %s"


class Facets(NamedTuple):
    total: int
    counts: dict[str, Counter[str]]  # by dimension, then value
    is_exact: bool  # else they cover the newest COUNTED_RUNS of the chosen runs


def facets_of(project: Project, chosen: RunFilter, dimensions: Sequence[str]) -> Facets:
    counts: dict[str, Counter[str]] = {dimension: Counter() for dimension in (WHOLE, *dimensions)}
    # The totals still count the runs that retention has removed.
    if chosen.is_whole_days and project.keep_runs_days is None:
        listed = f"SELECT dimension, value, sum(counts[1]) {_OF_DAYS} GROUP BY 1, 2 HAVING sum(counts[1]) > 0"
        for dimension, value, runs in _rows(listed, [project.pk, list(counts), *chosen.days]):
            counts[dimension][value] = runs
        return Facets(counts.pop(WHOLE).total(), counts, True)
    fields = [DIMENSIONS[dimension] for dimension in dimensions]
    rows = first_runs(project, chosen, runs_of(project, chosen).values_list(*fields), COUNTED_RUNS + 1)
    for dimension, column in zip(dimensions, zip(*rows[:COUNTED_RUNS], strict=True), strict=False):
        if isinstance(column[0], list):
            counts[dimension].update(chain.from_iterable(column))
        else:
            counts[dimension].update({next(values_of(field)): runs for field, runs in Counter(column).items()})
    del counts[WHOLE]
    return Facets(min(len(rows), COUNTED_RUNS), counts, len(rows) <= COUNTED_RUNS)


def tallies_of(
    project: Project, chosen: RunFilter, split: str = WHOLE, period: str | None = "week"
) -> dict[tuple[date | None, str], Tally]:
    """By the first day of each "day" or ISO "week" (None for the whole range), and by the value of a dimension."""
    if chosen.is_whole_days:
        summed = f"SELECT date_trunc(%s, day)::date, value, {_SUMS} {_OF_DAYS} GROUP BY 1, 2 HAVING sum(counts[1]) > 0"
        rows = _rows(summed, [period, project.pk, [split], *chosen.days])
        return {(start, value): Tally(*counts) for start, value, *counts in rows}
    tallies: dict[tuple[date | None, str], Tally] = defaultdict(Tally)
    fields = {"day", *Profile._fields, *([DIMENSIONS[split]] if split else [])}
    for group in runs_of(project, chosen).values(*fields).annotate(runs=Count("*")):
        tally = tally_of(Profile(*(group[field] for field in Profile._fields))) * group["runs"]
        for value in values_of(group[DIMENSIONS[split]]) if split else [WHOLE]:
            tallies[_start_of_period(group["day"], period), value] += tally
    return dict(tallies)


def _start_of_period(day: date, period: str | None) -> date | None:
    return day if period == "day" else date.fromisocalendar(*day.isocalendar()[:2], 1) if period else None


def _rows(statement: str, parameters: list[Any]) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return list(cursor)
