import os
import subprocess

import pytest

from receipts.client.probes import AllowList, GitClaim


def git(folder, *words):
    at = "2026-03-01T23:30:00-05:00"
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    environment = {"PATH": os.environ["PATH"], "GIT_AUTHOR_DATE": at, "GIT_COMMITTER_DATE": at}
    command = ["git", "-C", folder, *identity, *words]
    return subprocess.run(command, env=environment, check=True, capture_output=True, text=True).stdout.strip()


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repository")
    git(folder, "init", "-b", "main")
    (folder / "docs").mkdir()
    for name in ("a.py", "docs/é.md"):
        (folder / name).write_text(name)
    git(folder, "add", ".")
    git(folder, "commit", "-m", "Start")
    git(folder, "mv", "a.py", "b.py")
    git(folder, "commit", "-m", "Rename a", "-m", "It was a poor name.")
    return folder


def check(repository, **claim):
    return GitClaim(repository=str(repository), **claim).check(AllowList(folders=[str(repository)]))


@pytest.mark.parametrize(
    ("claim", "corroborated"),
    [
        ({"commit": "main", "message": "Rename a"}, True),
        ({"commit": "main", "message": "Rename a\n\nIt was a poor name.\n"}, True),
        ({"commit": "main", "message": "Fix a"}, False),
        ({"commit": "main", "date": "2026-03-01"}, True),
        ({"commit": "main", "date": "2026-03-02"}, True),
        ({"commit": "main", "date": "2026-03-03"}, False),
        ({"commit": "main", "files": ["b.py"]}, True),
        ({"commit": "main", "files": ["b.py", "a.py"]}, True),
        ({"commit": "main", "files": ["c.py"]}, False),
        ({"commit": "HEAD~1", "files": ["docs/é.md", "./a.py"]}, True),
        ({"commit": "abc1234"}, False),
        ({"commit": "1" * 40}, False),
    ],
)
def test_claims(repository, claim, corroborated):
    result = check(repository, **claim)
    assert result.corroborated is corroborated, result.detail


def test_a_short_hash(repository):
    assert check(repository, commit=git(repository, "rev-parse", "--short", "HEAD")).corroborated


def test_a_folder_that_is_no_repository_is_unreachable(tmp_path):
    assert check(tmp_path, commit="abc1234").corroborated is None


def test_the_repository_above_an_allowed_folder_is_not_read(repository):
    assert check(repository / "docs", commit="main").corroborated is None


def test_a_shallow_clone_accuses_nobody(repository, tmp_path):
    git(tmp_path, "clone", "--depth=1", repository.as_uri(), ".")
    assert check(tmp_path, commit=git(repository, "rev-parse", "HEAD~1")).corroborated is None
    assert check(tmp_path, commit="HEAD", files=["b.py"]).corroborated is None


@pytest.mark.parametrize("commit", ["--output=x", "a b", "a..b", ""])
def test_what_is_no_commit_never_reaches_git(commit):
    with pytest.raises(ValueError, match="not a commit"):
        GitClaim(commit=commit)
