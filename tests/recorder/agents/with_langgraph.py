"""Variants: official, openllmetry (each in place of OpenInference)."""

import desktop
from langchain.agents import create_agent
from langchain.agents.middleware import ModelFallbackMiddleware, wrap_tool_call
from langchain_core.messages import ToolMessage
from langchain_openai import ChatOpenAI

flush = desktop.export()
if "official" in desktop.VARIANTS:
    from opentelemetry.instrumentation.genai.langchain import LangChainInstrumentor
elif "openllmetry" in desktop.VARIANTS:
    from opentelemetry.instrumentation.langchain import LangchainInstrumentor as LangChainInstrumentor
else:
    from openinference.instrumentation.langchain import LangChainInstrumentor
LangChainInstrumentor().instrument()


@wrap_tool_call
def tell_errors(request, handler):
    try:
        return handler(request)
    except ConnectionError as error:
        return ToolMessage(f"Error: {error}", tool_call_id=request.tool_call["id"], status="error")


def agent_with(name, tools, scenario=None):
    model = ChatOpenAI(model=desktop.MODEL, stream_usage=True, max_retries=0)
    fall_back = ModelFallbackMiddleware(ChatOpenAI(model=desktop.SPARE_MODEL))
    middleware = {"tool_crash": [], "fallback": [fall_back]}.get(scenario, [tell_errors])
    return create_agent(model, tools, name=name, system_prompt=desktop.INSTRUCTIONS, middleware=middleware)


def mailer(task: str) -> str:
    """Ask the mail agent."""
    return agent_with("mailer", [desktop.send_email]).invoke({"messages": [("user", task)]})["messages"][-1].content


def converse(name, prompts):
    agent = agent_with("desktop_agent", [mailer] if name.startswith("subagent") else desktop.TOOLS, name)
    history = []
    for prompt in prompts:
        state = {"messages": [*history, {"role": "user", "content": prompt}]}
        if name == "stream":
            list(agent.stream(state, stream_mode="messages"))
        else:
            history = agent.invoke(state, {"configurable": {"thread_id": "session-42"}})["messages"]


desktop.play(converse, flush)
