"""However a file was saved it gives the same runs, and a broken record costs only itself."""

import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingest.files import documents
from ingest.files.problem import Problem
from ingest.files.reader import read_file
from tests.support.mutations import damaged_bytes, seeded
from tests.support.otlp_bodies import span, traces_body
from tests.support.transcripts import lines, mail_run, runs_and_problems, runs_in, saved

RUNS = [mail_run(name) for name in "abc"]
CLEAN = lines(*RUNS)
A, B, C = CLEAN.splitlines()
PRETTY = json.dumps(RUNS, indent=2)
FORMS = {
    "bom": "\ufeff" + CLEAN,
    "joined boms": CLEAN.replace("\n", "\n\ufeff"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "blank lines": "\n" + CLEAN.replace("\n", "\n \n\n"),
    "no last line end": CLEAN.strip(),
    "utf-16": CLEAN.encode("utf-16"),
    "array on one line": json.dumps(RUNS),
    "pretty array": PRETTY,
    "pretty objects": "\n".join(json.dumps(run, indent=4) for run in RUNS),
    "sorted keys": "\n".join(json.dumps(run, sort_keys=True) for run in RUNS),
    "roles in capitals": CLEAN.replace('"assistant"', '"Assistant"'),
    "gzip": gzip.compress(CLEAN.encode()),
    "joined gzip": b"".join(gzip.compress(lines(run).encode()) for run in RUNS),
}


@pytest.fixture(autouse=True, params=[7, 2**20], ids=["small reads", "one read"])
def read_size(request, monkeypatch):
    monkeypatch.setattr(documents, "_CHUNK", request.param)


@pytest.mark.parametrize("form", FORMS)
def test_the_same_runs_from_every_form(tmp_path, form):
    runs = runs_in(saved(tmp_path / "form", FORMS[form]))
    assert [run.id for run in runs] == ["a", "b", "c"]
    assert runs == runs_in(saved(tmp_path / "clean", CLEAN))


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        (B[:30].encode(), "cut short"),
        (B[: B.index("[") + 1].encode(), "cut short"),
        (B.replace('"', "'").encode(), "double quotes"),
        (B.encode("latin-1"), "not UTF-8"),
        (b"Traceback (most recent call last):", "expected a JSON object"),
        (b'{"id": "b"}', "not OTLP, a chat transcript"),
        (b'{"role": "user", "content": "Hello"}', "one message"),
        (b'{"messages": "Hello"}', "`messages` must be a list"),
        (b'{"messages": [{"role": "bot"}]}', "`messages[0].role` is 'bot'"),
        (b'{"messages": ' + b"[" * 70 + b"]" * 70 + b"}", "RECEIPTS_MAX_NESTING"),
        (b'{"messages": ' + b"[" * 5000, "RECEIPTS_MAX_NESTING"),
    ],
    ids=range(11),
)
def test_a_broken_line_is_named_and_the_others_are_read(tmp_path, broken, cause):
    path = saved(tmp_path / "runs.jsonl", b"\n".join([A.encode(), b"", broken, C.encode()]))
    runs, [problem] = runs_and_problems(path)
    assert [run.id for run in runs] == ["a", "c"]
    assert str(problem).startswith(f"{path}:3: ")
    assert cause in problem.message


def test_a_broken_item_of_a_pretty_array(tmp_path):
    runs, [problem] = runs_and_problems(saved(tmp_path / "runs.json", PRETTY.replace('"b",', '"b"')))
    assert [run.id for run in runs] == ["a", "c"]
    assert problem.line == PRETTY.splitlines().index('    "id": "b",')


def test_an_array_that_is_cut_between_items(tmp_path):
    runs, [problem] = runs_and_problems(saved(tmp_path / "runs.json", PRETTY[:-1]))
    assert (len(runs), "never closed" in problem.message) == (3, True)


def test_gzip_that_is_cut_gives_what_it_holds(tmp_path):
    runs, problems = runs_and_problems(saved(tmp_path / "runs.gz", FORMS["joined gzip"][:-40]))
    assert [run.id for run in runs] == ["a", "b"]
    assert "gzip data is damaged or cut short" in problems[-1].message


def test_a_record_past_the_limit_is_skipped(tmp_path, monkeypatch):
    monkeypatch.setenv("RECEIPTS_MAX_BODY_BYTES", "1000")
    runs, [problem] = runs_and_problems(saved(tmp_path / "runs", lines(mail_run("b", "x" * 2**21), RUNS[2])))
    assert ([run.id for run in runs], "RECEIPTS_MAX_BODY_BYTES" in problem.message) == (["c"], True)


@pytest.mark.parametrize("content", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"PK\3\4\x14\0\0\0", b"\x28\xb5\x2f\xfd\4\0"])
def test_another_kind_of_file_is_one_problem(tmp_path, content):
    _, [problem] = runs_and_problems(saved(tmp_path / "file", content + b"\nmore\nlines\n"))
    assert "binary file" in problem.message


def test_an_array_is_read_before_its_end_has_come():
    stream = io.BytesIO(json.dumps([mail_run("a", "x" * 10_000)] * 500).encode())
    next(read_file(stream, "runs.json"))
    assert stream.tell() < 2**21


SAMPLES = [CLEAN.encode(), PRETTY.encode(), FORMS["gzip"], FORMS["utf-16"], traces_body(span())]


def test_no_damage_makes_the_reader_raise():
    @seeded
    @given(st.one_of(*map(damaged_bytes, SAMPLES)))
    def read(content):
        for item in read_file(io.BytesIO(content), "file"):
            assert not isinstance(item, Problem) or str(item).encode()

    read()
