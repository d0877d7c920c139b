"""Counts each run of a tool once, though a framework, an MCP client and an MCP server each have a span for it."""

from collections import deque

from msgspec import Struct, structs

from ingest.assembly.trace import START_ORDER, Node
from ingest.dialects.reading import ToolReading

# Bounds the search among parallel calls of one tool, so that time stays linear.
MOST_CANDIDATES = 64


class Execution(Struct, eq=False):
    """One run of a tool."""

    node: Node  # the outermost span
    reading: ToolReading
    inner: list[tuple[Node, ToolReading]] = []

    @property
    def nodes(self) -> list[Node]:
        return [self.node, *(node for node, _ in self.inner)]


def executions_of(holders: dict[Node, Node | None]) -> dict[Node, Execution]:
    """The execution that each tool span tells of."""
    executions: dict[Node, Execution] = {}
    for node, holder in holders.items():
        if isinstance(reading := node.reading, ToolReading):
            outer = executions.get(holder) if holder else None
            if outer and _is_layer_of(outer.reading, reading):
                outer.inner.append((node, reading))
                executions[node] = outer
            else:
                executions[node] = Execution(node, reading)
    if len({node.span.scope for node in executions}) > 1:
        _join_side_by_side(executions)
    for node, execution in executions.items():
        if execution.node is node and execution.inner:
            execution.reading = _combined(execution)
    return executions


def _is_layer_of(outer: ToolReading, inner: ToolReading) -> bool:
    """Otherwise it is a call that the outer tool made, as a script that uses several tools does."""
    if inner.tool is None or inner.incidental:
        return True
    if inner.inner_layer:
        return (outer.tool or "").endswith(inner.tool)  # a framework may put the server's name first
    return outer.tool == inner.tool and _agree(outer.call_id, inner.call_id)


def _agree(one: object, other: object) -> bool:
    return one is None or other is None or one == other


def _join_side_by_side(executions: dict[Node, Execution]) -> None:
    """Two emitters' spans for one tool that overlap in time, when neither is the other's parent."""
    recent: dict[str | None, deque[tuple[Execution, set[str]]]] = {}
    outermost = [execution for node, execution in executions.items() if execution.node is node]
    for later in sorted(outermost, key=lambda execution: START_ORDER(execution.node.span)):
        span, reading = later.node.span, later.reading
        candidates = recent.setdefault(reading.tool, deque(maxlen=MOST_CANDIDATES))
        for earlier, scopes in candidates:
            if (
                span.scope not in scopes
                and span.start_ns < earlier.node.span.end_ns
                and _agree(earlier.reading.call_id, reading.call_id)
                and _agree(earlier.reading.arguments, reading.arguments)
            ):
                scopes.add(span.scope)
                earlier.inner += [(later.node, reading), *later.inner]
                executions.update(dict.fromkeys(later.nodes, earlier))
                break
        else:
            candidates.append((later, {span.scope}))


def _combined(execution: Execution) -> ToolReading:
    inner = [(node.span, reading) for node, reading in execution.inner if not reading.incidental]
    # A layer that ended before the last one began was an attempt, and was tried again.
    last_start = max((span.start_ns for span, _ in inner), default=0)
    layers = [execution.reading, *(reading for span, reading in inner if span.end_ns >= last_start)]
    # Frameworks show an MCP error as an ordinary result, so the failure of any layer counts.
    failed = [layer for layer in layers if layer.result.errored]
    result = next((layer.result for layer in layers if layer.result.response is not None), layers[0].result)
    return ToolReading(
        tool=next((layer.tool for layer in layers if layer.tool), None),
        call_id=next((layer.call_id for layer in layers if layer.call_id), None),
        arguments=next((layer.arguments for layer in layers if layer.arguments is not None), None),
        result=structs.replace(result, errored=bool(failed)),
        error=next((layer.error for layer in failed if layer.error), None),
        error_type=next((layer.error_type for layer in failed if layer.error_type), None),
    )
