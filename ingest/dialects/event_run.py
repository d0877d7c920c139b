"""A run told as a list of events, as coding agents log it."""

from typing import Any

from ingest.dialects.fields import as_text, count_of, shown, size_of, text_of
from ingest.records import Span
from receipts.evidence.run import Call, Gap, GapKind, Message, Role, Run


def event_of(span: Span) -> str:
    return span.name.partition(".")[2]


def time_ordered(spans: list[Span]) -> list[Span]:
    return sorted(spans, key=lambda span: (span.start_ns, count_of(span.attributes.get("event.sequence")) or 0))


class EventRun:
    def __init__(self, agent: str, words_fix: str) -> None:
        self.run = Run(id="", agent=agent)
        self._words_fix = words_fix
        self._gaps: dict[str, Gap] = {}
        self._refused: set[str] = set()

    def say(self, span: Span, role: Role, words: Any, longest: int | None = None) -> None:
        text = None if shown(words) is None else as_text(words)
        cut = text is not None and longest is not None and size_of(text) >= longest
        self.run.steps.append(Message(role=role, text=text, span=span.span_id, cut=cut))
        if text is None and role == "assistant":
            self._note("content_hidden", "The records leave out the model's words.", self._words_fix, span)
        elif cut:
            self._note("content_cut", "A message was cut short before it was sent.", None, span)

    def add_call(self, span: Span, call: Call, results_fix: str | None) -> None:
        if call.id in self._refused:
            return
        call.execution, call.spans = "span", [span.span_id]
        if call.response is not None:
            call.response_bytes = size_of(call.response)
        self.run.steps.append(call)
        if call.cut:
            self._note("content_cut", "A tool's output may have been cut short.", None, span)
        elif call.response is None and not call.errored:
            self._note("content_hidden", "The records leave out what a tool returned.", results_fix, span)

    def refuse(self, span: Span, tool: Any, call_id: Any) -> None:
        call = Call(id=text_of(call_id) or "", tool=text_of(tool) or "unnamed", errored=True)
        call.error = "Permission denied by the user or by a rule"
        self.add_call(span, call, None)
        if call.id:
            self._refused.add(call.id)

    def finished(self, last: Span) -> Run:
        if not any(message.role == "assistant" for message in self.run.messages):
            self.say(last, "assistant", None)
        self.run.gaps = list(self._gaps.values())
        return self.run

    def _note(self, kind: GapKind, detail: str, fix: str | None, span: Span) -> None:
        self._gaps.setdefault(detail, Gap(kind=kind, detail=detail, fix=fix)).spans.append(span.span_id)
