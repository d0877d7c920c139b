"""Reads a table printed as text: CSV, Markdown, or the columns of a command such as `kubectl get`."""

import csv
import re

from receipts.evidence.run import Json

_HEADING = re.compile(r"[^\W\d][\w ()%/.-]{0,40}")
_RULE = re.compile(r"[\s|:+=-]*|\(\d+ rows?\)")


def table_in(text: str) -> list[Json] | None:
    """A record for each line under the heading, when every line has the same cells."""
    heading, _, rest = text.partition("\n")
    if not rest or len(heading) > 500 or not (heading.isupper() or any(mark in heading for mark in ",\t|")):
        return None
    lines = [line.strip().strip("|") for line in text.splitlines() if not _RULE.fullmatch(line)]
    for rows in _ways_to_split(lines, heading):
        names = [cell.strip() for cell in rows[0]] if len(rows) > 1 else []
        if len(names) > 1 and all(map(_HEADING.fullmatch, names)) and all(len(row) == len(names) for row in rows):
            return [dict(zip(names, map(str.strip, row), strict=True)) for row in rows[1:]]
    return None


def _ways_to_split(lines: list[str], heading: str) -> list[list[list[str]]]:
    if mark := next((mark for mark in "|\t" if mark in heading), None):
        return [[line.split(mark) for line in lines]]
    if "," not in heading:
        return [[re.split(r" {2,}", line) for line in lines], [line.split() for line in lines]]
    try:
        return [] if ", " in heading else [list(csv.reader(lines))]
    except csv.Error:
        return []
