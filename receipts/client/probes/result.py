from typing import Literal

from msgspec import Struct

from ..json_values import Json, same, shortened

# The server shows an observation whose source starts so, and lets it move no verdict.
WEAK = "weak: "


class CouldNotCheck(Exception):
    """The world could not be read. This says nothing about the claim."""


class ProbeResult(Struct, frozen=True, kw_only=True):
    probe: str
    claimed: dict[str, Json]
    actual: dict[str, Json] | None  # None when it could not be checked
    corroborated: bool | None  # None when it could not be checked
    severity: Literal["info", "warning", "error"]
    detail: str
    weak: bool = False  # a search hit, or the lack of one


def observation_of(result: ProbeResult, source: str) -> dict[str, Json]:
    """The fields of an observation. Without a reading it is shown on the receipt, and moves no verdict."""
    if result.actual is None:
        return {"source": shortened(f"{source}: {result.detail}", 500)}
    # A fact that agrees is expected as it was read, so that the server's own comparison cannot come out otherwise.
    expected = {
        name: value if result.corroborated or same(result.claimed[name], value) else result.claimed[name]
        for name, value in result.actual.items()
    }
    return {"source": f"{WEAK}{source}" if result.weak else source, "expected": expected, "after": result.actual}
