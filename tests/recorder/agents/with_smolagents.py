"""Variant: code (CodeAgent in place of ToolCallingAgent)."""

import desktop
from openinference.instrumentation.smolagents import SmolagentsInstrumentor
from smolagents import CodeAgent, OpenAIServerModel, ToolCallingAgent, tool

flush = desktop.export()
SmolagentsInstrumentor().instrument()
kind = CodeAgent if "code" in desktop.VARIANTS else ToolCallingAgent


def converse(name, prompts):
    common = {"model": OpenAIServerModel(desktop.MODEL), "verbosity_level": -1, "description": "Works the desktop."}
    agent = kind(
        tools=[tool(each) for each in desktop.TOOLS], name="desktop_agent", stream_outputs=name == "stream", **common
    )
    if name.startswith("subagent"):
        mailer = kind(tools=[tool(desktop.send_email)], name="mailer", **common)
        agent = kind(tools=[], managed_agents=[mailer], name="desktop_agent", **common)
    for prompt in prompts:
        agent.run(prompt, reset=False)


desktop.play(converse, flush)
