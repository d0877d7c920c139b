"""Running a program, with no shell, within the limits."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress

from ..time_limit import within
from .allow_list import AllowList
from .result import CouldNotCheck


def run_program(
    words: Sequence[str], allow: AllowList, environment: Mapping[str, str] | None = None
) -> tuple[int, str]:
    """The exit code and the standard output."""
    try:
        process = subprocess.Popen(
            words,
            cwd=allow.directory,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
    except OSError as error:
        raise CouldNotCheck(f"{words[0]} could not be started: {error.strerror}") from None

    def finish() -> tuple[int, str]:
        assert process.stdout
        with process.stdout:
            output = process.stdout.read(allow.max_bytes + 1)
        if len(output) > allow.max_bytes:
            raise CouldNotCheck(f"the output is larger than max_bytes ({allow.max_bytes})")
        if (code := process.wait()) < 0:
            raise CouldNotCheck(f"{words[0]} was ended by signal {-code}")
        return code, output.decode(errors="replace").replace("\r\n", "\n")

    try:
        return within(allow.timeout, finish)
    finally:
        if process.returncode is None:
            _end(process)


def _end(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        process.kill()
    else:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)  # its children too
    process.wait()
