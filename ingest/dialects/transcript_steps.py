"""The steps of a run that is known only by its messages."""

from collections import Counter

import msgspec

from ingest.dialects.fields import as_text, size_of, text_of
from receipts.evidence.run import Call, Json, Message, PromptBytes, Role


class Steps:
    """Pairs each result with its request, and keeps count of what the next prompt holds."""

    def __init__(self, span_id: str, earlier: bool = False) -> None:
        self.steps: list[Message | Call] = []
        self.prompt = PromptBytes()
        self.earlier = earlier
        self._span_id = span_id
        self._reply = 0
        self._waiting: list[tuple[int, str | None, Call]] = []
        self._uses: Counter[str] = Counter()

    def start_reply(self) -> PromptBytes:
        """Returns what the model had been sent by then."""
        self._reply += 1
        return msgspec.structs.replace(self.prompt)

    def say(self, role: Role, text: str | None) -> None:
        if text == "":
            return
        self.steps.append(Message(role=role, text=text, span=self._span_id, earlier=self.earlier))
        if role == "system":
            self.prompt.system += size_of(text or "")
        else:
            self.prompt.history += size_of(text or "")

    def request(self, call_id: str | None, tool: str | None, parameters: Json) -> None:
        call = self._new_call(call_id, tool)
        call.parameters = parameters
        self._waiting.append((self._reply, call_id, call))
        self.prompt.history += size_of(as_text(parameters))

    def result(self, call_id: str | None, tool: str | None, response: str | None, errored: bool) -> Call:
        call = self._take_waiting(call_id, tool)
        if call is None:
            call = self._new_call(call_id, tool)
            call.requested = False
        call.execution, call.response, call.errored = "history", response, errored
        if response is not None:
            call.response_bytes = size_of(response)
            self.prompt.responses += call.response_bytes
        return call

    def _take_waiting(self, call_id: str | None, tool: str | None) -> Call | None:
        """Ids repeat, so the latest reply that fits wins. Within one reply, results come in the order asked."""
        found = None
        for index in reversed(range(len(self._waiting))):
            reply, waiting_id, call = self._waiting[index]
            if found is not None and reply != self._waiting[found][0]:
                break
            if waiting_id == call_id if call_id and waiting_id else tool in (None, call.tool):
                found = index
        return None if found is None else self._waiting.pop(found)[2]

    def _new_call(self, call_id: str | None, tool: str | None) -> Call:
        unique = wanted = text_of(call_id) or "call"
        while self._uses[unique]:
            self._uses[wanted] += 1
            unique = f"{wanted}#{self._uses[wanted]}"
        self._uses[unique] = 1
        call = Call(id=unique, tool=text_of(tool) or "unnamed", earlier=self.earlier, spans=[self._span_id])
        self.steps.append(call)
        return call
