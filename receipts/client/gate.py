"""Waiting for the receipt of a run that has just ended."""

import time
from collections.abc import Callable

from msgspec import Struct

from .json_values import Json
from .run_ids import to_path
from .server import Server, ServerError
from .time_limit import within


class Receipt(Struct, frozen=True, kw_only=True):
    run_id: str
    verdict: str
    rung: int
    summary: str
    url: str  # of its page
    details: dict[str, Json]  # all that the API gives; empty when no receipt came in time

    def __repr__(self) -> str:
        return f"Receipt(run_id={self.run_id!r}, verdict={self.verdict!r}, rung={self.rung}, summary={self.summary!r})"


def wait_for_receipt(
    server: Server,
    run_id: str,
    *,
    flush: Callable[[], None],
    trace_id: str,
    span_count: int,
    observations: set[str],
    timeout: float,
) -> Receipt:
    """The receipt that covers this trace, so many spans and these observations, or else an inconclusive one."""
    deadline = time.monotonic() + timeout
    url = server.address(f"/runs/{to_path(run_id)}/")
    obstacle = f"the spans could not be sent to {server.url}"

    def poll() -> Receipt:
        nonlocal obstacle
        flush()
        pause = 0.02
        while (left := deadline - time.monotonic()) > 0:
            try:
                found = server.receipt(run_id, left)
            except ServerError as error:
                if not error.passing and error.status != 404:
                    raise
                obstacle = "the run has not been judged" if error.status == 404 else str(error)
            else:
                # An id may have been used before, and the receipt of that run is no answer.
                covers = trace_id in found["trace_ids"] and found["span_count"] >= span_count
                observed = observations <= {observation["span"] for observation in found["observations"]}
                if covers and observed and not found.get("pending") and not found["open"]:
                    head = {name: found[name] for name in ("run_id", "verdict", "rung", "summary")}
                    return Receipt(**head, url=url, details=found)
                obstacle = "only a part of the run has been judged"
            time.sleep(pause)
            pause = min(pause * 1.5, 0.25)
        raise TimeoutError

    try:
        # OpenTelemetry's flush does not keep to the timeout that it is given.
        return within(timeout, poll)
    except TimeoutError:
        summary = f"No receipt within {timeout:g} s: {obstacle}."
    except Exception as error:
        summary = f"No receipt: {error}"
    return Receipt(run_id=run_id, verdict="inconclusive", rung=0, summary=summary, url=url, details={})
