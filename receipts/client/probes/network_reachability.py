import socket

from .allow_list import AllowList, require_host
from .probe import Facts, Probe


class NetworkReachability(Probe, frozen=True, kw_only=True, tag="network_reachability"):
    """A TCP connection to `host` and `port` is accepted. Only a refusal shows that it is not."""

    host: str
    port: int
    reachable: bool = True

    def __post_init__(self) -> None:
        if not 0 < self.port < 65536:
            raise ValueError("`port` must be from 1 to 65535")

    def _claimed(self) -> Facts:
        return {"reachable": self.reachable}

    def _actual(self, allow: AllowList) -> Facts:
        return {"reachable": self._reading(allow)}

    def _reading(self, allow: AllowList) -> bool:
        require_host(allow, self.host, self.port)
        try:
            socket.create_connection((self.host, self.port), allow.timeout).close()
        except ConnectionRefusedError:
            return False
        return True
