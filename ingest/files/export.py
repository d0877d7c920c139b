"""One run's stored bytes, with all that is needed to judge it again elsewhere."""

from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec import Struct

from ingest.files.problem import BadRecord
from ingest.records import Origin, Signal
from receipts.evidence.digests import digest_of
from receipts.evidence.judge import JUDGE_VERSION
from receipts.evidence.policy import Policy

MARK = "receipts_export"
_FORMAT = 1


class ExportedPart(Struct, kw_only=True):
    signal: Signal
    origin: Origin
    body: bytes  # OTLP protobuf, as stored but not compressed


class Export(Struct, kw_only=True):
    run_id: str
    judge_version: int
    policy: Policy
    parts: list[ExportedPart]


def write_export(run_id: str, parts: Iterable[ExportedPart], policy: Policy) -> bytes:
    """The parts are those of every trace that feeds the run, in the order of their arrival."""
    export = Export(run_id=run_id, judge_version=JUDGE_VERSION, policy=policy, parts=list(parts))
    document = {MARK: _FORMAT, "sha256": digest_of(export), "content": export}
    return msgspec.json.format(msgspec.json.encode(document)) + b"\n"


def read_export(document: dict[str, Any]) -> Export:
    if document[MARK] != _FORMAT:
        raise BadRecord("the export was written by a newer Receipts; upgrade to read it")
    if document.get("sha256") != digest_of(document.get("content")):
        raise BadRecord("the export does not match its SHA-256: it was changed after it was written")
    try:
        return msgspec.json.decode(msgspec.json.encode(document.get("content")), type=Export)
    except msgspec.ValidationError as error:
        raise BadRecord(f"the export cannot be read: {error}") from None
