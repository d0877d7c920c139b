"""MLflow Tracing, which writes every attribute as JSON, plain strings too."""

from collections.abc import Sequence

from ingest.dialects import genai
from ingest.dialects.chat import instructions_of, is_cut, items_of
from ingest.dialects.fields import decoded, first, map_of, text_of
from ingest.dialects.provider_reply import add_response, add_usage
from ingest.dialects.reading import Frame, ModelReading, Reading
from ingest.dialects.wrappers import arguments_of
from ingest.records import LogRecord, Span

TYPE = "mlflow.spanType"
INPUTS = "mlflow.spanInputs"
OUTPUTS = "mlflow.spanOutputs"


def recognises(span: Span) -> bool:
    return TYPE in span.attributes


def read(span: Span, logs: Sequence[LogRecord]) -> Reading:
    attributes = span.attributes
    kind = decoded(attributes[TYPE])
    if kind in ("CHAT_MODEL", "LLM"):
        return _read_model(span)
    if kind == "TOOL":
        return genai.tool_reading(span, span.name, None, arguments_of(attributes.get(INPUTS)), attributes.get(OUTPUTS))
    if kind == "RETRIEVER":
        return genai.retrieval(span, decoded(attributes.get(INPUTS)), attributes.get(OUTPUTS))
    name = text_of(span.name)
    is_agent = kind == "AGENT"
    return Frame(
        is_agent=is_agent,
        agent=name if is_agent else None,
        label=name,
        asked=attributes.get(INPUTS),
        answered=attributes.get(OUTPUTS),
    )


def _read_model(span: Span) -> ModelReading:
    attributes = span.attributes
    request, response = map_of(attributes.get(INPUTS)), map_of(attributes.get(OUTPUTS))
    generation = genai.generation_of(span, {})
    generation.requested.model = text_of(request.get("model"))
    generation.requested.provider = text_of(decoded(attributes.get("mlflow.llm.provider")))
    generation.effective.model = text_of(decoded(attributes.get("mlflow.llm.model")))
    add_response(generation, response)
    add_usage(generation, map_of(attributes.get("mlflow.chat.tokenUsage")))
    output = items_of(response or attributes.get(OUTPUTS), "assistant")
    prompt = request["input"] if isinstance(request.get("input"), str) else request or attributes.get(INPUTS)
    return ModelReading(
        generation=generation,
        history=items_of(prompt, "user"),
        output=output,
        system=instructions_of(first(request, "system", "instructions")),
        tools=attributes.get("mlflow.chat.tools") or request.get("tools"),
        cut=is_cut(attributes.get(OUTPUTS), output),
    )
