"""The SDK and the runner against a server that asks for keys."""

import re
from contextlib import closing

from receipts.client import Receipts
from tests.support.server import running_server

CONFIG = """
allow: {folders: [.]}
checks:
  - {tool: write_file, probe: file, path: "{parameters.path}"}
"""


def test_the_receipt_shows_the_observers_own_key(tmp_path):
    (tmp_path / "verify.yaml").write_text(CONFIG)
    (tmp_path / "notes.md").touch()
    with running_server(env={"RECEIPTS_AUTH": "required"}) as server:

        def key(name, *scopes):
            made = server.run("key", "create", name, *(f"--scope={scope}" for scope in scopes))
            return re.search(r"rcpt_[\w-]+", made.stdout)[0]

        with closing(Receipts(server.url, key=key("agent", "ingest", "read"))) as receipts:
            with receipts.run("Save notes.md.") as run:
                with receipts.tool_call("write_file", {"path": "notes.md"}) as call:
                    call.respond({"ok": True})
                run.answer("I saved notes.md.")
            assert run.gate(60).verdict == "backed"

            verify = ("verify", "--once", "--config", tmp_path / "verify.yaml", "--url", server.url)
            refused = server.run(*verify)
            assert (refused.returncode, "401" in refused.stderr) == (2, True)
            server.env["RECEIPTS_KEY"] = key("auditor", "observe", "read")
            assert server.run(*verify).returncode == 0
            receipt = run.gate(60)
    assert (receipt.verdict, receipt.details["observations"][0]["key"]) == ("verified", "auditor")
