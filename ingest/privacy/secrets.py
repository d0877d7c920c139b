"""Masks secrets in text. A mask has the length and shape of its value, and equal values get equal masks."""

from functools import lru_cache
from hashlib import sha256, shake_256
from typing import Any

import re2

# The one group of each shape is the secret. What stands before it is left, to show what kind it was.
_CREDENTIALS = (
    r"sk-(?:proj-|ant-(?:[a-z]{3,5}\d\d-)?|or-|lf-|svcacct-)?([\w-]{20,})",
    r"(?:[sr]k_(?:live|test)|whsec|gsk|hf|npm|gh[pousr])_([A-Za-z0-9]{20,})",
    r"(?:github_pat_|glpat-|xai-|pypi-|rcpt_|GOCSPX-)([\w-]{20,})",
    r"(?:AKIA|ASIA)([A-Z0-9]{16})",
    r"(?i:aws_?secret_?access_?key)\W{1,24}([A-Za-z0-9/+]{40})",
    r"AIza([\w-]{35})",
    r"ya29\.([\w-]{30,})",
    r"(?:xox[abeprs]|xapp)-([A-Za-z0-9-]{20,})",
    r"hooks\.slack\.com/services/([\w/]{20,})",
    r"SG\.([\w-]{20,}\.[\w-]{20,})",
    r"eyJ([\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})",
    r"[Bb]earer ([\w.~+/-]{20,})",
    r"(?i:authorization)\W{1,24}Basic ([A-Za-z0-9+/]{12,})",
    r"[a-z][a-z0-9+]{1,15}://[\w.%-]*:([^\s/@\"'\\]{3,})@",
    r"BEGIN[A-Z ]{0,20} PRIVATE KEY-----([A-Za-z0-9+/=\s\\]{40,})",
)
_LETTERS, _DIGITS = b"abcdefghijklmnopqrstuvwxyz", b"123456789"  # a JSON number must not start with 0
_MARK = b"masked"


class PatternError(ValueError):
    pass


def _compile(pattern: str) -> Any:
    options = re2.Options()
    options.log_errors = False
    return re2.compile(pattern.encode(), options)


_ANY_CREDENTIAL = _compile("|".join(_CREDENTIALS))
_WHOLE_CREDENTIAL = _compile(r"\b(?:" + "|".join(_CREDENTIALS) + ")")
_ESCAPE = _compile(r'\\+(?:u[0-9a-fA-F]{4}|["nrt])')


@lru_cache(maxsize=64)
def compile_patterns(text: str) -> tuple[Any, ...]:
    """A project's own patterns, one a line."""
    patterns = []
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip():
            try:
                patterns.append(_compile(line.strip()))
            except re2.error as error:
                raise PatternError(f"Line {number}: {error.args[0].decode(errors='replace')}") from None
            if patterns[-1].fullmatch(b""):
                raise PatternError(f"Line {number}: the pattern matches empty text")
    return tuple(patterns)


class Masker:
    def __init__(self, patterns: str, key: str) -> None:
        self._patterns = compile_patterns(patterns)
        self._key = key.encode()
        self._written = patterns

    @property
    def version(self) -> str:
        return sha256("\n".join((*_CREDENTIALS, self._written)).encode()).hexdigest()[:8]

    def might_match_within(self, data: bytes) -> bool:
        """Whether any stretch of these bytes, taken as a text, could hold a secret."""
        # A project's pattern may be anchored, and then only the text itself can tell.
        return bool(self._patterns) or _ANY_CREDENTIAL.search(data) is not None

    def mask(self, text: bytes) -> bytes:
        if not self.might_match_within(text):
            return text
        # Much of the text is JSON, whose escapes must stay whole and must not count as part of a value.
        plain = _ESCAPE.sub(lambda escape: b" " * len(escape.group()), text) if b"\\" in text else text
        places = [found.span() for pattern in self._patterns for found in pattern.finditer(plain)]
        places += [found.span(found.lastindex) for found in _WHOLE_CREDENTIAL.finditer(plain)]
        masked = bytearray(text)
        for start, end in places:
            self._overwrite(masked, plain, start, end)
        return bytes(masked)

    def _overwrite(self, masked: bytearray, plain: bytes, start: int, end: int) -> None:
        places = [place for place in range(start, end) if plain[place] > 127 or plain[place : place + 1].isalnum()]
        value = bytes(plain[place] for place in places).lower()
        noise = shake_256(self._key + value).digest(len(value))
        alphabets = [_DIGITS if byte in b"0123456789" else _LETTERS for byte in value]
        mask = bytes(alphabet[byte % len(alphabet)] for alphabet, byte in zip(alphabets, noise, strict=True))
        if len(value) >= 2 * len(_MARK) and not value.isdigit():
            mask = _MARK + mask[len(_MARK) :]
        for place, byte in zip(places, mask, strict=True):
            masked[place] = byte
