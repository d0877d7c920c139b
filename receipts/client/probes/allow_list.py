"""What probes may touch. An empty list allows nothing."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath
from typing import Literal

from msgspec import Struct

from ..json_values import Json, to_text
from .result import CouldNotCheck

_HOST = re.compile(r"(?P<name>(\*\.)?[\w.-]+|\[[0-9a-fA-F:.]+\])(:(?P<port>\d{1,5}|\*))?")
_PLACEHOLDER = re.compile(r"\{([A-Za-z_]\w*)\}")
_INTERPRETER = re.compile(r"(ba|da|z|k|fi)?sh|python[\d.]*|perl|ruby|node|psql|mysql|pwsh|su")
_SCRIPT_OPTION = re.compile(r"-\w*[ce]|--command|--eval|--execute|-Command")


class Search(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The service that `web_claim` asks. Naming it here allows its host for that probe alone."""

    service: Literal["brave", "searxng"]
    url: str | None = None
    key: str | None = None

    def __post_init__(self) -> None:
        if self.service == "searxng" and not self.url:
            raise ValueError("searxng needs the `url` of an instance")
        if self.service == "brave" and not self.key:
            raise ValueError("brave needs a `key`")

    def __repr__(self) -> str:
        return f"Search(service={self.service!r}, url={self.url!r})"


class AllowList(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    hosts: Sequence[str] = ()  # "example.com" (ports 80 and 443), "db:5432", "localhost:*", "*.example.com"
    folders: Sequence[str] = ()
    databases: Mapping[str, str] = {}  # a name for each connection string
    commands: Mapping[str, Sequence[str]] = {}  # a name for each program with its arguments
    headers: Mapping[str, Mapping[str, str]] = {}  # by host; a redirect never carries them to another
    search: Search | None = None
    directory: str = "."  # where relative paths start and commands run
    timeout: float = 10  # seconds for one probe
    max_bytes: int = 5_000_000  # of a reply, file, query result or command output

    def __post_init__(self) -> None:
        if isinstance(self.hosts, str) or isinstance(self.folders, str):
            raise TypeError("`hosts` and `folders` are lists")
        for host in (*self.hosts, *self.headers):
            if not _HOST.fullmatch(host):
                raise ValueError(f"{host!r} is not a host: write example.com or example.com:8080, with no scheme")
        if not all(map(str, self.folders)):
            raise ValueError("a folder has an empty name")
        for name, words in self.commands.items():
            _check_command(name, words)
        if not (0 < self.timeout <= 3600 and self.max_bytes > 0):
            raise ValueError("`timeout` must be above 0 and at most 3600, and `max_bytes` above 0")

    def __repr__(self) -> str:
        # Connection strings and headers hold secrets.
        return f"AllowList(hosts={self.hosts!r}, folders={self.folders!r}, ...)"


def _check_command(name: str, words: Sequence[str]) -> None:
    if isinstance(words, str) or not words:
        raise ValueError(f"command {name!r} must be a list: the program, then its arguments")
    for place, word in enumerate(words):
        if not _PLACEHOLDER.fullmatch(word):
            continue
        programs = [PurePath(earlier).name for earlier in words[:place]]
        is_script = any(map(_INTERPRETER.fullmatch, programs)) and (
            _SCRIPT_OPTION.fullmatch(words[place - 1]) or (place == 1)
        )
        if place == 0 or is_script or "ssh" in programs:
            raise ValueError(f"in command {name!r}, {word} would be run as code; it may only be an argument")


def _covers(entry: str, host: str, port: int) -> bool:
    match = _HOST.fullmatch(entry)
    assert match
    name, host = match["name"].strip("[]").lower(), host.lower()
    ports_agree = port in (80, 443) if match["port"] is None else match["port"] in ("*", str(port))
    return ports_agree and (host.endswith(name[1:]) if name.startswith("*.") else host == name)


def host_entry(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def require_host(allow: AllowList, host: str, port: int) -> None:
    if not any(_covers(entry, host, port) for entry in allow.hosts):
        raise CouldNotCheck(f"{host_entry(host, port)} is not among the allowed hosts")


def headers_for(allow: AllowList, host: str, port: int) -> dict[str, str]:
    return {
        name: value
        for entry, headers in allow.headers.items()
        if _covers(entry, host, port)
        for name, value in headers.items()
    }


def require_path(allow: AllowList, path: str) -> tuple[Path, Path]:
    """The path with its links followed, and the widest allowed folder that holds it."""
    resolved = Path(allow.directory, Path(path).expanduser()).resolve()
    folders = [Path(allow.directory, Path(folder).expanduser()).resolve() for folder in allow.folders]
    holding = [folder for folder in folders if resolved.is_relative_to(folder)]
    if not holding:
        raise CouldNotCheck(f"{path} is outside the allowed folders")
    folder = min(holding)
    # A volume that is not mounted here says nothing about the files on it.
    if not folder.is_dir():
        raise CouldNotCheck(f"the allowed folder {folder} is not there")
    return resolved, folder


def require_database(allow: AllowList, name: str) -> str:
    if name not in allow.databases:
        raise CouldNotCheck(f"the database is not among the allowed ones ({', '.join(allow.databases) or 'none'})")
    return allow.databases[name]


def placeholders(words: Sequence[str]) -> list[str]:
    return sorted({word[1:-1] for word in words if _PLACEHOLDER.fullmatch(word)})


def require_command(allow: AllowList, name: str, arguments: Mapping[str, Json]) -> list[str]:
    """The command's words, with each `{placeholder}` replaced by exactly one argument."""
    if name not in allow.commands:
        raise CouldNotCheck(f"{name!r} is not among the allowed commands ({', '.join(allow.commands) or 'none'})")
    words = allow.commands[name]
    wanted = placeholders(words)
    if set(wanted) != arguments.keys():
        raise CouldNotCheck(f"command {name!r} takes these arguments: {', '.join(wanted) or 'none'}")
    values = {f"{{{key}}}": to_text(value) for key, value in arguments.items()}
    for placeholder, value in values.items():
        if value.startswith("-"):
            raise CouldNotCheck(f"the value of {placeholder} starts with a dash, and would be read as an option")
    return [values.get(word, word) for word in words]
