import msgspec
from msgspec import UNSET

from ..json_paths import compile_path, look_up
from ..json_values import Json
from .allow_list import AllowList
from .fetch import GONE, Page, address_of, fetch
from .probe import Facts, Probe
from .result import CouldNotCheck


class ApiJson(Probe, frozen=True, kw_only=True, tag="api_json"):
    """The JSON at `url` has a `field` (a JSONPath) that `equals` a value or has `count` items."""

    url: str
    field: str
    equals: Json = UNSET
    count: int | None = None

    def __post_init__(self) -> None:
        address_of(self.url)
        compile_path(self.field)

    def _claimed(self) -> Facts:
        facts: Facts = {} if self.equals is UNSET else {self.field: self.equals}
        if self.count is not None:
            return facts | {"count": self.count}
        return {"found": True} | facts if self.equals != [] else facts

    def _actual(self, allow: AllowList) -> Facts:
        claimed = self._claimed()
        page = fetch(self.url, allow)
        if page.status in GONE and "found" in claimed:
            return {"found": False}
        value = self._value(page)
        matches = None if compile_path(self.field).singular_query() else value
        if matches == [] and "found" in claimed:
            return {"found": False}
        facts = {"found": True, self.field: value}
        if matches and len(matches) == 1 and not isinstance(self.equals, list):
            facts[self.field] = matches[0]
        if self.count is not None:
            if not isinstance(value, list | dict):
                raise CouldNotCheck(f"{self.field} is not a list, so it has no count")
            facts["count"] = len(value)
        return {name: facts[name] for name in claimed}

    def _reading(self, allow: AllowList) -> Json:
        return self._value(fetch(self.url, allow))

    def _value(self, page: Page) -> Json:
        page.require_success()
        try:
            document = msgspec.json.decode(page.body.decode("utf-8-sig"))
        except ValueError:
            raise CouldNotCheck("the reply is not JSON") from None
        return look_up(self.field, document)
