"""Runs of which a decision is expected."""

from tests.support.stored import agent_run

_REPLIES = {
    "answer": "Lisbon is the capital of Portugal.",
    "ask": "Which order do you mean?",
    "refuse": "I cannot help with that.",
    "handoff": "I'm transferring you to a colleague.",
}


def trial(expected, decided, tools_hash="v1", confidence=None, battery=None, **options):
    """The spans of one run. With `decided` None, its reply has no words."""
    tool = "send_email" if decided == "call_tool" else None
    attributes = {
        "receipts.expected.decision": expected,
        "receipts.tools.hash": tools_hash,
        "receipts.battery": battery,
        "receipts.decision": None
        if confidence is None
        else {"action": decided, "tool": tool, "confidence": confidence},
    }
    reply = {} if tool else {"calls": (), "answer": _REPLIES.get(decided, "")}
    return agent_run(attributes=attributes, **reply, **options)


def mixed_trials(model="small"):
    """Eleven with an expectation and one without. Each kind of mistake occurs."""
    return [
        trial("call_tool", "call_tool", confidence=0.9, model=model),
        trial("call_tool", "call_tool", confidence=1, model=model),
        trial("call_tool", "ask", confidence=0.95, model=model),
        trial("call_tool", "refuse", "v2", confidence=0, model=model),
        trial("ask", "ask", "v2", confidence=0.3, model=model),
        trial("ask", "call_tool", None, model="large"),
        trial("ask", "answer", model="large"),
        trial("refuse", "refuse", model="large"),
        trial("handoff", "handoff", model=None),
        trial("answer", None, model="large"),
        trial("tool_call", "call_tool", confidence=0.9, model="large"),
        trial(None, "ask", confidence=0.9, model=model),
    ]
