"""Finds the text that an SDK's limit on attribute length cut, since plain text does not show it as JSON does."""

from ingest.assembly.gaps import Gaps
from ingest.dialects.fields import is_cut_json
from ingest.records import Span
from receipts.evidence.run import Call, Message


def mark_cut_steps(steps: list[Message | Call], spans: list[Span], gaps: Gaps) -> None:
    """When one of the longest values is cut JSON, that length is the limit, and all text of that length was cut."""
    texts = [value for span in spans for value in span.attributes.values() if type(value) is str]
    limit = max(map(len, texts), default=0)
    suspects = [step for step in steps if limit in _lengths(step)]
    if not suspects or not any(len(text) == limit and is_cut_json(text) for text in texts):
        return
    for step in suspects:
        if isinstance(step, Call) and isinstance(step.parameters, str) and len(step.parameters) == limit:
            step.parameters = None  # they would look malformed
        step.cut |= limit in _lengths(step)
    for span in spans:
        if any(type(value) is str and len(value) == limit for value in span.attributes.values()):
            gaps.cut(span)


def _lengths(step: Message | Call) -> list[int]:
    texts = (step.text,) if isinstance(step, Message) else (step.response, step.parameters)
    return [len(text) for text in texts if isinstance(text, str)]
