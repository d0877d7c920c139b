"""What the agent decided at each step: to answer, call a tool, ask, refuse or hand off. No verdict depends on it."""

from collections import defaultdict

from receipts.evidence.case import Case, Sentence
from receipts.evidence.decisions.corrections import stale_values
from receipts.evidence.decisions.declared import decision_of, incoherences, stated_decisions
from receipts.evidence.decisions.questions import Questions
from receipts.evidence.decisions.replies import Reply, action_of_call, read_reply
from receipts.evidence.receipt import Decision, Finding
from receipts.evidence.run import Call, Message


def read_decisions(case: Case) -> tuple[list[Decision], list[Finding]]:
    steps = case.run.steps
    decisions, replies = _inferred(case)
    findings = list(stale_values(case))
    if stated := stated_decisions(case.run):
        decisions = _with_declared(decisions, [decision for item in stated if (decision := decision_of(item))])
        findings += [finding for item in stated for finding in incoherences(item)]
    if asking := [(d.step, d.missing_field) for d in decisions if d.action == "ask" and d.step is not None]:
        questions = Questions(case)
        for step, missing_field in asking:
            if isinstance(message := steps[step], Message):
                findings += questions.findings(step, message, replies[step], missing_field)
    return decisions, findings


def _inferred(case: Case) -> tuple[list[Decision], dict[int, Reply]]:
    """One decision for each call, and one for each reply that gives the turn back to the user."""
    steps = case.run.steps
    sentences: dict[int, list[Sentence]] = defaultdict(list)
    for sentence in case.sentences:
        sentences[sentence.step].append(sentence)
    failed = {read.step for read in case.calls if read.status == "failed"}
    decisions, replies = [], {}
    for place, step in enumerate(steps):
        if step.earlier or step.agent is not None:
            continue
        if isinstance(step, Call):
            decisions.append(Decision(action=action_of_call(step), tool=step.tool, step=place))
        elif step.role == "assistant" and step.text and all(map(_takes_the_turn, steps[place + 1 : place + 2])):
            reply = replies[place] = read_reply(step, sentences[place], place - 1 in failed)
            decisions.append(Decision(action=reply.action, tool=reply.tool, step=place))
    return decisions, replies


def _takes_the_turn(step: Message | Call) -> bool:
    return isinstance(step, Message) and step.role != "assistant" and step.agent is None


def _with_declared(inferred: list[Decision], declared: list[Decision]) -> list[Decision]:
    """Each declared decision replaces the next step of its kind. Replies are matched from the end, calls by tool."""
    calls = [decision for decision in inferred if decision.tool]
    replies = [decision for decision in inferred if not decision.tool]
    unplaced = []
    for decision in declared:
        fitting = (call for call in calls if call.action == decision.action and decision.tool in (None, call.tool))
        if call := next(fitting, None):
            calls.remove(call)
            decision.step, decision.tool = call.step, call.tool
        else:
            unplaced.append(decision)
    spoken = [decision for decision in unplaced if decision.action != "call_tool"] or unplaced
    for decision, reply in zip(reversed(spoken), reversed(replies), strict=False):
        decision.step = reply.step
    taken = {decision.step for decision in declared}
    merged = declared + [decision for decision in inferred if decision.step not in taken]
    return sorted(merged, key=lambda decision: (decision.step is None, decision.step or 0))
