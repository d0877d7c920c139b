import psutil
import pytest

from receipts.client.probes import AllowList, ShellCommand
from tests.support.server import eventually

COMMANDS = {
    "say": ["echo", "{text}"],
    "fail": ["false"],
    "absent": ["./no-such-program"],
    "flood": ["yes"],
    "linger": ["sh", "-c", "sleep 60 & echo $! > child; wait"],
}


@pytest.fixture
def allow(tmp_path):
    return AllowList(commands=COMMANDS, directory=str(tmp_path), max_bytes=1000)


@pytest.mark.parametrize(
    ("claim", "corroborated"),
    [
        ({"command": "say", "arguments": {"text": 12}, "output": 12}, True),
        ({"command": "say", "arguments": {"text": "3 passed"}, "contains": "passed"}, True),
        ({"command": "say", "arguments": {"text": "3 failed"}, "contains": "passed"}, False),
        ({"command": "fail"}, False),
        ({"command": "fail", "exit_code": 1}, True),
        ({"command": "fail", "output": "12"}, None),
        ({"command": "absent"}, None),
        ({"command": "flood"}, None),
        ({"command": "echo hello"}, None),
        ({"command": "say"}, None),
        ({"command": "say", "arguments": {"text": "--help"}}, None),
    ],
)
def test_claims(allow, claim, corroborated):
    assert ShellCommand(**claim).check(allow).corroborated is corroborated


def test_a_value_is_one_argument_and_never_shell(allow, tmp_path):
    text = "a; touch made $(touch made) `touch made` {text}"
    assert ShellCommand(command="say", arguments={"text": text}).read(allow) == text
    assert list(tmp_path.iterdir()) == []


def test_a_slow_command_is_ended_with_its_children(tmp_path):
    result = ShellCommand(command="linger").check(AllowList(commands=COMMANDS, directory=str(tmp_path), timeout=1))
    assert result.detail == "Could not check: no answer within 1 s"

    def has_ended():
        try:
            return psutil.Process(int((tmp_path / "child").read_text())).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    eventually(has_ended, "the child to end", 10)
