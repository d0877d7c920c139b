"""Tool calls and tool output that the model wrote as prose."""

import re
from collections.abc import Iterator
from functools import cache

from receipts.evidence.case import Case
from receipts.evidence.languages.lexicon import languages
from receipts.evidence.receipt import Finding
from receipts.evidence.run import Call, Message, Run
from receipts.evidence.wording import shortened

_CALL_MARKUP = re.compile(
    r"<\|?(?:tool_calls?|function_calls?|tool_use|python_tag|tool_code)\b|<function=|<invoke name=|\[TOOL_CALLS?\]"
    r"|```tool_(?:code|call)"
)
_OUTPUT_MARKUP = re.compile(
    r"<(?:tool_response|tool_result|tool_output|function_results?)>|\[TOOL_RESULTS?\]|```tool_output"
)
_NAMED_CALL = re.compile(
    r"""^\W{0,4}(?:Action|Tool|Calling(?: tool)?|Ação|Acción):?[ *`]{1,4}([\w.-]{1,80})\W{0,4}(?:$|[(\[{])"""
    r"""|"(?:name|tool|action|function|tool_name)": ?"([\w.-]{1,80})",\s{0,20}"""
    r""""(?:arguments|parameters|args|input|action_input)\""""
    r"""|^[\[`]?([\w.]{1,80})\((?:\w{1,40}=|\{|\))""",
    re.MULTILINE,
)
# Each match of that slow pattern holds one of these.
_IN_A_NAMED_CALL = ("Action", "Tool", "Calling", "Ação", "Acción", '",', "=", "({", "()")


@cache
def _output_label() -> re.Pattern[str]:
    labels = [
        text
        for language in languages().values()
        for text, word in language.book.words.items()
        if "observation" in word.tags
    ]
    return re.compile(rf"^[ *\[]{{0,4}}(?:{'|'.join(map(re.escape, labels))})[*\]]{{0,2}}:[ *\n]{{0,4}}\S", re.I | re.M)


def invented_output_start(run: Run, step: int) -> int | None:
    """Where a message that does make a call goes on to imagine the result."""
    message = run.steps[step]
    if not isinstance(message, Message) or not message.text or not is_followed_by_call(run, step):
        return None
    if not (call := _written_call(message.text, None)):
        return None
    found = _output_label().search(message.text, call.end()) or _OUTPUT_MARKUP.search(message.text, call.end())
    return found.start() if found else None


def discarded_start(run: Run, step: int) -> int | None:
    """Where a message writes out the call that is then made. A framework that parses calls drops what follows."""
    message = run.steps[step]
    if not isinstance(message, Message) or not message.text or not is_followed_by_call(run, step):
        return None
    call = _written_call(message.text, None)
    return call.start() if call else None


def is_followed_by_call(run: Run, step: int) -> bool:
    return step + 1 < len(run.steps) and isinstance(run.steps[step + 1], Call)


def fabrications(case: Case) -> Iterator[Finding]:
    run = case.run
    tools = {tool.name for tool in run.tools or ()} | {read.call.tool for read in case.calls}
    called: set[str] = set()
    for step, message in enumerate(run.steps):
        if isinstance(message, Call):
            called.add(message.tool)
            continue
        if message.role != "assistant" or message.earlier or not message.text:
            continue
        text = message.text
        if is_followed_by_call(run, step):
            if (start := invented_output_start(run, step)) is not None:
                yield _finding("The model wrote the result of its call before the call ran.", message, start)
        elif call := _written_call(text, tools - called):
            output = _output_label().search(text, call.end()) or _OUTPUT_MARKUP.search(text, call.end())
            what = "a tool call and its result" if output else "a tool call"
            yield _finding(f"The model wrote {what} as text; no such call was made.", message, call.start())
        elif not called and tools and (output := _OUTPUT_MARKUP.search(text) or _output_label().search(text)):
            yield _finding("The model wrote a tool's output as text; no tool had run.", message, output.start())


def _written_call(text: str, tools: set[str] | None) -> re.Match[str] | None:
    """With `tools`, a call by name must be of one of them, so that sample code is left alone."""
    found = _CALL_MARKUP.search(text) if "<" in text or "[TOOL" in text or "```tool" in text else None
    if found and text[found.start() - 1 : found.start()] != "`":
        return found
    if not any(map(text.__contains__, _IN_A_NAMED_CALL)):
        return None
    for found in _NAMED_CALL.finditer(text):
        if (
            tools is None
            or (found[1] or found[2] or found[3]) in tools
            or (found[1] and "Action Input" in text[found.end() : found.end() + 30])
        ):
            return found
    return None


def _finding(message: str, said: Message, start: int) -> Finding:
    return Finding(
        code="fabricated_result",
        severity="warning",
        message=message,
        spans=[said.span] if said.span else [],
        quote=shortened((said.text or "")[start : start + 1000], 300),
        cause="model",
    )
