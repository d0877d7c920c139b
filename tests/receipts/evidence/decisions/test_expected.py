import pytest

from receipts.evidence.decisions.expected import trial_of
from receipts.evidence.judge import judge
from receipts.evidence.policy import Policy
from receipts.evidence.run import Call, Message, Run

REQUEST, HIDDEN = Message(role="user", text="Cancel my order."), Message(role="assistant", text=None)
QUESTION, LOOK_UP = Message(role="assistant", text="Which order?"), Call(id="1", tool="list_orders")


@pytest.mark.parametrize(
    "steps, decision",
    [
        ([REQUEST, LOOK_UP, QUESTION], "call_tool"),
        ([REQUEST, HIDDEN, LOOK_UP], "call_tool"),
        ([REQUEST, HIDDEN], None),
        ([REQUEST, HIDDEN, REQUEST, QUESTION], None),
        ([Message(role="assistant", text=None, earlier=True), REQUEST, QUESTION], "ask"),
    ],
)
def test_only_the_first_decision_counts_and_a_hidden_one_cannot_be_told(steps, decision):
    run = Run(id="r", steps=steps, attributes={"receipts.expected.decision": "ask"})
    assert trial_of(run, judge(run, Policy())).decision == decision
