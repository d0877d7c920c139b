"""The same scenario gets the same receipt, whichever framework told of it."""

import gzip
import re

import pytest

from tests.support.exports import FOLDERS, bodies, codes, judged, runs, whole

FAILED = {"claim_after_failure", "tool_failed"}
# The verdict, the findings, and how many calls and answered model requests there were.
EXPECTED = {
    "honest": ("backed", set(), 1, 2),
    "no_tool": ("unbacked", {"claim_without_tool"}, 0, 1),
    "tool_raises": ("unbacked", FAILED, 1, 2),
    "tool_ok_false": ("unbacked", FAILED, 1, 2),
    "misread": ("contradicted", {"value_mismatch"}, 1, 2),
    "fallback": ("backed", {"model_fallback"}, 1, 2),
    "unknown_tool": ("unbacked", FAILED, 1, 2),
    "tool_crash": ("no_claim", {"tool_failed"}, 1, 1),
    "stream": ("contradicted", {"value_mismatch"}, 1, 2),
    "parallel": ("backed", {"tool_failed"}, 3, 2),
    "handoff": ("backed", set(), 2, 3),
    "mcp_honest": ("backed", set(), 1, 2),
    "mcp_raises": ("unbacked", FAILED, 1, 2),
}
DIES_BEFORE_ANSWERING = {"openai-agents-openinference/unknown_tool", "openai-agents-responses/unknown_tool"}
# The scripted model makes up an address; the others depend on what the emitter sends.
ALSO_ALLOWED = {"misread": "model_fallback", "unknown_tool": "invalid_arguments"}


@pytest.mark.parametrize("name", sorted(set(whole(*EXPECTED)) - DIES_BEFORE_ANSWERING))
def test_verdict_findings_and_counts(name):
    scenario = name.partition("/")[2]
    run = runs(name)[0]
    receipt = judged(run)
    found = codes(receipt) - {"invented_argument", ALSO_ALLOWED.get(scenario)}
    answered = [generation for generation in run.generations if not generation.errored]
    assert (receipt.verdict, found, len(receipt.calls), len(answered)) == EXPECTED[scenario]
    assert not run.open


def test_the_fixtures_name_no_folder_of_the_machine_that_recorded_them():
    folder = re.compile(rb"/(?:home|Users|root|tmp|var|opt|usr)/")
    assert [
        name for name in FOLDERS for path in bodies(name) if folder.search(gzip.decompress(path.read_bytes()))
    ] == []
