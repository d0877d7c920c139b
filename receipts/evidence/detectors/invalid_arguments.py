"""A call that the offered tools do not allow."""

from collections.abc import Iterator

from receipts.evidence.case import Case
from receipts.evidence.detectors.citing import about_call, own_calls
from receipts.evidence.receipt import Finding, Severity
from receipts.evidence.schemas import breaches


def detect(case: Case) -> Iterator[Finding]:
    if not case.run.tools:
        return
    offered = {tool.name: tool for tool in case.run.tools}
    unknown = set()
    for read in own_calls(case):
        call, tool = read.call, offered.get(read.call.tool)
        if tool is None:
            # A sub-agent has tools of its own, and code may run a tool that no model asked for.
            if call.requested and not (call.agent or call.delegated_to) and call.tool not in unknown:
                unknown.add(call.tool)
                message = f"{call.tool} is not among the offered tools."
                if read.status == "succeeded":
                    message += " It ran, so the list of tools may be incomplete."
                severity: Severity = "info" if read.status == "succeeded" else "warning"
                yield about_call(read, "invalid_arguments", message, "model", severity)
        elif isinstance(tool.schema, dict) and call.parameters is not None and not call.cut:
            # Some frameworks report the one argument of a tool bare, so only a failure shows that it was wrong.
            is_readable = isinstance(call.parameters, dict) or read.status == "failed"
            if is_readable and (found := breaches(tool.schema, call.parameters)):
                message = f"The arguments of {call.tool} break its schema: {'; '.join(found)}."
                yield about_call(read, "invalid_arguments", message, "model")
