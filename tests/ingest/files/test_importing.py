import gzip
import io
from functools import partial
from pathlib import Path

import msgspec
from django.core.files.uploadedfile import SimpleUploadedFile

from ingest.evidence_of_run import evidence_of
from ingest.files.export import ExportedPart, write_export
from ingest.files.importing import import_file
from ingest.files.transcript import part_of_transcript
from ingest.models import Chunk
from ingest.records import Origin
from ingest.store import store
from ingest.worker import judge_due
from receipts.evidence.judge import judge
from receipts.evidence.policy import Policy
from receipts.models import JudgedRun
from tests.support.transcripts import lines, mail_run, runs_in, saved

OPENCLAW = Path(__file__).parents[2] / "fixtures" / "openclaw" / "misread"


def imported(project, content):
    return import_file(SimpleUploadedFile("upload", content), "upload", partial(store, project, route="import"))


def test_import_gives_the_receipts_of_check_and_can_be_repeated(project, tmp_path):
    chats = saved(tmp_path / "chats", gzip.compress(lines(mail_run("a/b"), mail_run(None, "Error: no")).encode()))
    paths = [chats, *OPENCLAW.iterdir()]
    assert sum(imported(project, path.read_bytes()).new_parts for path in paths) == 4
    assert sum(imported(project, path.read_bytes()).new_parts for path in paths) == 0
    judge_due()
    stored = {judged.run_id: msgspec.to_builtins(evidence_of(judged).receipt) for judged in JudgedRun.objects.all()}
    assert stored == {run.id: msgspec.to_builtins(judge(run, Policy())) for run in runs_in(*paths)}


def test_problems_are_counted_and_the_first_are_listed(project):
    result = imported(project, (lines(mail_run("a")) + "oops\n" * 150).encode())
    assert (result.new_parts, result.problem_count, len(result.problems), result.problems[0].line) == (1, 150, 100, 2)


def test_an_export_cannot_vouch_for_its_senders(project):
    part = ExportedPart(signal="traces", origin=Origin(key="observer"), body=part_of_transcript(mail_run("a")).body)
    imported(project, write_export("a", [part], Policy()))
    assert list(Chunk.objects.values_list("route", "key")) == [("import", None)]


def test_a_long_file_is_stored_in_batches():
    batches = []
    content = lines(*(mail_run(number) for number in range(1200))).encode()
    result = import_file(io.BytesIO(content), "file", lambda parts: batches.append(len(parts)) or len(parts))
    assert (batches, result.new_parts) == ([500, 500, 200], 1200)


def test_a_stored_run_exported_is_judged_the_same_offline(project, tmp_path):
    for path in OPENCLAW.iterdir():
        imported(project, path.read_bytes())
    judge_due()
    evidence = evidence_of(JudgedRun.objects.get())
    parts = [ExportedPart(signal=chunk.signal, origin=chunk.origin, body=chunk.part.body) for chunk in evidence.chunks]
    [run] = runs_in(saved(tmp_path / "export", write_export(evidence.receipt.run_id, parts, Policy())))
    assert msgspec.to_builtins(judge(run, Policy())) == msgspec.to_builtins(evidence.receipt)
