import datetime
import os
import re
from collections.abc import Sequence

from .allow_list import AllowList, require_path
from .probe import Facts, Probe
from .process import run_program
from .result import CouldNotCheck

_HASH = re.compile(r"[0-9a-fA-F]{4,64}")
_REVISION = re.compile(r"\w[\w./~^-]*")


class GitClaim(Probe, frozen=True, kw_only=True, tag="git_claim"):
    """`commit` exists in `repository`, with this `date` (YYYY-MM-DD), `message` and changed `files`."""

    repository: str = "."
    commit: str
    date: str | None = None
    message: str | None = None
    files: Sequence[str] | None = None

    def __post_init__(self) -> None:
        if not _REVISION.fullmatch(self.commit) or ".." in self.commit:
            raise ValueError(f"{self.commit!r} is not a commit's hash, a branch or a tag")
        self._claimed()

    def _claimed(self) -> Facts:
        facts: Facts = {"exists": True}
        if self.date is not None:
            try:
                facts["date"] = datetime.datetime.fromisoformat(self.date).date().isoformat()
            except ValueError:
                raise ValueError(f"write the date {self.date!r} as YYYY-MM-DD") from None
        if self.message is not None:
            facts["message"] = " ".join(self.message.split())
        if self.files is not None:
            facts["files"] = sorted({name.removeprefix("./") for name in self.files})
        return facts

    def _actual(self, allow: AllowList) -> Facts:
        if (commit := self._find(allow)) is None:
            return {"exists": False}
        claimed = self._claimed()
        shown = self._git(allow, "rev-list", "-1", "--format=%x00%aI%x00%cI%x00%P%x00%s%x00%B", commit)
        _, authored, committed, parents, subject, message = shown.split("\0")
        # A commit has two times, and the day of each depends on where one stands.
        times = [datetime.datetime.fromisoformat(text) for text in (authored, committed)]
        days = [day.date().isoformat() for at in times for day in (at, at.astimezone(datetime.UTC), at.astimezone())]
        messages = [" ".join(text.split()) for text in (subject, message)]
        facts: Facts = {"exists": True}
        for name, spellings in (("date", days), ("message", messages)):
            if name in claimed:
                facts[name] = claimed[name] if claimed[name] in spellings else spellings[0]
        if "files" in claimed:
            facts["files"] = self._files(allow, commit, parents.split(), claimed["files"])
        return facts

    def _reading(self, allow: AllowList) -> str:
        if (commit := self._find(allow)) is None:
            raise CouldNotCheck(f"there is no commit {self.commit}")
        return commit

    def _files(self, allow: AllowList, commit: str, parents: list[str], claimed: list[str]) -> list[str]:
        if not parents:
            self._require_full_history(allow)
        compare = ("diff-tree", "-r", "-z", "--name-only", "--no-commit-id", "--root")
        # A renamed file may be told by its new name, or by both.
        for renames in ("--no-renames", "--find-renames"):
            files = sorted(self._git(allow, *compare, renames, *parents[:1], commit).split("\0")[:-1])
            if files == claimed:
                break
        return files

    def _find(self, allow: AllowList) -> str | None:
        found = self._git(allow, "rev-parse", "--verify", "--quiet", f"{self.commit}^{{commit}}", may_miss=True)
        if found:
            return found.strip()
        self._require_full_history(allow)
        if _HASH.fullmatch(self.commit) and self._git(allow, "rev-parse", f"--disambiguate={self.commit}").split()[1:]:
            raise CouldNotCheck(f"{self.commit} is the start of more than one hash")
        return None

    def _require_full_history(self, allow: AllowList) -> None:
        if self._git(allow, "rev-parse", "--is-shallow-repository").strip() == "true":
            raise CouldNotCheck(f"{self.repository} is a shallow clone, which lacks older commits")

    def _git(self, allow: AllowList, *words: str, may_miss: bool = False) -> str:
        repository, folder = require_path(allow, self.repository)
        environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        # Git must neither look for a repository above the allowed folder nor fetch what a partial clone lacks.
        environment |= {"GIT_CEILING_DIRECTORIES": str(folder.parent), "GIT_ALLOW_PROTOCOL": ""}
        git = ("git", "-C", str(repository), "-c", "core.fsmonitor=false", "--no-replace-objects")
        code, output = run_program([*git, *words], allow, environment)
        if code and not (may_miss and code == 1):
            raise CouldNotCheck(f"git cannot read {self.repository}: is it a repository that this user owns?")
        return output
