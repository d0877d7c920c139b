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


@lru_cache(maxsize=1024)
def plain_name(model: str) -> str:
    """`gpt-4o` for `openai/GPT-4o-2024-08-06`."""
    name = model[-200:].strip().lower().rpartition("/")[2]
    return _RELEASE.sub("", _VENDOR.sub("", _ROUTE.sub("", name))) or name
