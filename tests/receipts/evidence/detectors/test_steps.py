from receipts.evidence.calibration import FEWEST_RUNS, calibrate
from receipts.evidence.policy import Policy, StepRange, StepRanges
from tests.support.short_runs import call, codes, judged, message_of, says, user

TASK = {"receipts.task": "refund"}
USUAL = [("refund", "desk", 8 + n % 5) for n in range(FEWEST_RUNS)]


def looks(count):
    return [call("get_page", parameters={"page": n}) for n in range(count)]


def test_three_calls_three_times_are_a_loop():
    receipt = judged(*looks(3), *looks(3), *looks(3))
    assert (codes(receipt), receipt.verdict) == (["action_loop"], "no_claim")
    assert codes(judged(*looks(3), *looks(3))) == []
    assert codes(judged(*looks(30))) == []
    assert codes(judged(*looks(3), *looks(3), rules="loop_repeats: 2")) == ["action_loop"]


def test_a_ceiling_set_by_hand():
    rules = "steps: {tasks: {refund: {ceiling: 4}}, agents: {'*': {ceiling: 2}, 'de*': {ceiling: 3}}}"
    assert codes(judged(*looks(4), rules=rules, attributes=TASK, agent="desk")) == []
    receipt = judged(*looks(5), rules=rules, attributes=TASK)
    assert message_of(receipt, "step_ceiling") == (
        "The run made 5 calls; the project's ceiling for the task refund is 4."
    )
    assert codes(judged(*looks(3), rules=rules, agent="desk")) == []
    assert codes(judged(*looks(3), rules=rules, agent="other")) == ["step_ceiling"]


def test_an_early_stop_needs_a_claim_of_success():
    def ending(answer, steps=0, **more):
        made = *looks(steps), call("refund_order")
        return judged(user("Refund it."), *made, says(answer), rules=rules, attributes=TASK, **more)

    rules = "steps: {tasks: {refund: {floor: 3}}}"
    early = ending("I refunded the order.")
    assert (codes(early), early.verdict) == (["early_confident_stop"], "backed")
    assert codes(ending("I refunded the order.", steps=2)) == []
    assert codes(ending("Which order do you mean?")) == []
    assert "early_confident_stop" not in codes(ending("I refunded the order.", open=True))


def test_too_little_history_calibrates_nothing():
    assert calibrate(USUAL[1:]) is None
    assert codes(judged(*looks(200), attributes=TASK, agent="desk")) == []


def test_history_gives_a_range_for_each_task_and_agent():
    usual = StepRange(floor=3, ceiling=30)
    assert calibrate(USUAL) == StepRanges(tasks={"refund": usual}, agents={"desk": usual})


def test_one_runaway_run_leaves_the_range_alone():
    assert calibrate([*USUAL, ("refund", "desk", 900)]) == calibrate(USUAL)


def test_an_agent_that_often_needs_no_tool_has_no_floor():
    assert calibrate([(None, "chat", n % 3) for n in range(60)]).agents == {"chat": StepRange(ceiling=5)}


def test_a_limit_set_by_hand_beats_a_calibrated_one():
    learned = calibrate(USUAL)
    assert codes(judged(*looks(31), policy=Policy(calibrated_steps=learned), attributes=TASK)) == ["step_ceiling"]
    raised = Policy(calibrated_steps=learned, steps=StepRanges(tasks={"refund": StepRange(ceiling=50)}))
    assert codes(judged(*looks(31), policy=raised, attributes=TASK)) == []
