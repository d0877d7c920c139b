"""Google ADK's first schema, which keeps Gemini's request and response in its own keys. The second is plain GenAI."""

from collections.abc import Sequence

from ingest.dialects import genai
from ingest.dialects.chat import instructions_of, is_cut, items_in
from ingest.dialects.fields import map_of
from ingest.dialects.reading import Frame, ModelReading, Reading
from ingest.dialects.wrappers import arguments_of
from ingest.records import LogRecord, Span

REQUEST = "gcp.vertex.agent.llm_request"
RESPONSE = "gcp.vertex.agent.llm_response"
ARGUMENTS = "gcp.vertex.agent.tool_call_args"
RESULT = "gcp.vertex.agent.tool_response"
# With content off, ADK writes an empty map in place of each value.
HIDDEN = "{}"
MERGED = "(merged tools)"


def recognises(span: Span) -> bool:
    attributes = span.attributes
    return REQUEST in attributes or RESULT in attributes or attributes.get("gen_ai.tool.name") == MERGED


def read(span: Span, logs: Sequence[LogRecord]) -> Reading:
    attributes = span.attributes
    if attributes.get("gen_ai.tool.name") == MERGED:
        return Frame()  # repeats the results of parallel calls
    if "gen_ai.tool.name" not in attributes:
        return _read_model(span)
    response = attributes.get(RESULT)
    hidden = response == HIDDEN and attributes.get(ARGUMENTS) == HIDDEN
    return genai.tool_reading(
        span,
        attributes["gen_ai.tool.name"],
        attributes.get("gen_ai.tool.call.id"),
        None if hidden else arguments_of(attributes.get(ARGUMENTS)),
        None if hidden else response,
    )


def _read_model(span: Span) -> ModelReading:
    request, response = map_of(span.attributes.get(REQUEST)), map_of(span.attributes.get(RESPONSE))
    config = map_of(request.get("config"))
    output = items_in(response.get("content"), "assistant") if response else None
    return ModelReading(
        generation=genai.generation_of(span, span.attributes),
        history=items_in(request.get("contents"), "user") if request else None,
        output=output,
        system=instructions_of(config.get("system_instruction")),
        tools=config.get("tools"),
        cut=span.attributes.get(RESPONSE) != HIDDEN and is_cut(span.attributes.get(RESPONSE), output),
    )
