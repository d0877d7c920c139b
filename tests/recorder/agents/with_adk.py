import asyncio

import desktop
from google.adk.agents import Agent
from google.adk.agents.run_config import RunConfig, StreamingMode
from google.adk.models.lite_llm import LiteLlm
from google.adk.runners import InMemoryRunner
from google.genai.types import Content, Part

flush = desktop.export()


def agent_with(name, tools):
    return Agent(
        name=name,
        model=LiteLlm(f"openai/{desktop.MODEL}"),
        instruction=desktop.INSTRUCTIONS,
        tools=tools,
        on_tool_error_callback=lambda tool, args, tool_context, error: {"error": str(error)},
    )


async def ask(agent, prompts, config=None):
    runner = InMemoryRunner(agent, app_name="desktop")
    session = await runner.session_service.create_session(app_name="desktop", user_id="user")
    for prompt in prompts:
        message = Content(role="user", parts=[Part(text=prompt)])
        run = runner.run_async(user_id="user", session_id=session.id, new_message=message, run_config=config)
        events = [event async for event in run]
    return events[-1].content.parts[0].text


async def mailer(task: str) -> str:
    """Ask the mail agent."""
    return await ask(agent_with("mailer", [desktop.send_email]), [task])


def converse(name, prompts):
    agent = agent_with("desktop_agent", [mailer] if name.startswith("subagent") else desktop.TOOLS)
    asyncio.run(ask(agent, prompts, RunConfig(streaming_mode=StreamingMode.SSE) if name == "stream" else None))


desktop.play(converse, flush)
