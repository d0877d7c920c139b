"""Reading the world before and after a step."""

import asyncio
import inspect
import logging
from collections.abc import Awaitable, Callable, Mapping

from opentelemetry import context, trace

from .json_values import Json, described, from_text, shortened, to_json
from .probes.allow_list import AllowList
from .probes.probe import Probe, is_weak, name_of
from .probes.result import ProbeResult, observation_of
from .tracing import OBSERVATION, RUN_ID, Tracing, span_attributes

logger = logging.getLogger("receipts_sdk")

State = Mapping[str, Json]
Observer = Callable[[], State | Awaitable[State]] | Probe
Reading = dict[str, Json] | ProbeResult | Exception


class Observing:
    """The block of `Receipts.observe`. It neither raises nor hides an error of its own block."""

    def __init__(
        self, tracing: Tracing, allow: AllowList, observer: Observer, run_id: str | None, fields: dict[str, Json]
    ) -> None:
        self._tracing, self._allow, self._observer = tracing, allow, observer
        self._run_id, self._fields = run_id, fields
        self._before: Reading | None = None
        # A search costs money, and no step changes what it finds.
        self._reads_before = not (isinstance(observer, Probe) and is_weak(observer))

    def __enter__(self) -> None:
        if self._reads_before:
            self._before = self._read()

    def __exit__(self, *error: object) -> None:
        self._record(self._read())

    async def __aenter__(self) -> None:
        if self._reads_before:
            self._before = await self._read_async()

    async def __aexit__(self, *error: object) -> None:
        self._record(await self._read_async())

    def _read(self) -> Reading:
        if isinstance(self._observer, Probe):
            return self._observer.check(self._allow)
        try:
            state = self._observer()
            if inspect.iscoroutine(state):
                state.close()
                raise TypeError("an async observer needs `async with`")
            return _snapshot(state)
        except Exception as error:
            return error

    async def _read_async(self) -> Reading:
        if isinstance(self._observer, Probe):
            return await asyncio.to_thread(self._observer.check, self._allow)
        try:
            state = self._observer()
            return _snapshot(await state if inspect.isawaitable(state) else state)
        except Exception as error:
            return error

    def _record(self, after: Reading) -> None:
        fields = dict(self._fields)
        source = fields["source"] or _name(self._observer)
        if isinstance(after, ProbeResult):
            fields |= observation_of(after, source)
        elif isinstance(after, Exception):
            logger.warning("An observer failed, so rung 4 stays unknown: %s", described(after))
            fields["source"] = shortened(f"{source}: Could not check: {described(after)}", 500)
        else:
            fields |= {"source": source, "after": after}
        if "after" in fields and not isinstance(self._before, Exception):
            fields["before"] = self._before.actual if isinstance(self._before, ProbeResult) else self._before
        self._emit(span_attributes({f"receipts.state.{name}": value for name, value in fields.items()}))

    def _emit(self, attributes: dict[str, Json]) -> None:
        current = trace.get_current_span()
        held: Mapping[str, Json] = getattr(current, "attributes", None) or {}
        if self._run_id is not None:
            attributes |= span_attributes({RUN_ID: str(self._run_id)})
            parent = None if held.get(RUN_ID) == attributes[RUN_ID] else context.Context()
            self._tracing.tracer.start_span(OBSERVATION, parent, attributes=attributes).end()
        elif not current.get_span_context().is_valid:
            logger.warning("An observation was dropped: no span is current, and no run_id was given.")
        elif current.is_recording() and "receipts.state.source" not in held:
            current.set_attributes(attributes)
        else:
            # A span has room for one observation, so any further one gets a span of its own.
            call = span_attributes({"receipts.state.call": held.get("gen_ai.tool.call.id")})
            self._tracing.tracer.start_span(OBSERVATION, attributes=call | attributes).end()


def _snapshot(state: object) -> dict[str, Json]:
    """A copy, since the step may change the very object that the observer returned."""
    copy = from_text(to_json(dict(state))) if isinstance(state, Mapping) else None
    if not isinstance(copy, dict):
        raise TypeError('an observer returns names and JSON values, such as {"exists": True}')
    return copy


def _name(observer: Observer) -> str:
    if isinstance(observer, Probe):
        return f"{name_of(observer)} probe"
    name = getattr(observer, "__name__", "<")
    return "observer" if name.startswith("<") else name
