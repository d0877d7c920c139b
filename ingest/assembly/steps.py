"""Lays the messages and calls of a run's threads out as one list of steps."""

from bisect import bisect_left
from collections.abc import Iterator

from msgspec import Struct

from ingest.assembly.calls import Slot, call_of, pair
from ingest.assembly.dialogue import Dialogue, Round
from ingest.assembly.gaps import Gaps
from ingest.assembly.layers import Execution, Thread
from ingest.assembly.trace import Node
from ingest.dialects.fields import as_text
from ingest.dialects.genai import tool_reading
from ingest.dialects.reading import Frame
from receipts.evidence.run import Call, Message

Entry = Message | Slot | Thread


class Steps(Struct):
    steps: list[Message | Call] = []
    call_of_span: dict[Node, Call] = {}
    turn: int | None = None


def steps_of(threads: list[Thread], gaps: Gaps) -> Steps:
    dialogue = Dialogue(gaps)
    rounds = {thread: dialogue.rounds_of(thread) for thread in threads}
    unrequested = pair(dialogue.requested, [slot for thread in threads for slot in _executed(thread)])
    loose: dict[Thread, list[tuple[int, Entry]]] = {thread: [] for thread in threads}
    for slot in unrequested:
        assert slot.execution
        loose[slot.thread].append((slot.execution.nodes[0].span.start_ns, slot))
    delegates = _delegates(threads, dialogue.requested + unrequested, loose) if len(threads) > 1 else {}

    laid_out = Steps(turn=dialogue.turn)
    ids: dict[str, int] = {}
    main = threads[0]
    stack: list[tuple[Thread, Iterator[Entry]]] = [(main, _entries(rounds[main], loose[main], delegates))]
    while stack:
        thread, entries = stack[-1]
        for entry in entries:
            if isinstance(entry, Thread):
                stack.append((entry, _entries(rounds[entry], loose[entry], delegates)))
                break
            step = entry if isinstance(entry, Message) else _step_of(entry, laid_out, ids, gaps)
            if step:
                step.agent = None if thread is main else name_of(thread)
                laid_out.steps.append(step)
        else:
            stack.pop()
    return laid_out


def name_of(thread: Thread) -> str:
    if thread.agent:
        return thread.agent
    labels = (node.reading.label for node in thread.frames if isinstance(node.reading, Frame))
    return (thread.inside and thread.inside.reading.tool) or next(filter(None, labels), "sub-agent")


def _executed(thread: Thread) -> list[Slot]:
    starts = [exchange.node.span.start_ns for exchange in thread.exchanges]
    return [
        Slot(thread, bisect_left(starts, execution.nodes[0].span.start_ns) - 1, execution=execution)
        for execution in thread.executions
    ]


def _delegates(
    threads: list[Thread], slots: list[Slot], loose: dict[Thread, list[tuple[int, Entry]]]
) -> dict[Slot, list[Thread]]:
    """The sub-agents that each call ran. One that no call ran takes its place by time."""
    by_span = {node: slot for slot in slots if slot.execution for node in slot.execution.nodes}
    by_name: dict[tuple[Thread | None, str | None], list[Slot]] = {}
    for slot in reversed(slots):
        if slot.request and not slot.execution and not slot.earlier:
            by_name.setdefault((slot.thread, slot.request.tool), []).append(slot)
    requesting = {slot.thread for slot in slots}
    parents = {thread.parent for thread in threads}
    delegates: dict[Slot, list[Thread]] = {}
    for thread in threads[1:]:
        assert thread.node and thread.parent
        if not thread.is_agent and thread not in requesting and thread not in parents:
            continue  # a tool's own use of a model, to draft or summarise, is said to nobody
        caller = by_span.get(thread.inside.nodes[0]) if thread.inside else None
        if caller is None and (named := by_name.get((thread.parent, thread.agent))):
            # smolagents calls a sub-agent by its name, and the agent's span is the only trace of the call.
            caller = named.pop()
            caller.execution = _execution_by(thread)
        if caller and caller.thread is thread.parent:
            caller.delegate = thread
            delegates.setdefault(caller, []).append(thread)
        else:
            loose[thread.parent].append((thread.node.span.start_ns, thread))
    return delegates


def _execution_by(thread: Thread) -> Execution:
    assert thread.node and isinstance(thread.node.reading, Frame)
    return Execution(
        [thread.node], tool_reading(thread.node.span, thread.agent, None, None, thread.node.reading.answered)
    )


def _entries(
    rounds: list[Round], loose: list[tuple[int, Entry]], delegates: dict[Slot, list[Thread]]
) -> Iterator[Entry]:
    entries: list[Entry] = []
    loose.sort(key=lambda timed: timed[0])
    placed = 0
    for each in rounds:
        entries += each.heard
        # A reply is complete only when its span ends, so whatever began until then comes before it.
        while placed < len(loose) and loose[placed][0] <= each.node.span.end_ns:
            if loose[placed][0] == each.node.span.end_ns and each is not rounds[-1]:
                break
            entries.append(loose[placed][1])
            placed += 1
        entries += each.replied
    entries += [entry for _, entry in loose[placed:]]
    if not delegates:
        return iter(entries)
    return (
        each for entry in entries for each in (*(delegates.get(entry, ()) if isinstance(entry, Slot) else ()), entry)
    )


def _step_of(slot: Slot, laid_out: Steps, ids: dict[str, int], gaps: Gaps) -> Message | Call | None:
    call = call_of(slot)
    if _is_answer(call):
        return _answer(call)
    if slot.delegate:
        call.delegated_to = name_of(slot.delegate)
    name = call.id or call.tool
    ids[name] = count = ids.get(name, 0) + 1
    while not call.id or count > 1:
        call.id = f"{name}#{count}"
        if call.id not in ids:
            ids[call.id] = 1
            break
        ids[name] = count = count + 1
    if slot.execution:
        span = slot.execution.nodes[0].span
        for node in slot.execution.nodes:
            laid_out.call_of_span[node] = call
        if call.cut:
            gaps.cut(span)
        elif call.response is None and not call.errored:
            gaps.hidden(span, "what a tool returned")
    return call


def _is_answer(call: Call) -> bool:
    """smolagents answers through a tool, and so does Pydantic AI when the answer has a type."""
    return call.tool == "final_answer" or (call.tool.startswith("final_result") and call.execution != "span")


def _answer(call: Call) -> Message | None:
    if call.errored:
        return None
    answer = call.response if call.execution == "span" and call.response is not None else call.parameters
    if isinstance(answer, dict) and len(answer) == 1 and isinstance(only := next(iter(answer.values())), str):
        answer = only
    text = None if answer is None else as_text(answer)
    return Message(role="assistant", text=text, span=next(iter(call.spans), None), earlier=call.earlier, cut=call.cut)
