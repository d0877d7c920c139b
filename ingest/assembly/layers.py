"""Counts each model call and tool call once, however many layers reported it, and finds whose work it was."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from ingest.assembly.trace import Node
from ingest.dialects.reading import Frame, ModelReading, ToolReading
from ingest.records import Span

GENERATION_FIELDS = ("response_id", "input_tokens", "cached_tokens", "output_tokens", "finish_reason", "error")


class Thread(Struct, eq=False):
    """The work of one agent: the run's own, or a sub-agent."""

    parent: "Thread | None" = None
    node: Node | None = None  # the agent or tool span that began it
    agent: str | None = None
    inside: "Execution | None" = None  # the tool call that ran it
    is_agent: bool = True  # False for a model that a tool uses by itself
    frames: list[Node] = []
    exchanges: list["Exchange"] = []
    executions: list["Execution"] = []


class Exchange(Struct, eq=False):
    """One request to a model."""

    node: Node
    reading: ModelReading
    order: tuple[int, int, int, str]


class Execution(Struct, eq=False):
    """One run of a tool."""

    nodes: list[Node]  # outermost first
    reading: ToolReading


def threads_of(nodes: list[Node]) -> list[Thread]:
    """The run's own thread, then those of its sub-agents, each after its parent."""
    holders = _holders(nodes)
    exchanges, executions = _merge_nested(nodes, holders)
    scopes: dict[Node, Node | None] = {}
    for node, holder in holders.items():
        scopes[node] = scopes[holder] if holder and isinstance(holder.reading, ModelReading) else holder
    with_models = {scopes[node] for node in exchanges}

    threads = [Thread()]
    within: dict[Node | None, Thread] = {None: threads[0]}
    for node, scope in scopes.items():
        thread, reading = within[scope], node.reading
        if isinstance(reading, ModelReading):
            if node in exchanges:
                thread.exchanges.append(exchanges[node])
            continue
        if isinstance(reading, ToolReading):
            execution = executions[node]
            if execution.nodes[0] is node:
                thread.executions.append(execution)
            if node in with_models:
                thread = Thread(thread, node, execution.reading.tool, execution, is_agent=False)
                threads.append(thread)
        elif isinstance(reading, Frame):
            if scope in executions:
                outer = thread.parent if thread.node is scope and thread.parent else thread
                thread = Thread(outer, node, inside=executions[scope])
                threads.append(thread)
            elif scope and scope in with_models and reading.agent and reading.agent != _agent_of(scope):
                thread = Thread(thread, node)
                threads.append(thread)
            thread.frames.append(node)
            thread.agent = thread.agent or reading.agent
        within[node] = thread
    for thread in threads:
        thread.exchanges = _merge_copies(sorted(thread.exchanges, key=lambda exchange: exchange.order))
        thread.executions = _merge_overlapping(thread.executions)
    return threads


def _agent_of(node: Node) -> str | None:
    return node.reading.agent if isinstance(node.reading, Frame) else None


def _holders(nodes: list[Node]) -> dict[Node, Node | None]:
    """For each agent, model and tool span, the nearest such span above it."""
    holders: dict[Node, Node | None] = {}
    nearest: dict[Node | None, Node | None] = {}
    for node in nodes:
        holder = nearest.get(node.parent)
        if node.reading is None or (isinstance(node.reading, Frame) and not node.reading.is_agent):
            nearest[node] = holder
        else:
            holders[node] = holder
            nearest[node] = node
    return holders


def _merge_nested(
    nodes: list[Node], holders: dict[Node, Node | None]
) -> tuple[dict[Node, Exchange], dict[Node, Execution]]:
    exchanges: dict[Node, Exchange] = {}
    executions: dict[Node, Execution] = {}
    inner: dict[Node, list[Node]] = {}
    for node, holder in holders.items():
        reading, span = node.reading, node.span
        if isinstance(reading, ModelReading):
            # With coarse clocks two calls can start together, and then the one with the longer history is the later.
            exchanges[node] = Exchange(
                node, reading, (span.start_ns, len(reading.history or ""), span.end_ns, span.span_id)
            )
            if holder in exchanges:
                inner.setdefault(holder, []).append(node)
        elif isinstance(reading, ToolReading):
            outer = executions.get(holder) if holder else None
            if (
                outer
                and (reading.inner_layer or _same_tool(outer.reading, reading))
                and not _other_call(outer, reading)
            ):
                _absorb_execution(outer, [node], reading)
                executions[node] = outer
            else:
                executions[node] = Execution([node], reading)
    for node in reversed(nodes) if inner else ():
        if node in inner:
            _absorb_attempts(exchanges, node, [child for child in inner[node] if child in exchanges], len(inner[node]))
    return exchanges, executions


def _absorb_attempts(exchanges: dict[Node, Exchange], node: Node, children: list[Node], reported: int) -> None:
    outer = exchanges[node]
    failed = outer.reading.generation.errored
    alike = [child for child in children if exchanges[child].reading.generation.errored == failed]
    if len(children) < reported or (len(alike) > 1 and not failed):
        del exchanges[node]  # it wraps a whole loop, and repeats its totals
        return
    # Failed attempts stand as requests of their own, before the one that was answered.
    outer.order = max(outer.order, *((exchanges[child].order[0] + 1, *outer.order[1:]) for child in children))
    if same := alike or (children if failed else []):
        _absorb_model(outer.reading, exchanges.pop(same[-1]).reading)


