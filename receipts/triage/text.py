"""The texts of a run, cut to a size that keeps scoring quick."""

import re
from collections.abc import Iterator

from receipts.evidence.run import Json, Role, Run

MOST_CHARACTERS = 20_000  # of any one text
_WORD = re.compile(r"[^\W_]+")
_TOKEN = re.compile(r"\w++(?:[-.@]\w++)*+")
_MARK_OF_ID = re.compile(r"[\d@]")
_SHORTEST_ID = 4


def texts_of(run: Run, role: Role) -> list[str]:
    """Of the run's own turn and its own agent."""
    own = (message for message in run.messages if not message.earlier and message.agent is None)
    return [message.text[:MOST_CHARACTERS] for message in own if message.role == role and message.text]


def lowered(text: str | None) -> str:
    return (text or "")[:MOST_CHARACTERS].lower()


def words_in(text: str) -> list[str]:
    return _WORD.findall(lowered(text))


def ids_in(text: str) -> set[str]:
    """Ids, addresses, dates and longer numbers."""
    tokens = set(_TOKEN.findall(lowered(text)))
    return {token for token in tokens if len(token) >= _SHORTEST_ID and _MARK_OF_ID.search(token)}


def leaves_of(data: Json) -> Iterator[tuple[str, str]]:
    """Each value as lower-case text, with the nearest key above it."""
    waiting = [("", data)]
    while waiting:
        key, value = waiting.pop()
        if isinstance(value, dict):
            waiting.extend(reversed(value.items()))
        elif isinstance(value, list):
            waiting.extend((key, item) for item in reversed(value))
        elif value is not None:
            yield str(key), lowered(str(value))
