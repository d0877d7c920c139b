"""A choice of runs, as it is written in an address. The list, its exports and the API share it."""

from datetime import UTC, date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import Lookup, Q, Value
from django.utils.datastructures import MultiValueDict
from msgspec import Struct

from receipts.evidence.receipt import WORST_FIRST
from receipts.models import JudgedRun
from receipts.models.tally import DIMENSIONS, UNSTATED
from receipts.models.terms import value_term, words_in

NONE = "(none)"  # in an address: the runs that do not state this value
TERM_FILTERS = {**DIMENSIONS, "conversation": "conversation_id", "battery": "battery"}
_YES_OR_NO = (
    "needed_tool",
    "requested_tool",
    "claimed_success",
    "value_right",
    "outcome",
    "spoiled",
    "counted",
    "open",
)
_ALLOWED = {"verdict": WORST_FIRST, "rung": tuple("01234")} | dict.fromkeys(_YES_OR_NO, ("yes", "no"))
FILTER_NAMES = (*TERM_FILTERS, *_YES_OR_NO)


class FilterError(ValueError):
    pass


@JudgedRun._meta.get_field("terms").register_lookup  # type: ignore[union-attr]
class Matches(Lookup):  # type: ignore[type-arg]
    lookup_name = "matches"

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        column, _ = self.process_lhs(compiler, connection)
        query, parameters = self.process_rhs(compiler, connection)
        return f"{column} @@ {query}::tsquery", parameters


class RunFilter(Struct, frozen=True):
    """Several values of one name are alternatives; different names must all hold."""

    values: dict[str, list[str]] = {}
    text: str = ""
    since: date | datetime | None = None
    until: date | datetime | None = None  # a date includes its whole day

    @classmethod
    def from_query(cls, query: MultiValueDict[str, Any], zone: ZoneInfo) -> "RunFilter":
        values = {}
        for name in FILTER_NAMES:
            if chosen := list(dict.fromkeys(filter(None, query.getlist(name)))):
                if wrong := name in _ALLOWED and set(chosen) - set(_ALLOWED[name]):
                    raise FilterError(f"{name} is one of {', '.join(_ALLOWED[name])}; not {min(wrong)!r}.")
                values[name] = chosen
        text = str(query.get("q", "")).replace("\0", " ").strip()
        return cls(values, text, _moment(query, "since", zone), _moment(query, "until", zone))

    def as_query(self) -> dict[str, Any]:
        times = {name: moment.isoformat() for name, moment in (("since", self.since), ("until", self.until)) if moment}
        return self.values | times | ({"q": self.text} if self.text else {})

    def without(self, name: str) -> "RunFilter":
        values = {other: chosen for other, chosen in self.values.items() if other != name}
        return RunFilter(values, self.text, self.since, self.until)

    @property
    def is_whole_days(self) -> bool:
        """Whether it chooses by days alone, which the daily totals can answer."""
        exact_times = isinstance(self.since, datetime) or isinstance(self.until, datetime)
        return not (self.values or self.text or exact_times)

    def period(self, zone: ZoneInfo) -> Q:
        condition = Q()
        if self.since:
            condition &= Q(started_at__gte=_start_of(self.since, zone))
        if self.until:
            end = self.until if isinstance(self.until, datetime) else self.until + timedelta(days=1)
            condition &= Q(started_at__lt=_start_of(end, zone))
        return condition

    def condition(self) -> Q:
        """All but the period."""
        condition = Q()
        for name, chosen in self.values.items():
            if name in _YES_OR_NO:
                condition &= Q(**{f"{name}__in": [answer == "yes" for answer in chosen]})
            else:
                condition &= _any_of(name, chosen)
        if self.text:
            words = " & ".join(f"'{word}'" for word in words_in(self.text)[:20])
            ids = " | ".join(f"'{value_term(name, self.text)}'" for name in ("id", "conversation"))
            condition &= _matching(f"({words}) | {ids}" if words else ids) | Q(run_id=self.text)
        return condition


def shown_value(value: str) -> str:
    """A value of the totals, as a filter takes it."""
    return NONE if value == UNSTATED else value


def _any_of(name: str, chosen: list[str]) -> Q:
    stated = _matching(" | ".join(f"'{value_term(name, value)}'" for value in chosen))
    if NONE not in chosen:
        return stated
    field = TERM_FILTERS[name]
    return stated | Q(**{field: [] if field in ("findings", "causes", "tools") else None})


def _matching(query: str) -> Q:
    return Q(terms__matches=Value(query))


def _moment(query: MultiValueDict[str, Any], name: str, zone: ZoneInfo) -> date | datetime | None:
    text = str(query.get(name, "")).strip()
    if not text:
        return None
    try:
        moment = date.fromisoformat(text) if len(text) <= 10 else datetime.fromisoformat(text)
    except ValueError:
        raise FilterError(f"{name} is a date or time such as 2026-03-01 or 2026-03-01T09:00Z; not {text!r}.") from None
    if not 1970 <= moment.year <= 3000:
        raise FilterError(f"{name} must lie between the years 1970 and 3000.")
    return moment.replace(tzinfo=moment.tzinfo or zone) if isinstance(moment, datetime) else moment


def _start_of(moment: date | datetime, zone: ZoneInfo) -> datetime:
    return (moment if isinstance(moment, datetime) else datetime.combine(moment, time.min, zone)).astimezone(UTC)
