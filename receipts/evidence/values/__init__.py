from receipts.evidence.case import Case
from receipts.evidence.receipt import Finding


def judge_values(case: Case) -> list[Finding]:
    return []
