"""Looks up words in phrases.toml."""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from receipts.evidence.languages.lexicon import NOTHING, Phrasebook, Word


def phrases_in(tokens: list[str]) -> list[Word]:
    return _book().read(tokens)


def tags_of(words: Iterable[Word]) -> frozenset[str]:
    return NOTHING.union(*[word.tags for word in words if word.tags])


@cache
def cues_of(tags: frozenset[str]) -> frozenset[str]:
    """One word of each phrase that has any of the tags. A sentence with none of them need not be looked up."""
    return frozenset(max(text.split(), key=len) for text, word in _book().words.items() if text and word.tags & tags)


def is_value(token: str) -> bool:
    """An id, a number or an address."""
    return not token.isalpha() and ("@" in token or any(map(str.isdigit, token)))


@cache
def _book() -> Phrasebook:
    languages = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text(encoding="utf-8"))
    return Phrasebook(
        (phrase.strip(), "tags", tag)
        for lists in languages.values()
        for tag, listed in lists.items()
        for phrase in listed.split(",")
    )
