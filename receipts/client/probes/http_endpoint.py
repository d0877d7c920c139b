from .allow_list import AllowList
from .fetch import address_of, fetch
from .probe import Facts, Probe
from .result import CouldNotCheck

# These are about who asks, and say nothing of what the agent was shown.
_REFUSALS = (401, 403, 407, 429)


class HttpEndpoint(Probe, frozen=True, kw_only=True, tag="http_endpoint"):
    """A GET of `url` ends in this `status`. Redirects are followed, unless one is what is claimed."""

    url: str
    status: int = 200

    def __post_init__(self) -> None:
        address_of(self.url)

    def _claimed(self) -> Facts:
        return {"status": self.status}

    def _actual(self, allow: AllowList) -> Facts:
        return {"status": self._reading(allow)}

    def _reading(self, allow: AllowList) -> int:
        status = fetch(self.url, allow, follow=not 300 <= self.status < 400, read_body=False).status
        if status in _REFUSALS and status != self.status:
            raise CouldNotCheck(f"the server refused the probe with {status}")
        return status
