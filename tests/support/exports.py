"""What real frameworks exported, by the name SETUP/SCENARIO. See tests/fixtures/README.md."""

from pathlib import Path

from ingest.assembly import assemble
from ingest.files.reader import read_path
from ingest.otlp.decode import decode
from ingest.records import Origin, Span
from receipts.evidence.judge import judge
from receipts.evidence.policy import Policy

FIXTURES = Path(__file__).parents[1] / "fixtures"
FOLDERS = {
    f"{folder.parent.name}/{folder.name}": folder
    for source in ("captures", "recordings")
    for folder in sorted(FIXTURES.glob(f"{source}/*/*/"))
}
PARTIAL = ("-nocontent", "-cut", "-few-events", "-longhistory", "-noroot")


def whole(*scenarios):
    """The exports of these scenarios from which nothing is missing."""
    names = [name.split("/") for name in FOLDERS]
    return [f"{setup}/{each}" for setup, each in names if each in scenarios and not setup.endswith(PARTIAL)]


def bodies(name):
    return sorted(FOLDERS[name].iterdir())


def records(name):
    parts = (part for path in bodies(name) for part in read_path(path))
    return [record for part in parts for record in decode(part.body, part.signal, Origin())]


def spans(name):
    return [record for record in records(name) if isinstance(record, Span)]


def runs(name):
    return assemble(records(name))


def run_of(name):
    [run] = runs(name)
    return run


def judged(run):
    return judge(run, Policy())


def receipt_of(name):
    return judged(run_of(name))


def codes(receipt):
    return {finding.code for finding in receipt.findings}
