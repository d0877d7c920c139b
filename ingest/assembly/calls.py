"""Joins the three records of a call: the model's request, the tool's span, and the result in the next prompt."""

import re
from collections import deque
from collections.abc import Callable, Hashable

from msgspec import Struct

from ingest.assembly.executions import Execution
from ingest.assembly.threads import Thread
from ingest.assembly.times import duration_ms
from ingest.dialects.fields import size_of
from ingest.dialects.reading import Request, Result
from receipts.evidence.run import Call, Json

# What frameworks tell the model about a call that they never ran.
REFUSAL = re.compile(
    r"Unknown tool name: |Error: \S+ is not a valid tool|(?:\w+: )?Model tried to call unavailable tool"
    r"|(?:\w+: )?Invalid input for tool |Error invoking tool '|\d+ validation errors?\b"
    r"|The tool call was denied|Tool not executed|Tool execution was not approved"
)


class Slot(Struct, eq=False):
    """What is known of one call."""

    thread: Thread
    round: int = -1  # how many of its thread's model calls began before it, less one
    request: Request | None = None
    request_span: str | None = None
    result: Result | None = None
    execution: Execution | None = None
    earlier: bool = False
    delegates: list[Thread] = []


def _described(slot: Slot) -> tuple[str | None, str | None, Json]:
    if slot.request:
        return slot.request.id, slot.request.tool, slot.request.arguments
    assert slot.execution
    return slot.execution.reading.call_id, slot.execution.reading.tool, slot.execution.reading.arguments


def _comparable(arguments: Json) -> str:
    if not isinstance(arguments, dict):
        return repr(arguments or [])
    return repr(sorted((key, repr(value)) for key, value in arguments.items() if value is not None))


Key = Callable[[Slot, str | None, str | None, Json], Hashable]
# From the surest match to the weakest. Some servers number each reply's calls from zero, so the round comes first.
KEYS: tuple[Key, ...] = (
    lambda slot, call_id, tool, arguments: call_id and (slot.thread, slot.round, call_id),
    lambda slot, call_id, tool, arguments: call_id and (call_id, tool),
    lambda slot, call_id, tool, arguments: (slot.thread, slot.round, tool, _comparable(arguments)),
    lambda slot, call_id, tool, arguments: (slot.thread, slot.round, tool),
    lambda slot, call_id, tool, arguments: (tool, _comparable(arguments)),
    lambda slot, call_id, tool, arguments: (slot.thread, tool),
)


def pair(requested: list[Slot], executed: list[Slot]) -> list[Slot]:
    """Moves each execution to its request, and returns those that have none."""
    for key_of in KEYS:
        if not executed:
            break
        waiting: dict[Hashable, deque[Slot]] = {}
        for slot in requested:
            if slot.execution is None and not slot.earlier and (key := key_of(slot, *_described(slot))):
                waiting.setdefault(key, deque()).append(slot)
        unpaired = []
        for slot in executed:
            if queue := waiting.get(key_of(slot, *_described(slot))):
                queue.popleft().execution = slot.execution
            else:
                unpaired.append(slot)
        executed = unpaired
    return executed


def call_of(slot: Slot) -> Call:
    call_id, tool, arguments = _described(slot)
    call = Call(
        id=call_id or "",
        tool=tool or "unnamed",
        parameters=arguments,
        requested=slot.request is not None,
        earlier=slot.earlier,
        spans=[slot.request_span] if slot.request_span else [],
    )
    if seen := slot.result:
        call.execution, call.response, call.errored, call.cut = "history", seen.response, seen.errored, seen.cut
        if seen.response is not None:
            call.response_bytes = size_of(seen.response)
            call.errored |= slot.execution is None and REFUSAL.match(seen.response) is not None
    if slot.execution:
        _add_execution(call, slot.execution)
    if call.errored and call.error in (None, call.error_type) and call.response:
        call.error = call.response[:2000]
    return call


def _add_execution(call: Call, execution: Execution) -> None:
    reading = execution.reading
    call.id = call.id or reading.call_id or ""
    call.execution = "span"
    call.errored |= reading.result.errored
    call.error, call.error_type = reading.error, reading.error_type
    call.spans = [node.span.span_id for node in execution.nodes] + call.spans
    call.duration_ms = duration_ms(execution.node.span)
    if call.parameters is None:
        call.parameters = reading.arguments
    if call.response is None or (reading.result.response is not None and not reading.result.cut):
        call.response, call.cut = reading.result.response, reading.result.cut
    # The copy in the prompt is what took up the window.
    if call.response_bytes is None and call.response is not None:
        call.response_bytes = size_of(call.response)
