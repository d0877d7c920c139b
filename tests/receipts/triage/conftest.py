import pytest

from tests.support.transcripts import lines, runs_in, saved


@pytest.fixture
def read(tmp_path):
    return lambda *transcripts: runs_in(saved(tmp_path / "runs.jsonl", lines(*transcripts)))
