"""Sorts a run's model and tool spans by whose work they were: its own agent's, or a sub-agent's."""

from msgspec import Struct

from ingest.assembly.exchanges import Exchange, exchanges_of, without_copies
from ingest.assembly.executions import Execution, executions_of
from ingest.assembly.trace import START_ORDER, Node
from ingest.dialects.reading import Frame, ModelReading, Said


class Thread(Struct, eq=False):
    """The work of one agent."""

    parent: "Thread | None" = None
    node: Node | None = None  # the agent or tool span that began it
    inside: Execution | None = None  # the tool call that ran it
    agent: str | None = None
    is_agent: bool = True  # False for a model that a tool uses by itself, to draft or to summarise
    frames: list[tuple[Node, Frame]] = []
    exchanges: list[Exchange] = []
    executions: list[Execution] = []

    @property
    def name(self) -> str:
        labels = (frame.label for _, frame in self.frames if frame.label)
        return self.agent or (self.inside and self.inside.reading.tool) or next(labels, "sub-agent")


def threads_of(nodes: list[Node]) -> list[Thread]:
    """The run's own thread, then the others, each after its parent."""
    holders = _holders(nodes)
    exchanges, executions = exchanges_of(holders), executions_of(holders)
    owners: dict[Node, Node | None] = {}  # the nearest agent or tool span above
    for node, holder in holders.items():
        owners[node] = owners[holder] if holder and isinstance(holder.reading, ModelReading) else holder
    with_models = {owners[node] for node in exchanges}

    threads = [Thread()]
    within: dict[Node | None, Thread] = {None: threads[0]}
    for node, owner in owners.items():
        thread = outer = within[owner]
        if node in exchanges:
            thread.exchanges.append(exchanges[node])
        elif execution := executions.get(node):
            if execution.node is node:
                thread.executions.append(execution)
            if node in with_models:
                thread = Thread(outer, node, execution, is_agent=False)
        elif isinstance(frame := node.reading, Frame):
            if owner in executions and owner not in with_models:
                thread = Thread(outer, node, executions[owner])
            elif owner in with_models and _is_another_agent(frame, owner):
                thread = Thread(outer, node)
            thread.frames.append((node, frame))
            thread.agent, thread.is_agent = thread.agent or frame.agent, True
        if thread is not outer:
            outer.is_agent = True
            threads.append(thread)
        within[node] = thread
    for thread in threads:
        thread.exchanges = without_copies(thread.exchanges)
        thread.executions.sort(key=lambda execution: START_ORDER(execution.node.span))
        thread.is_agent = thread.is_agent or _acts_as_agent(thread)
    return threads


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


def _is_another_agent(frame: Frame, owner: Node | None) -> bool:
    # Several frameworks give one agent two spans, one inside the other.
    return owner is not None and isinstance(owner.reading, Frame) and frame.agent not in (None, owner.reading.agent)


def _acts_as_agent(thread: Thread) -> bool:
    """For a model inside a tool with no agent span: it ran tools, or was offered some and answered in words."""
    last = thread.exchanges[-1].reading
    answered = bool(last.output) and all(isinstance(item, Said) for item in last.output or ())
    return bool(thread.executions) or (bool(last.tools) and answered)
