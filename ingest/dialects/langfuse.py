"""The Langfuse SDK's observations."""

from collections.abc import Sequence

from ingest.dialects import genai
from ingest.dialects.chat import instructions_of, is_cut, items_of
from ingest.dialects.fields import first, map_of, text_of
from ingest.dialects.provider_reply import add_usage
from ingest.dialects.reading import Frame, ModelReading, Reading
from ingest.dialects.wrappers import keyword_arguments
from ingest.records import LogRecord, Span

TYPE = "langfuse.observation.type"
INPUT = "langfuse.observation.input"
OUTPUT = "langfuse.observation.output"


def recognises(span: Span) -> bool:
    return TYPE in span.attributes


def read(span: Span, logs: Sequence[LogRecord]) -> Reading:
    attributes = span.attributes
    kind = attributes[TYPE]
    if kind == "generation":
        return _read_model(span)
    if kind == "retriever":
        return genai.retrieval(span, attributes.get(INPUT), attributes.get(OUTPUT))
    if kind == "tool":
        reading = genai.tool_reading(
            span, span.name, None, keyword_arguments(attributes.get(INPUT)), attributes.get(OUTPUT)
        )
        if attributes.get("langfuse.observation.level") == "ERROR":
            reading.result.errored = True
            reading.error = reading.error or text_of(attributes.get("langfuse.observation.status_message"))
        return reading
    name = text_of(span.name)
    asked = keyword_arguments(attributes.get(INPUT)) if kind == "agent" else None
    return Frame(
        is_agent=kind == "agent",
        agent=name if kind == "agent" else None,
        label=name,
        asked=asked.get("args", asked) if isinstance(asked, dict) else asked,
        answered=attributes.get(OUTPUT),
    )


def _read_model(span: Span) -> ModelReading:
    attributes = span.attributes
    generation = genai.generation_of(span, attributes)
    generation.effective.model = text_of(first(attributes, "langfuse.observation.model.name", "gen_ai.response.model"))
    generation.errored |= attributes.get("langfuse.observation.level") == "ERROR"
    add_usage(generation, map_of(attributes.get("langfuse.observation.usage_details")))
    request = map_of(attributes.get(INPUT))
    output = items_of(attributes.get(OUTPUT), "assistant")
    return ModelReading(
        generation=generation,
        history=items_of(request or attributes.get(INPUT), "user"),
        output=output,
        system=instructions_of(first(request, "system", "instructions")),
        tools=request.get("tools"),
        cut=is_cut(attributes.get(OUTPUT), output),
    )
