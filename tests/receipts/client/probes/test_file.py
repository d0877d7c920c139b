import os

import pytest

from receipts.client.probes import AllowList, File


@pytest.fixture
def allow(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/notes.md").write_bytes("\ufeffmilk\r\ncafe\u0301\r\n".encode())
    return AllowList(folders=["out"], directory=str(tmp_path))


@pytest.mark.parametrize(
    ("claim", "corroborated"),
    [
        ({"path": "out/notes.md"}, True),
        ({"path": "out/notes.md", "content": "milk\ncafé"}, True),
        ({"path": "out/notes.md", "content": "milk"}, False),
        ({"path": "out/notes.md", "contains": "café"}, True),
        ({"path": "out/notes.md", "contains": "tea"}, False),
        ({"path": "out/notes.md", "exists": False}, False),
        ({"path": "out/gone.md", "content": "milk"}, False),
        ({"path": "out/gone.md", "exists": False}, True),
        ({"path": "out", "entries": ["notes.md"], "count": 1}, True),
        ({"path": "out", "entries": ["notes.md", "more.md"]}, False),
        ({"path": "out", "content": "milk"}, None),
        ({"path": "out/../elsewhere"}, None),
        ({"path": "outer"}, None),
        ({"path": "out/a\0b"}, None),
    ],
)
def test_claims(allow, claim, corroborated):
    assert File(**claim).check(allow).corroborated is corroborated


def test_a_folder_that_is_not_mounted_is_unreachable(tmp_path):
    result = File(path=f"{tmp_path}/volume/a").check(AllowList(folders=[f"{tmp_path}/volume"]))
    assert (result.corroborated, result.actual) == (None, None)


def test_a_link_does_not_lead_out(allow, tmp_path):
    (tmp_path / "private").write_text("secret")
    (tmp_path / "out/link").symlink_to(tmp_path / "private")
    assert "outside the allowed folders" in File(path="out/link", content="x").check(allow).detail


def test_what_is_not_small_text_is_not_read(allow, tmp_path):
    os.mkfifo(tmp_path / "out/pipe")
    (tmp_path / "out/wide").write_text("milk", encoding="utf-16-le")
    (tmp_path / "out/large").write_bytes(b"x" * (allow.max_bytes + 1))
    details = [File(path=f"out/{name}", contains="milk").check(allow).detail for name in ("pipe", "wide", "large")]
    assert "not a regular file" in details[0]
    assert "not UTF-8" in details[1]
    assert "max_bytes" in details[2]


def test_long_contents_that_start_alike_stay_different(allow, tmp_path):
    (tmp_path / "out/long").write_text("x" * 9000 + "a")
    result = File(path="out/long", content="x" * 9000 + "b").check(allow)
    assert result.claimed["content"] != result.actual["content"]
    assert len(result.actual["content"]) < 2100


def test_read(allow):
    assert (File(path="out").read(allow), File(path="out/notes.md").read(allow)) == (["notes.md"], "milk\ncafé")
