import socket
from contextlib import ExitStack

from receipts.client.probes import AllowList, NetworkReachability
from tests.support.sites import closed_port


def check(port, timeout=10, **claim):
    allow = AllowList(hosts=[f"127.0.0.1:{port}"], timeout=timeout)
    return NetworkReachability(host="127.0.0.1", port=port, **claim).check(allow)


def test_true(site):
    assert check(site.server_port).corroborated is True


def test_a_refusal_is_an_answer():
    with closed_port() as port:
        assert (check(port).actual, check(port).corroborated) == ({"reachable": False}, False)
        assert check(port, reachable=False).corroborated is True


def test_silence_is_none():
    # With its backlog full, a listener lets further attempts go unanswered.
    with socket.create_server(("127.0.0.1", 0), backlog=0) as listener, ExitStack() as waiting:
        for _ in range(3):
            client = waiting.enter_context(socket.socket())
            client.setblocking(False)
            client.connect_ex(listener.getsockname())
        assert check(listener.getsockname()[1], timeout=0.2).corroborated is None


def test_a_port_off_the_list(site, dead_host):
    probe = NetworkReachability(host="127.0.0.1", port=site.server_port)
    assert probe.check(AllowList(hosts=[dead_host])).corroborated is None
