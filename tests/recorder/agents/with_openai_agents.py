"""Variants: official (OpenTelemetry's instrumentation in place of OpenInference), responses."""

import asyncio
from contextlib import AsyncExitStack

import agents
import desktop
from agents import Agent, Runner, function_tool

flush = desktop.export()
agents.set_trace_processors([])  # the default one sends traces to OpenAI
if "official" in desktop.VARIANTS:
    from opentelemetry.instrumentation.genai.openai import OpenAIInstrumentor
    from opentelemetry.instrumentation.genai.openai_agents import OpenAIAgentsInstrumentor

    OpenAIInstrumentor().instrument()
else:
    from openinference.instrumentation.openai_agents import OpenAIAgentsInstrumentor
OpenAIAgentsInstrumentor().instrument()
agents.set_default_openai_api("responses" if "responses" in desktop.VARIANTS else "chat_completions")


async def converse(name, prompts):
    mailer = Agent("mailer", model=desktop.MODEL, tools=[function_tool(desktop.send_email)])
    agent = Agent("desktop_agent", instructions=desktop.INSTRUCTIONS, model=desktop.MODEL)
    async with AsyncExitStack() as stack:
        if name.startswith("subagent"):

            @function_tool(name_override="mailer")
            async def ask_mailer(task: str) -> str:
                return (await Runner.run(mailer, task)).final_output

            agent.tools = [ask_mailer]
        elif name == "handoff":
            agent.handoffs = [mailer]
        elif name.startswith("mcp"):
            from agents.mcp import MCPServerStdio

            server = MCPServerStdio(desktop.mcp_server_command(), client_session_timeout_seconds=60)
            agent.mcp_servers = [await stack.enter_async_context(server)]
        else:
            agent.tools = [function_tool(each) for each in desktop.TOOLS]
        history = []
        for prompt in prompts:
            if name == "stream":
                async for _ in Runner.run_streamed(agent, prompt).stream_events():
                    pass
            else:
                history = (await Runner.run(agent, [*history, {"role": "user", "content": prompt}])).to_input_list()


loop = asyncio.new_event_loop()
desktop.play(lambda name, prompts: loop.run_until_complete(converse(name, prompts)), flush)
