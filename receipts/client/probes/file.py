import stat
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

from .allow_list import AllowList, require_path
from .probe import Facts, Probe, containing
from .result import CouldNotCheck


class File(Probe, frozen=True, kw_only=True, tag="file"):
    """`path` exists; as a file it has this `content` or `contains` a text; as a folder, these `entries` or `count`."""

    path: str
    exists: bool = True
    content: str | None = None
    contains: str | None = None
    entries: Sequence[str] | None = None
    count: int | None = None

    def __post_init__(self) -> None:
        if not self.exists and len(self._claimed()) > 1:
            raise ValueError("nothing else can be claimed of a path that does not exist")

    def _claimed(self) -> Facts:
        facts: Facts = {"exists": self.exists}
        if self.content is not None:
            facts["content"] = _plain(self.content).rstrip("\n")
        if self.contains is not None:
            facts[containing(self.contains)] = True
        if self.entries is not None:
            facts["entries"] = _names(entry.rstrip("/") for entry in self.entries)
        if self.count is not None:
            facts["count"] = self.count
        return facts

    def _actual(self, allow: AllowList) -> Facts:
        path, _ = require_path(allow, self.path)
        try:
            path.stat()
        except (FileNotFoundError, NotADirectoryError):
            return {"exists": False}
        facts: Facts = {"exists": True}
        if self.content is not None or self.contains is not None:
            text = self._text(path, allow)
            facts["content"] = text.rstrip("\n")
            if self.contains is not None:
                facts[containing(self.contains)] = _plain(self.contains).rstrip("\n") in text
        if self.entries is not None or self.count is not None:
            entries = self._entries(path, allow)
            facts |= {"entries": entries, "count": len(entries)}
        return {name: facts[name] for name in self._claimed()}

    def _reading(self, allow: AllowList) -> str | list[str]:
        path, _ = require_path(allow, self.path)
        return self._entries(path, allow) if path.is_dir() else self._text(path, allow).rstrip("\n")

    def _text(self, path: Path, allow: AllowList) -> str:
        # Opening a pipe or a device could block, or take what was meant for another reader.
        if not stat.S_ISREG(path.stat().st_mode):
            raise CouldNotCheck(f"{self.path} is not a regular file")
        with path.open("rb") as file:
            content = file.read(allow.max_bytes + 1)
        if len(content) > allow.max_bytes:
            raise CouldNotCheck(f"{self.path} is larger than max_bytes ({allow.max_bytes})")
        try:
            text = content.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = None
        if text is None or "\0" in text:
            raise CouldNotCheck(f"{self.path} is not UTF-8 text")
        return _plain(text)

    def _entries(self, path: Path, allow: AllowList) -> list[str]:
        names, size = [], 0
        for entry in path.iterdir():
            names.append(entry.name.encode(errors="replace").decode())
            if (size := size + len(entry.name)) > allow.max_bytes:
                raise CouldNotCheck(f"the listing of {self.path} is larger than max_bytes ({allow.max_bytes})")
        return _names(names)


def _plain(text: str) -> str:
    """Without the differences that editors and file systems make on their own."""
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n"))


def _names(names: Iterable[str]) -> list[str]:
    return sorted(map(_plain, names))
