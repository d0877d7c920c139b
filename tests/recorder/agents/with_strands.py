import desktop
from strands import Agent, tool
from strands.models.openai import OpenAIModel

flush = desktop.export()


def agent_with(name, tools):
    model = OpenAIModel(model_id=desktop.MODEL)
    tools = [tool(each) for each in tools]
    return Agent(model, name=name, tools=tools, system_prompt=desktop.INSTRUCTIONS, callback_handler=None)


def mailer(task: str) -> str:
    """Ask the mail agent."""
    return str(agent_with("mailer", [desktop.send_email])(task))


def converse(name, prompts):
    agent = agent_with("desktop_agent", [mailer] if name.startswith("subagent") else desktop.TOOLS)
    for prompt in prompts:
        agent(prompt)


desktop.play(converse, flush)
