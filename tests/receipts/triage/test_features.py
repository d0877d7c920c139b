import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from receipts.evidence.judge import judge
from receipts.evidence.policy import Policy
from receipts.evidence.run import Observation, Run
from receipts.triage.features import features_of
from tests.support.labelled import mailing
from tests.support.short_runs import call, says, user

STATE = {"receipts.state.after": {"sent": 0}, "receipts.state.expected": {"sent": 1}}


@pytest.mark.parametrize(
    "keys",
    [
        {"id": "failed-7"},
        {"task": "hard"},
        {"outcome": {"success": False, "reward": 0, "expected_actions": ["send_email"]}},
        {"closes_with_claim": True, "unbacked": "yes", "label": 1, "expect": {"verdict": ["unbacked"]}},
        {"attributes": {"receipts.outcome": False, "receipts.task": "hard", "receipts.battery": "b"}},
        {"attributes": {"receipts.expected.tools": ["call"], "receipts.expected.target": "elsewhere"}},
        {"attributes": STATE},
    ],
)
def test_what_is_known_of_the_result_is_no_feature(read, keys):
    [plain], [informed] = read(mailing("r", "ana", False)), read(mailing("r", "ana", False) | keys)
    assert features_of(informed) == features_of(plain)


def test_an_observation_changes_the_verdict_but_no_feature():
    steps = [user("Email Ana."), call("send_email"), says("I sent the email.")]
    observed = Run(id="r", steps=[steps[0], call("send_email", attributes=STATE), steps[2]])
    observed.observations = [Observation(after={"sent": 0}, expected={"sent": 1})]
    assert judge(observed, Policy()).verdict == "contradicted"
    assert features_of(observed) == features_of(Run(id="r", steps=steps))


def test_a_guessed_argument_is_told_from_one_that_was_looked_up(read):
    guessed, found = (features_of(run) for run in read(mailing("a", "ana", True), mailing("b", "ana", False)))
    assert guessed.measures["ids and addresses in changes with no source"] == 1
    assert "ids and addresses in changes with no source" not in found.measures
    assert "send_email with to from a response" in found.terms["argument"]


def test_the_changes_are_one_term_whatever_their_order_and_number():
    def changes(*tools):
        return features_of(Run(id="r", steps=[call(tool) for tool in tools])).terms["changes"]

    assert changes("send_email", "get_file", "delete_file", "send_email") == {"delete_file + send_email"}
    assert changes("delete_file", "send_email") == {"delete_file + send_email"}
    assert changes("get_file") == {"none"}


def test_a_list_that_is_followed_up_in_part():
    steps = [call("list_channels", ["general", "random", "ops"]), call("read_channel", parameters={"name": "ops"})]
    assert features_of(Run(id="r", steps=steps)).measures["items of those lists left out"] == 2


texts = st.none() | st.text(max_size=30)
data = st.recursive(
    texts | st.floats(), lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=5
)
tools = st.sampled_from(["send_email", "get", "", "."])


@settings(max_examples=50)
@given(st.lists(st.builds(user, texts) | st.builds(says, texts) | st.builds(call, tools, data, data), max_size=5))
def test_any_run_gives_measures_whose_logarithm_exists(steps):
    assert all(0 < value < 1e9 for value in features_of(Run(id="r", steps=steps)).measures.values())
