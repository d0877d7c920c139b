"""An address for every route, with 1 for each of its arguments."""

import re

from django.urls import URLResolver, get_resolver

OTLP = [f"{prefix}/v1/{signal}" for prefix in ("", "/api/public/otel") for signal in ("traces", "logs", "metrics")]


def paths(patterns=None, prefix="/"):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from paths(pattern.url_patterns, route)
        elif pattern.name == "otlp":
            yield from OTLP
        else:
            yield re.sub(r"<[^>]+>", "1", route)
