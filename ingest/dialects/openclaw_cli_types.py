"""The fields of OpenClaw's output and transcript that a verdict needs. No others are stored."""

from typing import Annotated, Any

from msgspec import Meta as Limits
from msgspec import Struct, field

Milliseconds = Annotated[float, Limits(ge=0, le=1e15)]


class _Camel(Struct, rename="camel", omit_defaults=True):
    pass


class Usage(_Camel):
    input: int | None = None  # cached tokens are counted apart
    output: int | None = None
    cache_read: int = 0
    cache_write: int = 0


class Model(_Camel):
    provider: str | None = None
    model: str | None = None
    response_model: str | None = None


class Attempt(Model):
    error: str | None = None
    reason: str | None = None


class TerminalReceipt(_Camel):
    run_id: str | None = None
    session_id: str | None = None
    turn_id: str | None = None
    requested: Model | None = None
    effective: Model | None = None
    successful_tool_names: list[str] | None = None


class AgentMeta(Model):
    session_id: str | None = None
    context_tokens: int | None = None
    usage: Usage | None = None
    last_call_usage: Usage | None = None
    assistant_turns: Annotated[int, Limits(le=10_000)] = 1
    fallback_attempts: list[Attempt] = []
    terminal_receipt: TerminalReceipt | None = None


class UnresolvedError(_Camel):
    tool_name: str | None = None


class ToolSummary(_Camel):
    calls: int | None = None
    tools: list[str] = []  # those that failed too
    failures: int | None = None
    unresolved_error: UnresolvedError = field(default_factory=UnresolvedError)


class OfferedTool(_Camel):
    name: str


class OfferedTools(_Camel):
    schema_chars: int = 0
    entries: list[OfferedTool] | None = None


class SystemPrompt(_Camel):
    chars: int = 0


class PromptReport(_Camel):
    generated_at: Milliseconds = 0
    session_key: str = ""
    system_prompt: SystemPrompt = field(default_factory=SystemPrompt)
    tools: OfferedTools = field(default_factory=OfferedTools)


class RequestShaping(_Camel):
    thinking: str | None = None


class Meta(_Camel):
    duration_ms: Milliseconds = 0
    aborted: bool = False
    error: Any = None
    final_prompt_text: str | None = None
    final_assistant_visible_text: str | None = None
    agent_meta: AgentMeta = field(default_factory=AgentMeta)
    tool_summary: ToolSummary = field(default_factory=ToolSummary)
    system_prompt_report: PromptReport = field(default_factory=PromptReport)
    request_shaping: RequestShaping = field(default_factory=RequestShaping)


class Payload(_Camel):
    text: str | None = None
    is_error: bool = False


class Output(_Camel):
    """What `openclaw agent --json` prints."""

    run_id: str | None = None
    payloads: list[Payload] = []
    meta: Meta = field(default_factory=Meta)


class Block(_Camel):
    type: str = "text"
    text: str | None = None
    id: str | None = None
    name: str | None = None
    arguments: Any = None


class RunMark(_Camel):
    run_id: str | None = None


class Entry(Model):
    """One message of a transcript."""

    role: str = ""
    content: str | list[Block] = ""
    timestamp: Milliseconds = 0
    response_id: str | None = None
    stop_reason: str | None = None
    error_message: str | None = None
    usage: Usage | None = None
    tool_call_id: str | None = None
    tool_name: str | None = None
    is_error: bool = False
    details: Any = None
    openclaw: RunMark = field(default_factory=RunMark, name="__openclaw")


class Turn(_Camel):
    """One run of a transcript."""

    session_id: str | None = None
    number: int = 1
    damaged: bool = False  # a record in or beside it could not be read
    earlier: list[Entry] = []
    entries: list[Entry] = []
