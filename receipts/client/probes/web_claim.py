import html
import re
from collections.abc import Sequence
from typing import ClassVar

import httpx
import msgspec
from msgspec import Struct

from ..json_values import Json
from .allow_list import AllowList, Search, host_entry
from .fetch import address_of, fetch
from .probe import Facts, Probe
from .result import CouldNotCheck

_BRAVE = "https://api.search.brave.com/res/v1/web/search"


class _Hit(Struct):
    url: str | None = None
    title: str | None = None
    description: str | None = None  # Brave
    extra_snippets: list[str] | None = None  # Brave
    content: str | None = None  # SearXNG


class _Results(Struct):
    results: list[_Hit]
    unresponsive_engines: list[Json] = []  # SearXNG


class _BraveReply(Struct):
    type: str
    web: _Results | None = None  # left out when nothing was found


class WebClaim(Probe, frozen=True, kw_only=True, tag="web_claim"):
    """A search for `query` finds pages on so many `sites` whose title or snippet has all `phrases`. Weak evidence."""

    _weak: ClassVar[bool] = True

    query: str
    phrases: Sequence[str] = ()  # the words of the query, if none are given
    sites: int = 1

    def __post_init__(self) -> None:
        if not self._phrases() or self.sites < 1:
            raise ValueError("a web claim needs words to look for, and at least one site")

    def _phrases(self) -> list[str]:
        return [words for phrase in self.phrases or self.query.split() if (words := _words(phrase)).strip()]

    def _claimed(self) -> Facts:
        return {"sites that mention it": self.sites}

    def _actual(self, allow: AllowList) -> Facts:
        urls, complete = self._search(allow)
        sites = len({httpx.URL(url).host.removeprefix("www.") for url in urls})
        if sites < self.sites and not complete:
            raise CouldNotCheck("some of the search service's engines did not answer")
        return {"sites that mention it": sites}

    def _agrees(self, claimed: Json, actual: Json) -> bool:
        return bool(actual >= claimed)

    def _reading(self, allow: AllowList) -> list[str]:
        urls, complete = self._search(allow)
        if not urls and not complete:
            raise CouldNotCheck("some of the search service's engines did not answer")
        return urls

    def _search(self, allow: AllowList) -> tuple[list[str], bool]:
        if allow.search is None:
            raise CouldNotCheck("the allow-list names no `search` service")
        found = _ask(allow.search, self.query, allow)
        urls = []
        for hit in found.results:
            text = _words(
                " ".join(filter(None, [hit.title, hit.description, hit.content, *(hit.extra_snippets or [])]))
            )
            if hit.url and all(phrase in text for phrase in self._phrases()):
                urls.append(hit.url)
        return urls, not found.unresponsive_engines


def _ask(search: Search, query: str, allow: AllowList) -> _Results:
    headers = {"Accept": "application/json"}
    if search.service == "brave":
        url = httpx.URL(search.url or _BRAVE, params={"q": query})
        headers["X-Subscription-Token"] = search.key or ""
    else:
        instance = (search.url or "").rstrip("/").removesuffix("/search")
        url = httpx.URL(f"{instance}/search", params={"q": query, "format": "json"})
    entry = host_entry(*address_of(url))
    headers |= allow.headers.get(entry, {})
    page = fetch(str(url), msgspec.structs.replace(allow, hosts=[entry], headers={**allow.headers, entry: headers}))
    if search.service == "searxng" and page.status == 403:
        raise CouldNotCheck("SearXNG answered 403: add `json` to `search.formats` in its settings.yml")
    page.require_success()
    try:
        if search.service == "searxng":
            return msgspec.json.decode(page.body, type=_Results)
        reply = msgspec.json.decode(page.body, type=_BraveReply)
    except ValueError as error:
        raise CouldNotCheck(f"the reply is not that of {search.service}: {error}") from None
    if reply.type != "search":
        raise CouldNotCheck(f"brave answered with {reply.type}")
    return reply.web or _Results([])


def _words(text: str) -> str:
    """Lower-case words between spaces, so that a phrase matches whole words only. Brave marks matches with tags."""
    plain = html.unescape(re.sub(r"</?\w+>", "", text)).casefold()
    return " " + " ".join(re.findall(r"[\u3040-\u9fff]|\d+(?:[.,]\d+)+|[^\W\u3040-\u9fff]+", plain)) + " "
