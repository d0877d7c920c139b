"""Fills a generation from the provider's own request and response, for tracers that record those whole."""

from typing import Any

from ingest.dialects.fields import count_of, first, list_of, map_of, text_of
from receipts.evidence.run import Generation


def add_response(generation: Generation, response: dict[str, Any]) -> None:
    details = map_of(response.get("llm_output")) or response  # LangChain's result holds the provider's fields
    generation.response_id = generation.response_id or text_of(details.get("id"))
    generation.effective.model = text_of(first(details, "model", "model_name")) or generation.effective.model
    choice = map_of(next(iter(list_of(response.get("choices"))), response))
    generation.finish_reason = generation.finish_reason or text_of(first(choice, "finish_reason", "stop_reason"))
    add_usage(generation, map_of(first(details, "usage", "token_usage")))


def add_usage(generation: Generation, usage: dict[str, Any]) -> None:
    if generation.input_tokens is None:
        tokens = count_of(first(usage, "prompt_tokens", "input_tokens", "input"))
        # Anthropic and Langfuse count cached tokens apart from the input.
        apart = ("cache_read_input_tokens", "cache_creation_input_tokens", "input_cached_tokens", "input_cache_read")
        if tokens is not None and "prompt_tokens" not in usage:
            tokens += sum(count_of(usage.get(key)) or 0 for key in apart)
        generation.input_tokens = tokens
    if generation.output_tokens is None:
        generation.output_tokens = count_of(first(usage, "completion_tokens", "output_tokens", "output"))
    if generation.cached_tokens is None:
        details = map_of(first(usage, "prompt_tokens_details", "input_tokens_details"))
        cached = first(
            usage | details, "cached_tokens", "cache_read_input_tokens", "input_cached_tokens", "input_cache_read"
        )
        generation.cached_tokens = count_of(cached)