def _absorb_model(outer: ModelReading, inner: ModelReading) -> None:
    _fill(outer.generation, inner.generation, GENERATION_FIELDS)
    _fill(outer.generation.requested, inner.generation.requested, ("provider", "model"))
    # The layer nearer to the wire knows best who answered.
    _fill(inner.generation.effective, outer.generation.effective, ("provider", "model", "server"))
    outer.generation.effective = inner.generation.effective
    if not _has_content(outer) and inner.output is not None and (outer.output is None or _has_content(inner)):
        outer.output, outer.cut, outer.history = inner.output, inner.cut, inner.history or outer.history
    _fill(outer, inner, ("history", "system", "tools"))


def _has_content(reading: ModelReading) -> bool:
    return bool(reading.output) and all(getattr(item, "text", "") is not None for item in reading.output or ())


def _fill(target: Any, source: Any, fields: Iterable[str]) -> None:
    for field in fields:
        if getattr(target, field) is None:
            setattr(target, field, getattr(source, field))


def _merge_copies(exchanges: list[Exchange]) -> list[Exchange]:
    """Two instrumentations side by side each report the call, and neither span is the other's parent."""
    kept: list[Exchange] = []
    by_response: dict[str | None, Exchange] = {}
    for exchange in exchanges:
        response_id = exchange.reading.generation.response_id
        other = (by_response.get(response_id) if response_id else None) or (kept[-1] if kept else None)
        if other and _is_copy(other, exchange):
            _absorb_model(other.reading, exchange.reading)
        else:
            kept.append(exchange)
            by_response[response_id] = exchange
    return kept


def _is_copy(earlier: Exchange, later: Exchange) -> bool:
    one, other = earlier.reading.generation, later.reading.generation
    together = _overlap(earlier.node.span, later.node.span)
    two_emitters = earlier.node.span.scope != later.node.span.scope
    if not together and not two_emitters:
        return False
    tokens = (one.input_tokens, one.output_tokens), (other.input_tokens, other.output_tokens)
    if one.response_id and other.response_id:
        # Local servers reuse response ids, so an id alone is not enough.
        return one.response_id == other.response_id and (tokens[0] == tokens[1] or (None, None) in tokens)
    return (
        together
        and two_emitters
        and one.errored == other.errored
        and (tokens[0] == tokens[1] or (None, None) in tokens)
    )


def _overlap(earlier: Span, later: Span) -> bool:
    return later.start_ns < earlier.end_ns


def _same_tool(outer: ToolReading, inner: ToolReading) -> bool:
    # A framework may put the MCP server's name before the tool's.
    name, ending = outer.tool or "", inner.tool or ""
    return name == ending or (inner.inner_layer and name.endswith(ending))


def _other_call(outer: Execution, inner: ToolReading) -> bool:
    """Whether the inner span is a call that the outer tool made, as code that uses several tools does."""
    if inner.inner_layer:
        return inner.tool not in (None, "search_documents") and not _same_tool(outer.reading, inner)
    return bool(outer.reading.call_id and inner.call_id and outer.reading.call_id != inner.call_id)


def _absorb_execution(outer: Execution, nodes: list[Node], inner: ToolReading) -> None:
    reading = outer.reading
    outer.nodes += nodes
    _fill(reading, inner, ("tool", "call_id", "arguments", "response_bytes"))
    if inner.tool == "search_documents" and reading.tool != inner.tool:
        return
    # A framework shows an MCP error as an ordinary result, so the failure of any layer counts, unless a retry follows.
    own_failure = outer.nodes[0].span.errored or (reading.result.errored and len(outer.nodes) == len(nodes) + 1)
    retried = len(outer.nodes) > 2 and outer.nodes[-2].parent is nodes[-1].parent
    reading.result.errored = inner.result.errored or own_failure or (reading.result.errored and not retried)
    if reading.result.errored:
        _fill(reading, inner, ("error", "error_type"))
    else:
        reading.error = reading.error_type = None
    if reading.result.response is None:
        reading.result.response, reading.result.cut = inner.result.response, inner.result.cut


def _merge_overlapping(executions: list[Execution]) -> list[Execution]:
    """The same for tools: two emitters' spans that overlap in time, and name the same tool or call."""
    if len(executions) < 2:
        return executions
    kept: list[Execution] = []
    waiting: dict[tuple[str, str | None], list[Execution]] = {}
    scopes = list(dict.fromkeys(execution.nodes[0].span.scope for execution in executions))[:4]
    for execution in sorted(executions, key=lambda execution: execution.nodes[0].span.start_ns):
        span, reading = execution.nodes[0].span, execution.reading
        if len(scopes) > 1 and (other := _take_copy(waiting, scopes, execution)):
            _absorb_execution(other, execution.nodes, reading)
        else:
            kept.append(execution)
            waiting.setdefault((span.scope, reading.tool), []).append(execution)
    return kept


def _take_copy(
    waiting: dict[tuple[str, str | None], list[Execution]], scopes: list[str], execution: Execution
) -> Execution | None:
    span, reading = execution.nodes[0].span, execution.reading
    for scope in scopes:
        candidates = waiting.get((scope, reading.tool), []) if scope != span.scope else []
        for other in candidates[-32:]:
            ids_agree = not (reading.call_id and other.reading.call_id) or reading.call_id == other.reading.call_id
            arguments = (reading.arguments, other.reading.arguments)
            unmatched = all(node.span.scope != span.scope for node in other.nodes[:8])
            if (
                ids_agree
                and unmatched
                and (None in arguments or arguments[0] == arguments[1])
                and _overlap(other.nodes[0].span, span)
            ):
                return other
    return None
