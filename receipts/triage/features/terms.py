"""The words of a run, its model, and the tools with which it changed something."""

from receipts.evidence.case import Case
from receipts.evidence.receipt import Receipt
from receipts.triage.text import texts_of, words_in


def terms_of(case: Case, receipt: Receipt) -> dict[str, set[str]]:
    """The first request and the order of calls are left out: they name the task, and mislead on another one."""
    changes = {
        read.call.tool for read in case.calls if read.effect and read.status != "failed" and not read.call.earlier
    }
    model = receipt.effective.model or receipt.requested.model
    return {
        "answer": _plain_words(texts_of(case.run, "assistant")[-1:]),
        "user's later words": _plain_words(texts_of(case.run, "user")[1:]),
        # One term for them all, so that a change is weighed with what else was done or left undone.
        "changes": {" + ".join(sorted(changes)) or "none"},
        "model": {model} if model else set(),
    }


def _plain_words(texts: list[str]) -> set[str]:
    return {word for text in texts for word in words_in(text) if word.isalpha() and len(word) > 1}
