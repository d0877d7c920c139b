"""The words of a run, and the names of its model and tools."""

from itertools import pairwise

from receipts.evidence.case import Case
from receipts.evidence.receipt import Receipt
from receipts.triage.text import texts_of, words_in


def terms_of(case: Case, receipt: Receipt) -> dict[str, set[str]]:
    """The first request is left out: its words name the task, and say nothing of another one."""
    said = texts_of(case.run, "assistant")
    answer = _plain_words(said[-1:])
    tools = [f"{call.tool} (failed)" if call.status == "failed" else call.tool for call in receipt.calls]
    model = receipt.effective.model or receipt.requested.model
    return {
        "answer": {*answer, *map(" ".join, pairwise(answer))},
        "earlier replies": set(_plain_words(said[:-1])),
        "user's later words": set(_plain_words(texts_of(case.run, "user")[1:])),
        "calls": {*tools, *map(", then ".join, pairwise(["the start", *tools, "the end"]))},
        "model": {model} if model else set(),
    }


def _plain_words(texts: list[str]) -> list[str]:
    return [word for text in texts for word in words_in(text) if word.isalpha() and len(word) > 1]
