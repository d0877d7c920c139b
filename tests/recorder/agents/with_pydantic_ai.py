"""Variants: anthropic, responses."""

import asyncio

import desktop
from pydantic_ai import Agent, ModelRetry
from pydantic_ai.models.fallback import FallbackModel

flush = desktop.export()
Agent.instrument_all()
api = next((name for name in ("anthropic", "responses") if name in desktop.VARIANTS), "chat")
model = {"anthropic": "anthropic", "responses": "openai-responses", "chat": "openai-chat"}[api] + ":" + desktop.MODEL


def send_email(to: str, subject: str) -> dict:
    """Send an email."""
    try:
        return desktop.send_email(to, subject)
    except ConnectionError as error:
        raise ModelRetry(str(error)) from None


async def mailer(task: str) -> str:
    """Ask the mail agent."""
    return (await Agent(model, name="mailer", tools=[send_email]).run(task)).output


async def converse(name, prompts):
    tools = {"tools": [desktop.list_windows, desktop.take_screenshot, send_email]}
    if name.startswith("subagent"):
        tools = {"tools": [mailer]}
    elif name.startswith("mcp"):
        from fastmcp.client.transports import StdioTransport
        from pydantic_ai.mcp import MCPToolset

        tools = {"toolsets": [MCPToolset(StdioTransport(**desktop.mcp_server_command(), keep_alive=False))]}
    elif name == "tool_crash":
        tools = {"tools": desktop.TOOLS}
    chosen = FallbackModel(model, model.replace(desktop.MODEL, desktop.SPARE_MODEL)) if name == "fallback" else model
    agent = Agent(chosen, name="desktop_agent", instructions=desktop.INSTRUCTIONS, **tools)
    history = None
    for prompt in prompts:
        if name == "stream":
            async with agent.run_stream(prompt) as result:
                await result.get_output()
        else:
            history = (await agent.run(prompt, message_history=history)).all_messages()


desktop.play(lambda name, prompts: asyncio.run(converse(name, prompts)), flush)
