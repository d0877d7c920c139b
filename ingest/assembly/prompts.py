"""What each prompt of a thread adds to the one before it."""

from msgspec import Struct

from ingest.dialects.chat import items_of
from ingest.dialects.fields import as_text, shown, size_of
from ingest.dialects.reading import Item, ModelReading, Request, Result, Said
from receipts.evidence.run import PromptBytes


class Prompt(Struct):
    items: list[Item]  # only the added ones, if it continues
    continues: bool
    size: PromptBytes


class PromptReader:
    def __init__(self) -> None:
        self._text = ""
        self._count = 0
        self._last: Item | None = None
        self._size = PromptBytes()

    def read(self, reading: ModelReading) -> Prompt | None:
        """None when the prompt is hidden or cut."""
        history = reading.history
        text = shown(history) if isinstance(history, str) else None
        end = len(self._text) - 1
        continues = bool(text and end > 1 and text[end : end + 1] == "," and text.startswith(self._text[:end]))
        if continues:
            items = items_of("[" + text[end + 1 :], "user")  # type: ignore[index]
        else:
            items = items_of(history, "user") if isinstance(history, str) else history
            if items and 0 < self._count <= len(items) and items[self._count - 1] == self._last:
                items, continues = items[self._count :], True
        if items is None:
            return None
        self._text = text if text and text.endswith("]") else ""
        self._count = len(items) + (self._count if continues else 0)
        self._last = items[-1] if items else self._last
        self._size = size = _grown(self._size if continues else PromptBytes(), items)
        system = size.system or size_of(reading.system or "")
        tools = 0 if reading.tools is None else size_of(as_text(reading.tools))
        return Prompt(
            items, continues, PromptBytes(system=system, tools=tools, history=size.history, responses=size.responses)
        )


def _grown(size: PromptBytes, items: list[Item]) -> PromptBytes:
    for item in items:
        if isinstance(item, Result):
            size.responses += size_of(item.response or "")
        elif isinstance(item, Request):
            size.history += len(item.tool) + (0 if item.arguments is None else size_of(as_text(item.arguments)))
        elif item.role == "system":
            size.system += size_of(item.text or "")
        else:
            size.history += size_of(item.text or "")
    return size


def is_models(item: Item) -> bool:
    return isinstance(item, Request) or (isinstance(item, Said) and item.role == "assistant")


def after_last_reply(items: list[Item]) -> int:
    """Where the items begin that the model has not yet answered."""
    return next((index + 1 for index in range(len(items) - 1, -1, -1) if is_models(items[index])), 0)


def turn_starts(items: list[Item]) -> list[int]:
    """Where each of the user's turns begins. Messages in a row are one turn."""
    starts = []
    answered = True
    for index, item in enumerate(items):
        if isinstance(item, Said) and item.role == "user":
            if answered:
                starts.append(index)
            answered = False
        elif is_models(item):
            answered = True
    return starts
