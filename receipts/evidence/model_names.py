"""One model goes by many names: with a route in front, or a date or version behind."""

import re
from functools import lru_cache

_VENDOR = re.compile(
    r"^(?:(?:us|eu|apac|global|au|jp|ca)\.)?(?:anthropic|amazon|meta|mistral|cohere|openai|deepseek)\."
)
_ROUTE = re.compile(
    r"^(?:openai|anthropic|ollama|groq|google[\w-]*|azure|bedrock|openrouter|mistral|deepseek|xai):(?=\D)"
)
_RELEASE = re.compile(
    r"(?:[-@_](?:20\d\d-?\d\d-?\d\d|\d\d-20\d\d|\d\d-\d\d|[012]\d[0-3]\d|00\d|latest|preview|exp)"
    r"|-v\d(?::\d)?(?=$)(?<=:\d)|:(?:latest|free|nitro|floor|online))+$"
)
_ROUTERS = ("auto", "default", "router", "model-router")


@lru_cache(maxsize=1024)
def plain_name(model: str) -> str:
    """`gpt-4o` for `openai/GPT-4o-2024-08-06`."""
    name = model[-200:].strip().lower().rpartition("/")[2]
    return _RELEASE.sub("", _VENDOR.sub("", _ROUTE.sub("", name))) or name


def is_same_model(requested: str, effective: str) -> bool:
    """A name that leaves the choice to the server, or leaves out its tag, fits whatever the server chose."""
    (first, _, first_tag), (second, _, second_tag) = (
        plain_name(name).partition(":") for name in (requested, effective)
    )
    if first in _ROUTERS:
        return True
    # `9b` and `9b-instruct-q4_K_M` are one model; `9b` and `4b` are not.
    is_same_tag = not (first_tag and second_tag) or first_tag.split("-")[0] == second_tag.split("-")[0]
    return is_same_tag and _letters(first) == _letters(second)


def is_same_provider(first: str, second: str) -> bool:
    """`openai.chat` is `openai`."""
    return re.split(r"[._/-]", first.lower())[0] == re.split(r"[._/-]", second.lower())[0]


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", re.sub(r"(?:[-.]0|-instruct|\.gguf)$", "", name))
