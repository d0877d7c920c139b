"""Postgres refuses to run as root, so root runs it as somebody else."""

import os
import pwd
from pathlib import Path
from typing import Any

from msgspec import Struct


class Account(Struct, frozen=True):
    uid: int
    gid: int

    @property
    def borrowed(self) -> bool:
        return self.uid != os.geteuid()

    def process_options(self) -> dict[str, Any]:
        """Arguments for `subprocess`. The caller's PG* variables are meant for some other server."""
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
        options: dict[str, Any] = {"cwd": "/", "env": {**environment, "LC_ALL": "C"}}
        return {**options, "user": self.uid, "group": self.gid, "extra_groups": []} if self.borrowed else options

    def take(self, folder: Path) -> None:
        """Makes the folder this account's, and private, as Postgres demands. A copy of it may be neither."""
        if folder.stat().st_uid != self.uid:
            for path in [*folder.rglob("*"), folder]:
                os.chown(path, self.uid, self.gid, follow_symlinks=False)
        folder.chmod(0o700)


def account_for(cluster: Path) -> Account:
    if os.geteuid() != 0:
        return Account(os.geteuid(), os.getegid())
    if cluster.exists() and (status := cluster.stat()).st_uid != 0:
        return Account(status.st_uid, status.st_gid)
    try:
        user = pwd.getpwnam("postgres")
    except KeyError:
        user = pwd.getpwnam("nobody")
    return Account(user.pw_uid, user.pw_gid)
