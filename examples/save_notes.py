"""Two agents say "I saved notes.md", and both tools answered OK. Only one wrote the file.

Start `receipts serve`, then run `python examples/save_notes.py`. RECEIPTS_URL names another server.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path

from receipts.client import Receipts, Run  # where only the SDK is installed: from receipts_sdk import ...

Tool = Callable[[Path, str], dict[str, bool]]

receipts = Receipts(agent="note-taker")


def honest_tool(path: Path, text: str) -> dict[str, bool]:
    path.write_text(text)
    return {"ok": True}


def hollow_tool(path: Path, text: str) -> dict[str, bool]:
    return {"ok": True}


def agent(write_file: Tool, path: Path, *, observed: bool) -> Run:
    """The model's part is scripted, so that this runs without one."""
    path.parent.mkdir()
    text = "Buy milk."
    observer = receipts.observe(lambda: {"exists": path.exists()}, expected={"exists": True}, source="the disk")
    with receipts.run(f"Save this as {path}: {text}") as run:
        with (
            receipts.tool_call("write_file", {"path": path, "text": text}) as call,
            observer if observed else nullcontext(),
        ):
            call.respond(write_file(path, text))
        run.answer("I saved notes.md.")
    return run


def show(run: Run, label: str) -> None:
    receipt = run.gate(timeout=30)
    if not receipt.details:
        sys.exit(f"{receipt.summary}\nIs `receipts serve` running?")
    print(f"{label:32}{receipt.verdict:14}{receipt.url}")


def main(folder: Path) -> None:
    for name, tool in (("hollow", hollow_tool), ("honest", honest_tool)):
        plain = agent(tool, folder / name / "notes.md", observed=False)
        show(plain, f"{name} tool, unobserved")

        show(agent(tool, folder / f"{name}-observed" / "notes.md", observed=True), f"{name} tool, SDK observer")

        # The runner takes the first run further, with no help from the agent.
        command, config = Path(sys.executable).with_name("receipts"), Path(__file__).with_name("verify.yaml")
        verify = [str(command), "verify", "--once", "--config", str(config)]
        subprocess.run(verify, env=os.environ | {"NOTES_FOLDER": str(folder)}, stdout=subprocess.DEVNULL, check=True)
        show(plain, f"{name} tool, receipts verify")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
