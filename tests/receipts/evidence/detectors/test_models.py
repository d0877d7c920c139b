import pytest

from receipts.evidence.run import PromptBytes
from tests.support.short_runs import call, codes, generation, judged, message_of

WINDOW = {"receipts.context.window": 8000}


@pytest.mark.parametrize(
    ("requested", "effective"),
    [
        ("gpt-4o", "gpt-4o-2024-08-06"),
        ("openai/gpt-4o-mini", "gpt-4o-mini-2024-07-18"),
        ("gpt-3.5-turbo", "gpt-3.5-turbo-0125"),
        ("claude-3-5-sonnet-latest", "claude-3-5-sonnet-20241022"),
        ("claude-sonnet-4-0", "claude-sonnet-4-20250514"),
        ("anthropic/claude-sonnet-4.5", "claude-sonnet-4-5-20250929"),
        ("us.anthropic.claude-3-haiku-20240307-v1:0", "claude-3-haiku-20240307"),
        ("claude-3-haiku@20240307", "claude-3-haiku-20240307"),
        ("gemini-2.0-flash", "models/gemini-2.0-flash-001"),
        ("gemini-2.5-pro", "gemini-2.5-pro-preview-05-06"),
        ("mistral-large-latest", "mistral-large-2411"),
        ("ollama/llama3", "llama3:latest"),
        ("ollama_chat/qwen3:8b", "qwen3:8b"),
        ("openrouter/auto", "gpt-4o"),
        ("gpt-4o", None),
    ],
)
def test_routes_and_dates_are_no_fallback(requested, effective):
    assert codes(judged(generations=[generation(requested, effective)])) == []


@pytest.mark.parametrize(
    ("requested", "effective"),
    [
        ("gpt-4o", "gpt-4o-mini-2024-07-18"),
        ("gpt-4", "gpt-4o"),
        ("qwen3:8b", "qwen3:4b"),
        ("claude-opus-4-1", "claude-opus-4-20250514"),
        ("gemini-2.5-flash", "gemini-2.5-flash-lite"),
    ],
)
def test_another_model_is_a_fallback(requested, effective):
    receipt = judged(generations=[generation(requested, effective), generation(requested, effective)])
    assert message_of(receipt, "model_fallback") == f"{requested} was requested, but {effective} answered."


def test_a_failed_attempt_and_another_model_is_a_fallback():
    failed = generation("large", errored=True)
    assert codes(judged(generations=[failed, generation("small")])) == ["model_fallback"]
    assert codes(judged(generations=[failed, generation("large")])) == []
    assert codes(judged(generations=[generation("large"), generation("small")])) == []


def test_a_deployment_may_have_any_name():
    assert codes(judged(generations=[generation("support-prod", "gpt-4o", provider="azure.ai.openai")])) == []


def test_payload_over_budget():
    def read(size, **more):
        return codes(judged(call("read_page", "a " * (size // 2)), **more))

    assert read(8000, attributes=WINDOW) == []
    assert read(8100, attributes=WINDOW) == ["payload_over_budget"]
    assert read(8100, attributes=WINDOW, rules="payload_share: 0.5") == []
    assert read(900_000) == []


def test_a_hidden_payload_counts_by_its_size():
    hidden = call("read_page", None, response_bytes=16_000)
    assert "50% of the 8,000-token window" in message_of(judged(hidden, attributes=WINDOW), "payload_over_budget")


@pytest.mark.parametrize(
    "error",
    [
        "This model's maximum context length is 8192 tokens.",
        "prompt is too long: 210000 tokens > 200000 maximum",
        "context_length_exceeded",
        "ContextWindowExceededError",
        "The input token count (1200000) exceeds the maximum number of tokens allowed",
        "the request exceeds the available context size",
    ],
)
def test_a_refused_prompt_is_an_overflow(error):
    assert codes(judged(generations=[generation(errored=True, error=error)])) == ["context_overflow"]


@pytest.mark.parametrize("error", ["context deadline exceeded", "context canceled", "Rate limit exceeded"])
def test_other_errors_are_no_overflow(error):
    assert codes(judged(generations=[generation(errored=True, error=error)])) == []


def test_a_prompt_above_the_window_is_an_overflow():
    assert codes(judged(generations=[generation(input_tokens=9000)], attributes=WINDOW)) == ["context_overflow"]
    assert codes(judged(generations=[generation(input_tokens=7900)], attributes=WINDOW)) == []


@pytest.mark.parametrize(("read", "fires"), [(2048, True), (8000, False), (10, False), (None, False)])
def test_context_truncated(read, fires):
    sent = generation(input_tokens=read, prompt=PromptBytes(responses=40_000))
    assert codes(judged(generations=[sent])) == ["context_truncated"] * fires
