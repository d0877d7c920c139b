"""A hand-written loop. Variants: v2, official, openinference, openllmetry, langfuse, mlflow."""

import json
import os
from importlib import import_module

import desktop
import openai
from opentelemetry import trace

INSTRUMENTORS = {
    "v2": "opentelemetry.instrumentation.openai_v2",
    "official": "opentelemetry.instrumentation.genai.openai",
    "openinference": "openinference.instrumentation.openai",
    "openllmetry": "opentelemetry.instrumentation.openai",
}
tools = {tool.__name__: tool for tool in desktop.TOOLS}
variant = desktop.VARIANTS[0]
if variant == "langfuse":
    os.environ |= {
        "LANGFUSE_BASE_URL": os.environ.pop("OTEL_EXPORTER_OTLP_ENDPOINT"),
        "LANGFUSE_PUBLIC_KEY": "pk",
        "LANGFUSE_SECRET_KEY": "sk",
    }
    import langfuse
    from langfuse.openai import openai

    flush = langfuse.get_client().flush
    tools = {name: langfuse.observe(as_type="tool")(tool) for name, tool in tools.items()}
    as_run = langfuse.observe(name="desktop_agent", as_type="agent")
elif variant == "mlflow":
    os.environ["OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"] = os.environ.pop("OTEL_EXPORTER_OTLP_ENDPOINT") + "/v1/traces"
    os.environ["OTEL_EXPORTER_OTLP_TRACES_PROTOCOL"] = "http/protobuf"
    import mlflow

    mlflow.openai.autolog()
    tools = {name: mlflow.trace(span_type="TOOL")(tool) for name, tool in tools.items()}
    as_run = mlflow.trace(name="desktop_agent", span_type="AGENT")

    def flush():
        if provider := mlflow.tracing.provider.provider.get():
            provider.force_flush()
else:
    flush = desktop.export()
    import_module(INSTRUMENTORS[variant]).OpenAIInstrumentor().instrument()
    as_run = trace.get_tracer("desktop-agent").start_as_current_span("handle_request")


def reply_to(messages, stream):
    offered = [{"type": "function", "function": {"name": name, "parameters": {"type": "object"}}} for name in tools]
    request = {"model": desktop.MODEL, "messages": messages, "tools": offered}
    if not stream:
        return openai.chat.completions.create(**request).choices[0].message.model_dump(exclude_none=True)
    chunks = openai.chat.completions.create(**request, stream=True, stream_options={"include_usage": True})
    deltas = [chunk.choices[0].delta for chunk in chunks if chunk.choices]
    calls = [call.model_dump() for delta in deltas for call in delta.tool_calls or []]
    return {"role": "assistant", "content": "".join(delta.content or "" for delta in deltas), "tool_calls": calls}


def converse(name, prompts):
    messages = [{"role": "system", "content": desktop.INSTRUCTIONS}]

    @as_run
    def answer(prompt):
        messages.append({"role": "user", "content": prompt})
        while True:
            messages.append(reply := reply_to(messages, name == "stream"))
            if not reply.get("tool_calls"):
                return reply["content"]
            for call in reply["tool_calls"]:
                try:
                    result = json.dumps(tools[call["function"]["name"]](**json.loads(call["function"]["arguments"])))
                except ConnectionError as error:
                    result = f"Error: {error}"
                messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})

    for prompt in prompts:
        answer(prompt)


desktop.play(converse, flush)
