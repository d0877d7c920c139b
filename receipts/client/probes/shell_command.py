from collections.abc import Mapping

from ..json_values import Json, from_text, to_text
from .allow_list import AllowList, require_command
from .probe import Facts, Probe, containing
from .process import run_program
from .result import CouldNotCheck

# How shells and wrappers such as `env` say that the program never ran.
_NOT_RUN = (126, 127)


class ShellCommand(Probe, frozen=True, kw_only=True, tag="shell_command"):
    """An allowed `command` ends with `exit_code`, and prints this `output` or one that `contains` a text."""

    command: str
    arguments: Mapping[str, Json] = {}  # for each {name}
    exit_code: int = 0
    output: str | int | float | None = None
    contains: str | None = None

    def _claimed(self) -> Facts:
        facts: Facts = {"exit_code": self.exit_code}
        if self.output is not None:
            facts["output"] = self.output.strip() if isinstance(self.output, str) else self.output
        if self.contains is not None:
            facts[containing(self.contains)] = True
        return facts

    def _actual(self, allow: AllowList) -> Facts:
        code, output = run_program(require_command(allow, self.command, self.arguments), allow)
        if code != self.exit_code and (code in _NOT_RUN or (code and not output and len(self._claimed()) > 1)):
            raise CouldNotCheck(f"{self.command} ended with {code} before it gave an answer")
        facts: Facts = {"exit_code": code, "output": output.strip()}
        if self.contains is not None:
            facts[containing(self.contains)] = to_text(self.contains) in output
        return {name: facts[name] for name in self._claimed()}

    def _reading(self, allow: AllowList) -> Json:
        code, output = run_program(require_command(allow, self.command, self.arguments), allow)
        if code != self.exit_code:
            raise CouldNotCheck(f"{self.command} ended with {code}")
        return from_text(output.strip())
