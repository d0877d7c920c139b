import pytest

from tests.support.short_runs import generation, judged


def window(model, effective=None, provider=None, **more):
    found = judged(generations=[generation(model, effective, provider)], **more).window
    return found and (found.tokens, found.source)


def test_the_span_beats_the_project_which_beats_the_catalogue():
    rules = "windows: {gpt-4o: 64000}"
    assert window("gpt-4o") == (128_000, "catalogue")
    assert window("gpt-4o", rules=rules) == (64_000, "project")
    assert window("gpt-4o", rules=rules, attributes={"receipts.context.window": "32000"}) == (32_000, "span")


def test_the_model_that_answered_decides():
    assert window("large", "openai/small-2025-01-31", rules="windows: {large: 9000, small: 4000}") == (4000, "project")


@pytest.mark.parametrize("rules", ["windows: {'*': 1000, 'qwen*': 2000}", "windows: {'qwen*': 2000, '*': 1000}"])
def test_the_longest_pattern_wins_in_any_order(rules):
    assert window("qwen3:8b", rules=rules) == (2000, "project")


def test_an_unknown_or_self_hosted_model_has_no_window():
    assert window("house-model") is None
    assert window("llama3.1:8b") is None
    assert window("gpt-4o", provider="vllm") is None


@pytest.mark.parametrize("declared", [0, -5, "many", True, [8000]])
def test_a_senseless_window_is_left_out(declared):
    assert window("house-model", attributes={"receipts.context.window": declared}) is None


def test_the_share_used_is_that_of_the_largest_prompt():
    prompts = [generation(input_tokens=tokens) for tokens in (1000, 4000, 2000)]
    assert judged(generations=prompts, attributes={"receipts.context.window": 8000}).window.share_used == 0.5
