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
