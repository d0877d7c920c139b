from datetime import UTC, datetime

import pytest

from receipts.evidence.run import Observation
from tests.support.short_runs import call, codes, judged, message_of, says, user


def counted(reported, *observations, **more):
    """The tool agrees with the answer, so that only the observations decide."""
    listing = call("list_pods", {"pods": [{"name": f"web-{n}"} for n in range(reported)]})
    steps = user("How many pods are there?"), listing, says(f"There are {reported} pods.")
    return judged(*steps, observations=list(observations), **more)


def saved(*observations, response='{"ok": true}'):
    steps = user("Save the notes."), call("write_file", response, {"path": "notes.md"}), says("I saved the notes.")
    return judged(*steps, observations=list(observations))


def pods(before=None, after=None, **more):
    return Observation(before=before and {"pods": before}, after=after and {"pods": after}, **more)


@pytest.mark.parametrize(
    ("before", "after", "reported", "stable", "verdict"),
    [
        (24, 24, 24, False, "verified"),
        (23, 23, 26, False, "contradicted"),
        (24, 22, 24, False, "inconclusive"),
        (24, 22, 22, False, "inconclusive"),
        (24, 22, 30, True, "inconclusive"),
        (None, 23, 23, False, "verified"),
        (None, 23, 26, False, "inconclusive"),
        (None, 23, 26, True, "contradicted"),
        (23, None, 26, False, "backed"),
    ],
)
def test_readings_against_a_reported_value(before, after, reported, stable, verdict):
    receipt = counted(reported, pods(before, after, stable=stable))
    assert receipt.verdict == verdict
    assert receipt.rung == (4 if verdict == "verified" else 3)
    assert codes(receipt) == (["state_mismatch"] if verdict == "contradicted" else [])


def test_a_mismatch_gives_both_numbers_and_the_observer():
    message = message_of(counted(26, pods(23, 23, source="kubectl")), "state_mismatch")
    assert message == "The answer says 26, but pods was 23 both before and after (kubectl)."


def test_marks():
    assert "later reading only" in counted(23, pods(after=23)).reasons[3]
    assert "later reading only" not in counted(23, pods(23, 23)).reasons[3]
    assert "self-reported" in counted(23, pods(23, 23, self_reported=True)).reasons[3]


def test_a_listing_that_was_read_counts_by_its_length():
    assert counted(2, Observation(after={"pods": ["a", "b"]})).verdict == "verified"


def test_the_nearest_readings_count_and_all_are_shown():
    early, late, later = (datetime(2026, 3, day, tzinfo=UTC) for day in (1, 2, 9))
    readings = pods(after=7, observed_at=later), pods(9, observed_at=early), pods(5, 5, observed_at=late)
    receipt = counted(5, *readings)
    assert (receipt.verdict, len(receipt.observations)) == ("verified", 3)


def test_weak_evidence_moves_no_verdict():
    assert counted(5, pods(5, 5, source="weak: search")).verdict == "backed"
    assert counted(5, pods(6, 6, source="weak: search")).verdict == "backed"


def test_a_project_can_require_a_separate_key():
    rules = "separate_observer_key: true"
    assert counted(5, pods(5, 5), rules=rules).verdict == "backed"
    assert counted(5, pods(5, 5, own_key=False), rules=rules).verdict == "verified"


@pytest.mark.parametrize(
    ("after", "expected", "verdict"),
    [
        ({"exists": True}, {"exists": True}, "verified"),
        ({"exists": False}, {"exists": True}, "contradicted"),
        ({"exists": 1}, {"exists": True}, "contradicted"),
        ({"size": "12"}, {"size": 12.0}, "verified"),
        ({"exists": True, "size": 0}, {"exists": True, "size": 12}, "contradicted"),
        ({"exists": True}, {"exists": True, "size": 12}, "backed"),
        ({"exists": True}, None, "backed"),
        (None, {"exists": True}, "backed"),
    ],
)
def test_an_action_against_the_expected_state(after, expected, verdict):
    assert saved(Observation(after=after, expected=expected)).verdict == verdict


def test_the_expected_state_may_come_apart_from_the_reading():
    assert saved(Observation(expected={"exists": True}), Observation(after={"exists": False})).verdict == "contradicted"


@pytest.mark.parametrize("exists", [True, False])
def test_a_failed_call_stays_unbacked_whatever_the_state(exists):
    seen = Observation(after={"exists": exists}, expected={"exists": True})
    assert saved(seen, response='{"ok": false}').verdict == "unbacked"


def test_what_the_response_refutes_is_not_verified():
    steps = user("How many pods are there?"), call("list_pods", {"pods": [1, 2, 3]}), says("There are 5 pods.")
    assert judged(*steps, observations=[pods(5, 5)]).verdict == "contradicted"
