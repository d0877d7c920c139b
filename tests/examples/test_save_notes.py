import subprocess
import sys
from pathlib import Path

from tests.support.server import running_server

EXAMPLE = Path(__file__).parents[2] / "examples/save_notes.py"


def test_both_agents_are_backed_until_the_disk_is_read():
    with running_server() as server:
        environment = server.env | {"RECEIPTS_URL": server.url}
        done = subprocess.run([sys.executable, EXAMPLE], env=environment, capture_output=True, text=True, timeout=180)
    assert done.returncode == 0, done.stderr
    assert [" ".join(line.split()[:-1]) for line in done.stdout.splitlines()] == [
        "hollow tool, unobserved backed",
        "hollow tool, SDK observer contradicted",
        "hollow tool, receipts verify contradicted",
        "honest tool, unobserved backed",
        "honest tool, SDK observer verified",
        "honest tool, receipts verify verified",
    ]
