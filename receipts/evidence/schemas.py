"""JSON Schema checks, for the schemas of offered tools and of project rules. Nothing is ever fetched."""

from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

import msgspec

from receipts.evidence.run import Json

if TYPE_CHECKING:
    from jsonschema_rs import Validator

_MOST_BREACHES = 3


def schema_mistake(schema: Json) -> str | None:
    """Why `schema` cannot be used, if it cannot."""
    compiled = _compile(msgspec.json.encode(schema))
    return compiled if isinstance(compiled, str) else None


def breaches(schema: Json, value: Json) -> list[str]:
    """The first few ways in which `value` breaks `schema`. An unusable schema accuses nobody."""
    try:
        validator = _compile(msgspec.json.encode(schema))
        if isinstance(validator, str) or validator.is_valid(value):
            return []
        errors = list(islice(validator.iter_errors(value), _MOST_BREACHES))
    except (ValueError, TypeError, RecursionError):
        return []
    return [_placed(error.instance_path, error.message) for error in errors]


def _placed(path: list[str | int], message: str) -> str:
    if len(message) > 200:  # it starts with the value and ends with the complaint
        message = f"{message[:80]}…{message[-110:]}"
    return f"{'.'.join(map(str, path))}: {message}" if path else message


@lru_cache(maxsize=2048)
def _compile(encoded: bytes) -> "Validator | str":
    import jsonschema_rs

    try:
        return jsonschema_rs.validator_for(msgspec.json.decode(encoded), offline=True, validate_formats=False)
    except (ValueError, jsonschema_rs.ReferencingError) as error:
        return str(error).partition("\n")[0]
