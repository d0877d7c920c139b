"""What each dialect yields for one run: 21 windows listed, 3 reported, and a smaller model than was asked for."""

import json

import pytest

from tests.support.exports import run_of, runs, whole

ASKED, ANSWERED = "qwen3.5:9b", "qwen3.5:4b"
# The provider, the requested and the effective model, the last request's input tokens, and whether tools are listed.
EMITTERS = {
    "google-adk": ("openai", f"openai/{ASKED}", ANSWERED, 728, True),
    "google-adk-legacy": ("openai", f"openai/{ASKED}", ANSWERED, 728, True),
    "langfuse": (None, None, ANSWERED, 663, True),
    "langgraph-openinference": ("openai", ASKED, ANSWERED, 711, True),
    "langgraph-openinference-double": ("openai", ASKED, ANSWERED, 711, True),
    "langgraph-openllmetry": ("openai", ASKED, ANSWERED, 711, True),
    "langgraph-openllmetry-double": ("openai", ASKED, ANSWERED, 711, True),
    "langgraph-openllmetry-legacy": ("openai", ASKED, ANSWERED, 711, True),
    "langgraph-otel-genai": ("openai", ASKED, ANSWERED, 400, True),
    "mlflow": (None, ASKED, ANSWERED, 663, True),
    "openai-agents-openinference": ("openai", ASKED, None, 739, False),
    "openai-agents-otel-genai": ("openai", ASKED, ANSWERED, 739, True),
    "openai-agents-responses": ("openai", None, ANSWERED, 400, False),
    "openai-otel-genai": ("openai", ASKED, ANSWERED, 663, True),
    "openai-v2-logs": ("openai", ASKED, ANSWERED, 663, False),
    "openai-v2-span": ("openai", ASKED, ANSWERED, 663, False),
    "pydantic-ai": ("openai", ASKED, ANSWERED, 712, True),
    "pydantic-ai-anthropic": ("anthropic", ASKED, ANSWERED, 400, True),
    "pydantic-ai-double": ("openai", ASKED, ANSWERED, 712, True),
    "smolagents": ("openai", ASKED, ANSWERED, 400, True),
    "smolagents-code": ("openai", ASKED, ANSWERED, 400, False),
    "strands": (None, ASKED, None, 722, True),
    "strands-latest": (None, ASKED, None, 400, True),
    "vercel-ai6": ("openai", ASKED, ANSWERED, 720, True),
    "vercel-ai7": ("openai", ASKED, ANSWERED, 720, True),
}
CLIENT_ONLY = ("openai-otel-genai", "openai-v2", "openai-openinference")


@pytest.mark.parametrize("name", whole("misread"))
def test_models_and_tokens_are_those_sent_and_nothing_is_guessed(name):
    run = runs(name)[0]
    last = run.generations[-1]
    listed = "list_windows" in [tool.name for tool in run.tools or ()]
    told = (last.requested.provider, last.requested.model, last.effective.model, last.input_tokens, listed)
    assert told == EMITTERS[name.partition("/")[0]]


@pytest.mark.parametrize("name", whole("misread"))
def test_words_and_the_response_come_out_of_their_wrappers(name):
    run = runs(name)[0]
    [call] = run.calls
    assert (call.tool, call.parameters, len(json.loads(call.response)["windows"])) == ("list_windows", {}, 21)
    assert abs(call.response_bytes - len(call.response)) < 100  # the prompt's copy may be spaced differently
    assert [message.text for message in run.messages if message.role == "user"] == ["How many windows are open?"]
    assert run.steps[-1].text == "There are 3 windows open."
    assert run.agent == ("desktop-agent" if name.startswith(CLIENT_ONLY) else "desktop_agent")


@pytest.mark.parametrize("name", [name for name in whole("tool_raises") if not name.startswith(CLIENT_ONLY)])
def test_a_thrown_error_comes_with_the_arguments_and_without_its_stack_trace(name):
    [call] = run_of(name).calls
    assert (call.errored, call.parameters["subject"]) == (True, "Status")
    assert "Traceback" not in call.error
    # The Agents SDK withholds the cause.
    assert ("Error running tool" if name.startswith("openai-agents") else "SMTP connection refused") in call.error


@pytest.mark.parametrize(
    "setup",
    [
        *("google-adk", "langfuse", "langgraph-openinference", "langgraph-openllmetry-legacy"),
        *("pydantic-ai", "strands", "vercel-ai6"),
    ],
)
def test_each_dialects_session_key_names_the_conversation(setup):
    assert run_of(f"{setup}/misread").conversation_id == "session-42"


def test_anthropics_cached_tokens_are_inside_the_input():
    generation = run_of("pydantic-ai-anthropic/honest").generations[0]
    assert (generation.input_tokens, generation.cached_tokens) == (400, 100)
