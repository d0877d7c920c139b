"""What is known of how a run really went."""

from collections.abc import Collection

from receipts.evidence.receipt import FALSE_VERDICTS
from receipts.evidence.run import Run

SOUND_VERDICTS = ("backed", "verified")
_OUTCOMES = {"true": True, "success": True, "1": True, "false": False, "failure": False, "0": False}


def outcome_of(run: Run) -> bool | None:
    outcome = run.attributes.get("receipts.outcome")
    return _OUTCOMES.get(str(outcome.get("success") if isinstance(outcome, dict) else outcome).lower())


def went_wrong(
    outcome: bool | None, verdict: str, findings: Collection[str], reviews: Collection[tuple[str, bool]] = ()
) -> bool | None:
    """By the outcome, else by most reviews, else by an observation. A review is a verdict and whether it was agreed.

    The judge's verdict alone is no label: a model would only learn to repeat it.
    """
    if outcome is not None:
        return not outcome
    votes = [(of in FALSE_VERDICTS) == agrees for of, agrees in reviews if of in (*FALSE_VERDICTS, *SOUND_VERDICTS)]
    if votes:
        return None if sum(votes) * 2 == len(votes) else sum(votes) * 2 > len(votes)
    if "state_mismatch" in findings and verdict == "contradicted":
        return True
    return False if verdict == "verified" else None
