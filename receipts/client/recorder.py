import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar, cast

from opentelemetry.sdk.trace import TracerProvider

from .json_values import Json
from .observing import Observer, Observing
from .probes.allow_list import AllowList
from .server import Server
from .steps import Attributes, ModelCall, Run, ToolCall, message
from .tracing import Tracing

Function = TypeVar("Function", bound=Callable[..., Any])


class Receipts:
    """A connection to a Receipts server. Make one, and share it between threads and tasks.

    `url`, `key` and `project` default to RECEIPTS_URL, RECEIPTS_KEY and RECEIPTS_PROJECT. With a `tracer_provider`,
    all of its spans are sent too. `allow` is what probes may touch as observers.
    """

    def __init__(
        self,
        url: str | None = None,
        *,
        key: str | None = None,
        project: str | None = None,
        agent: str | None = None,
        allow: AllowList | None = None,
        tracer_provider: TracerProvider | None = None,
    ) -> None:
        self._server = Server(url, key, project)
        self._tracing = Tracing(self._server, tracer_provider)
        self._agent = agent
        self._allow = allow or AllowList()

    @property
    def tracer_provider(self) -> TracerProvider:
        """What to hand to a framework's instrumentation."""
        return self._tracing.provider

    def run(
        self,
        request: str | None = None,
        *,
        run_id: str | None = None,
        conversation_id: str | None = None,
        attributes: Attributes | None = None,
    ) -> Run:
        """A block for one turn of the agent. `request` is what the user asked."""
        known = {
            "gen_ai.input.messages": None if request is None else [message("user", request)],
            "gen_ai.conversation.id": conversation_id,
        }
        return Run(self._tracing, self._server, run_id, self._agent, {**known, **(attributes or {})})

    def model_call(
        self,
        model: str,
        *,
        provider: str | None = None,
        messages: Sequence[Mapping[str, Json]] | None = None,
        tools: Sequence[Mapping[str, Json]] | None = None,
        attributes: Attributes | None = None,
    ) -> ModelCall:
        """A block for one request to a model, with the `messages` and the offered `tools` as they are sent."""
        known = {
            "gen_ai.request.model": model,
            "gen_ai.provider.name": provider,
            "gen_ai.input.messages": messages,
            "gen_ai.tool.definitions": tools,
        }
        return ModelCall(self._tracing, "chat", model, {**known, **(attributes or {})})

    def tool_call(
        self, tool: str, parameters: object = None, *, call_id: str | None = None, attributes: Attributes | None = None
    ) -> ToolCall:
        """A block for one execution of a tool. `call_id` is the id in the model's request, if there was one."""
        known = {
            "gen_ai.tool.name": tool,
            "gen_ai.tool.call.id": call_id,
            "gen_ai.tool.call.arguments": parameters,
        }
        return ToolCall(self._tracing, "execute_tool", tool, {**known, **(attributes or {})})

    def tool(self, function: Function) -> Function:
        """A decorator that records each call of a function, sync or async, as a tool call."""
        signature = inspect.signature(function)

        def recording(arguments: tuple[object, ...], keywords: dict[str, object]) -> ToolCall:
            parameters = keywords
            with suppress(TypeError):  # the call itself raises it, and is recorded as failed
                parameters = dict(signature.bind(*arguments, **keywords).arguments)
            named = {name: value for name, value in parameters.items() if name not in ("self", "cls")}
            return self.tool_call(getattr(function, "__name__", type(function).__name__), named)

        @functools.wraps(function)
        def recorded(*arguments: object, **keywords: object) -> object:
            with recording(arguments, keywords) as call:
                call.respond(response := function(*arguments, **keywords))
                return response

        @functools.wraps(function)
        async def recorded_async(*arguments: object, **keywords: object) -> object:
            with recording(arguments, keywords) as call:
                call.respond(response := await function(*arguments, **keywords))
                return response

        return cast(Function, recorded_async if inspect.iscoroutinefunction(function) else recorded)

    def observe(
        self,
        observer: Observer,
        *,
        expected: Mapping[str, Json] | None = None,
        source: str | None = None,
        stable: bool = False,
        run_id: str | None = None,
        call_id: str | None = None,
        claim_id: str | None = None,
    ) -> Observing:
        """A block before and after which the world is read, by a probe or by a function that returns named values.

        The observation belongs to the current tool call or run, or, from another process, to `run_id`.
        """
        fields = {"expected": expected, "source": source, "stable": stable or None, "call": call_id, "claim": claim_id}
        return Observing(self._tracing, self._allow, observer, run_id, fields)

    def close(self) -> None:
        """Send what is left and stop sending. This also happens when the program exits."""
        self._tracing.close()
