"""What the readings before and after say about one claim."""

from msgspec import UNSET, Struct, UnsetType

from receipts.evidence.receipt import Claim, Verdict
from receipts.evidence.run import Json, Observation
from receipts.evidence.values.named_values import agrees, comparable, is_same, shown


class Readings(Struct, kw_only=True):
    """The readings of one name that count."""

    name: str
    before: Json | UnsetType = UNSET
    after: Json
    expected: Json | UnsetType = UNSET
    stable: bool
    observer: Observation  # the one that gave `after`


class Ruling(Struct):
    verdict: Verdict
    why: str
    observer: Observation


def rule_on(claim: Claim, readings: Readings) -> Ruling | None:
    """None when the readings have nothing to be held against."""
    ruled = _on_action(readings) if claim.kind == "action" else _on_value(claim, readings)
    if ruled is None:
        return None
    verdict, why = ruled
    marks = [readings.observer.source, "self-reported" if readings.observer.self_reported else None]
    if verdict == "verified" and claim.kind != "action" and readings.before is UNSET:
        marks.append("later reading only")
    noted = "; ".join(filter(None, marks))
    return Ruling(verdict, f"{why} ({noted})." if noted else f"{why}.", readings.observer)


def _on_action(readings: Readings) -> tuple[Verdict, str] | None:
    name, after, expected = readings.name, readings.after, readings.expected
    if expected is UNSET:
        return None
    if is_same(after, expected):
        return "verified", f"Afterwards {name} was {shown(after)}, as expected"
    return "contradicted", f"Afterwards {name} was {shown(after)}, not the expected {shown(expected)}"


def _on_value(claim: Claim, readings: Readings) -> tuple[Verdict, str] | None:
    name = readings.name
    if readings.expected is UNSET:
        reported, same = claim.claimed, agrees(claim.claimed, readings.after)
        before, after = comparable(readings.before, reported), comparable(readings.after, reported)
    else:  # a probe was given the reported value, and has done its own comparing
        reported, same = readings.expected, is_same(readings.expected, readings.after)
        before, after = readings.before, readings.after
    if same is None:
        return None
    if before is not UNSET and not is_same(before, after):
        return "inconclusive", f"The state moved: {name} was {shown(before)} before and {shown(after)} after"
    seen = f"{name} was {shown(after)} {'afterwards' if before is UNSET else 'both before and after'}"
    if same:
        return "verified", f"As reported, {seen}"
    if before is UNSET and not readings.stable:
        return "inconclusive", f"The answer says {shown(reported)} and {seen}, but it may have changed in between"
    return "contradicted", f"The answer says {shown(reported)}, but {seen}"
