"""The `receipts.*` attributes: what an application declares beyond the standard conventions."""

from ingest.assembly.times import moment
from ingest.dialects.fields import as_text, count_of, decoded, flag_of, text_of
from ingest.records import Attributes, Span
from receipts.evidence.run import Json, Observation

STATES = ("receipts.state.before", "receipts.state.after", "receipts.state.expected")
DECISION = "receipts.decision"
MAPS = (*STATES, "receipts.interpreted", DECISION)
STRUCTURED = frozenset({*MAPS, "receipts.claims", "receipts.expected.tools", "receipts.expected.decision"})
FLAGS = ("receipts.state.stable", "receipts.outcome")
# These cannot concern one call, so they hold for the run even when they sit on a tool span.
OF_THE_RUN = frozenset(
    f"receipts.{name}"
    for name in (
        *("task", "battery", "thinking", "context.window", "outcome", "tools.hash"),
        *("decision", "expected.tools", "expected.decision"),
    )
)


def declared_in(attributes: Attributes) -> dict[str, Json]:
    declared: dict[str, Json] = {}
    if "receipts." not in "".join(attributes):  # most spans, and quicker than asking each key
        return declared
    for key in sorted([key for key in attributes if key.startswith("receipts.")]):
        value = attributes[key]
        if not isinstance(value, str):
            value = decoded(as_text(value))  # leaves no bytes and no NaN
        elif key in STRUCTURED or "mlflow.spanType" in attributes:
            value = decoded(value)
        if key in STRUCTURED or key in FLAGS:
            value = decoded(value)
        if key in FLAGS and flag_of(value) is not None:
            value = flag_of(value)
        elif key == "receipts.context.window":
            value = count_of(value) or None
        if value is None:
            continue
        if holder := next((name for name in MAPS if key.startswith(f"{name}.")), None):
            add_declared(declared, {holder: {key[len(holder) + 1 :]: value}})
        else:
            declared[key] = value
    return declared


def add_declared(known: dict[str, Json], more: dict[str, Json]) -> None:
    """Maps and claims add up. Of other values, the later one counts."""
    for key, value in more.items():
        old = known.get(key)
        if key in MAPS and isinstance(old, dict) and isinstance(value, dict):
            old.update(value)
        elif key == "receipts.claims" and isinstance(old, list) and isinstance(value, list):
            known[key] = list({as_text(claim): claim for claim in old + value}.values())
        else:
            known[key] = dict(value) if isinstance(value, dict) else value


def observation_of(declared: dict[str, Json], span: Span | None, defaults: dict[str, Json]) -> Observation | None:
    before, after, expected = (_named(declared.get(key)) for key in STATES)
    # A probe that could not check says so with a span that holds no reading.
    if before is None and after is None and expected is None and not _reports_a_probe(declared, span):
        return None
    settings = defaults | declared
    return Observation(
        before=before,
        after=after,
        expected=expected,
        source=text_of(settings.get("receipts.state.source")),
        stable=settings.get("receipts.state.stable") is True,
        observed_at=moment(span.end_ns) if span else None,
        claim=text_of(declared.get("receipts.state.claim")),
        call=text_of(declared.get("receipts.state.call")),
        span=span.span_id if span else None,
    )


def _reports_a_probe(declared: dict[str, Json], span: Span | None) -> bool:
    return span is not None and span.name == "receipts.observation" and "receipts.state.source" in declared


def _named(state: Json) -> dict[str, Json] | None:
    if state is None or isinstance(state, dict):
        return state
    # Text that opens a map is JSON that was cut, and not a reading.
    return None if isinstance(state, str) and state.startswith("{") else {"value": state}
