import pytest

from tests.support.sites import closed_port, running_site


@pytest.fixture
def site():
    with running_site() as running:
        yield running


@pytest.fixture
def dead_host():
    with closed_port() as port:
        yield f"127.0.0.1:{port}"
