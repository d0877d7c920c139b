"""Any file that Receipts reads, as the parts that an exporter would have sent. The kind is told by the content."""

import gzip
import io
import json
import os
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from ingest.files import export, openclaw, transcript
from ingest.files.documents import Document, Unreadable, read_documents
from ingest.files.problem import BadRecord, Problem
from ingest.otlp import json_body, nesting
from ingest.otlp.errors import BadBody
from ingest.otlp.split import split
from ingest.records import Part, Signal

Item = Part | export.Export | Problem

_GZIP_MAGIC = b"\x1f\x8b"
_HEAD = 4096
_MAX_HELD_LINES = 1000
_KINDS = "OTLP, a chat transcript, OpenClaw's output or transcript, or a Receipts export"


def max_record_bytes() -> int:
    """One record of a file may be as large as one request body."""
    setting = os.environ.get("RECEIPTS_MAX_BODY_BYTES", "")
    return int(setting) if setting.isdecimal() else 64 * 2**20


def read_path(path: str | Path) -> Iterator[Item]:
    if path == "-":
        yield from read_file(sys.stdin.buffer, "standard input")
        return
    try:
        with open(path, "rb") as stream:
            yield from read_file(stream, str(path))
    except OSError as error:
        yield Problem(str(path), None, error.strerror or str(error))


def read_file(stream: IO[bytes], name: str) -> Iterator[Item]:
    """Reads the stream once, from where it stands. Whatever is wrong with its content comes as a Problem."""
    source = _Source(stream)
    if source.head.startswith(_GZIP_MAGIC):
        source = _Source(gzip.GzipFile(fileobj=source))
    # Protobuf opens with field 1, which is a line feed, and soon has a field 2, which no text has.
    if source.head.startswith(b"\n") and b"\x12" in source.head:
        yield from _read_protobuf(source, name)
    else:
        yield from _read_text(source, name)
    if source.failure:
        yield Problem(name, None, f"the gzip data is damaged or cut short ({source.failure})")


class _Source(io.RawIOBase):
    """Shows the first bytes of a stream that may not seek, and ends quietly where gzip data breaks off."""

    def __init__(self, stream: Any) -> None:
        # `read` would throw away what it had already unpacked when it meets the damage.
        self._read = stream.read1 if isinstance(stream, gzip.GzipFile) else stream.read
        self.failure: Exception | None = None
        self.head = b""
        while len(self.head) < _HEAD and (more := self._next(_HEAD)):
            self.head += more
        self._unread = self.head

    def _next(self, size: int) -> bytes:
        try:
            return b"" if self.failure else bytes(self._read(size))
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            self.failure = error
            return b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._unread or self._next(len(buffer))
        size = min(len(data), len(buffer))
        buffer[:size], self._unread = data[:size], data[size:]
        return size


def _read_protobuf(source: _Source, name: str) -> Iterator[Item]:
    limit = max_record_bytes()
    body = io.BufferedReader(source).read(limit + 1)
    if len(body) > limit:
        yield Problem(name, None, f"the protobuf data is larger than {limit:,} bytes (RECEIPTS_MAX_BODY_BYTES)")
        return
    signal: Signal = "logs" if name.lower().removesuffix(".gz").endswith("logs.pb") else "traces"
    try:
        parts = split(body, signal)
    except BadBody as error:
        yield Problem(name, None, str(error))
        return
    yield from parts.parts
    if parts.reason:
        hint = "; a file of logs must be named *.logs.pb" if signal == "traces" and not parts.parts else ""
        yield Problem(name, None, parts.reason + hint)


def _read_text(source: _Source, name: str) -> Iterator[Item]:
    encoding = json.detect_encoding(source.head)
    if "\0" in source.head.decode(encoding, errors="ignore").partition("{")[0]:
        yield Problem(name, None, f"this binary file is not {_KINDS}")
        return
    errors = "surrogateescape" if encoding.startswith("utf-8") else "replace"
    text = io.TextIOWrapper(io.BufferedReader(source), encoding=encoding, errors=errors)
    reader = _TextReader(name)
    for found in read_documents(text, max_record_bytes()):
        yield from reader.take(found)
    yield from reader.finish()


class _UnknownKind(Exception):
    pass


class _TextReader:
    """Hands each object to the reader of its kind."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._session = openclaw.Session()
        # OpenClaw logs around its JSON, so a stray line is a problem only in a file without that JSON.
        self._strays: list[Problem] = []
        self._has_openclaw_output = False

    def take(self, found: Document | Unreadable) -> Iterator[Item]:
        if isinstance(found, Document):
            try:
                yield from self._read(found)
                return
            except _UnknownKind:
                found = Unreadable(found.line, f"this object is not {_KINDS}", stray=True)
            except (BadRecord, BadBody) as error:
                found = Unreadable(found.line, str(error))
        self._session.note_damage()
        problem = Problem(self._name, found.line, found.reason)
        if found.stray:
            self._strays.append(problem)
        else:
            yield problem
        if len(self._strays) >= _MAX_HELD_LINES:
            yield from self._release_strays()

    def finish(self) -> Iterator[Item]:
        yield from self._session.finish()
        yield from self._release_strays()

    def _release_strays(self) -> list[Problem]:
        strays, self._strays = self._strays, []
        return [] if self._has_openclaw_output else strays

    def _read(self, found: Document) -> Iterator[Item]:
        document = found.content
        if "messages" not in document and (signal := json_body.signal_of(document)):
            parts = split(json_body.document_to_protobuf(document, signal), signal)
            yield from parts.parts
            if parts.reason:
                raise BadRecord(parts.reason)
        elif "resourceMetrics" in document:
            return  # a collector writes every signal to one file
        elif nesting.is_too_deep(document):
            raise BadRecord(nesting.TOO_DEEP)
        elif "messages" in document:
            yield transcript.part_of_transcript(document)
        elif export.MARK in document:
            yield export.read_export(document)
        elif openclaw.is_output(document):
            self._has_openclaw_output = True
            yield openclaw.part_of_output(document)
        elif openclaw.is_entry(document):
            yield from self._session.add(document)
        elif "role" in document:
            raise BadRecord('this is one message; a transcript holds all of a run\'s as {"messages": [...]}')
        else:
            raise _UnknownKind
