"""GET requests that stay on allowed hosts and within the limits."""

import ssl
import time
from functools import cache

import httpx
from msgspec import Struct

from .allow_list import AllowList, headers_for, host_entry, require_host
from .result import CouldNotCheck

_MOST_REDIRECTS = 5
GONE = (404, 410)


class Page(Struct):
    status: int
    body: bytes
    charset: str | None

    def require_success(self) -> None:
        if not 200 <= self.status < 300:
            raise CouldNotCheck(f"the server answered {self.status}")


def address_of(url: str | httpx.URL) -> tuple[str, int]:
    try:
        parsed = httpx.URL(url)
    except httpx.InvalidURL as error:
        raise ValueError(f"{url!r} is not a URL: {error}") from None
    if parsed.scheme not in ("http", "https") or not parsed.host:
        raise ValueError(f"{str(url)!r} must start with http:// or https:// and a host")
    return parsed.host, parsed.port or (443 if parsed.scheme == "https" else 80)


@cache
def _certificates() -> ssl.SSLContext:
    return ssl.create_default_context()


def fetch(url: str, allow: AllowList, *, follow: bool = True, read_body: bool = True) -> Page:
    deadline = time.monotonic() + allow.timeout
    target = httpx.URL(url)
    secure = target.scheme == "https"
    # A proxy from the environment is a host that nobody allowed, and its errors would pass for the target's.
    with httpx.Client(trust_env=False, verify=_certificates(), headers={"Accept-Encoding": "identity"}) as client:
        for _ in range(_MOST_REDIRECTS + 1):
            host, port = address_of(target)
            require_host(allow, host, port)
            headers = {} if secure and target.scheme == "http" else headers_for(allow, host, port)
            try:
                with client.stream("GET", target, headers=headers, timeout=_left(deadline)) as response:
                    if follow and response.next_request:
                        target = response.next_request.url
                        continue
                    body = _body(response, allow.max_bytes, deadline) if read_body else b""
                    return Page(response.status_code, body, response.charset_encoding)
            except httpx.TimeoutException:
                raise TimeoutError from None
            except httpx.LocalProtocolError:
                # Its message would quote the header, which is a secret.
                raise CouldNotCheck(f"a header for {host} cannot be sent; look for a line break in it") from None
            except httpx.HTTPError as error:
                raise CouldNotCheck(f"{host_entry(host, port)} did not answer: {error}") from None
    raise CouldNotCheck(f"more than {_MOST_REDIRECTS} redirects")


def _left(deadline: float) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return seconds


def _body(response: httpx.Response, max_bytes: int, deadline: float) -> bytes:
    # None was asked for. One piece of gzip grows a thousandfold at most, and one of the others without bound.
    if response.headers.get("Content-Encoding", "").lower() not in ("", "identity", "gzip", "deflate"):
        raise CouldNotCheck("the reply is compressed with something other than gzip")
    body = bytearray()
    for chunk in response.iter_bytes():
        _left(deadline)
        body += chunk
        if len(body) > max_bytes:
            raise CouldNotCheck(f"the reply is larger than max_bytes ({max_bytes})")
    return bytes(body)
