import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from receipts.client.run_ids import from_path, to_path


@pytest.mark.parametrize(
    ("run_id", "segment"),
    [("r-17_a.b", "r-17_a.b"), ("a/b c", "a~2fb~20c"), ("~2f", "~7e2f"), ("é", "~c3~a9"), ("..", "~2e~2e")],
)
def test_encoding(run_id, segment):
    assert to_path(run_id) == segment


@settings(derandomize=True, max_examples=200)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1))
def test_every_id_comes_back(run_id):
    assert re.fullmatch(r"[A-Za-z0-9._~-]+", to_path(run_id))
    assert from_path(to_path(run_id)) == run_id


def test_a_foreign_segment_gives_text_that_postgres_accepts():
    assert from_path("~ff~00~zz") == "\ufffd\ufffd~zz"
