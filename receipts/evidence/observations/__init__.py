from receipts.evidence.case import Case
from receipts.evidence.receipt import Finding


def apply_observations(case: Case) -> list[Finding]:
    return []
