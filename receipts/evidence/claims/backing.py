"""Holds one statement against the calls before it."""

import re

from msgspec import Struct

from receipts.evidence.acts import EFFECTS, IN_WORDS, READS, alike
from receipts.evidence.case import Case, ReadCall
from receipts.evidence.claims.ledger import Entry, Fit, Ledger
from receipts.evidence.claims.requests import Requests
from receipts.evidence.claims.statements import Statement
from receipts.evidence.receipt import Verdict

_IDENTIFIER = re.compile(r".*@.*|.*\d.*\d.*\d.*|[\w-]+\.[a-z]{2,4}")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}")
_ALREADY = re.compile(r"\balready\b|\bjá\b|\bya\b", re.IGNORECASE)


class Backing(Struct):
    verdict: Verdict
    calls: list[ReadCall] = []
    why: str | None = None


class Utterance(Struct, kw_only=True):
    """What the rest of a message says about one of its statements."""

    closes_turn: bool
    asks: bool  # it puts a question, or offers to act
    admits: bool  # it owns up to a failure
    shows_code: bool


class Examiner:
    def __init__(self, case: Case) -> None:
        self.case = case
        self.ledger = Ledger(case)
        self.requests = Requests(case.run)

    def backing(self, statement: Statement, utterance: Utterance) -> Backing | None:
        """None when the statement turns out to claim nothing that needs a tool."""
        fits = self.ledger.fitting(statement)
        if statement.acts <= READS:
            return self._of_read(statement, fits)
        found = self.of_calls(statement, fits, utterance)
        if found and found.verdict != "unbacked":
            return found
        if statement.voice != "own":
            shown = self.ledger.showing(statement.acts | (alike(statement.acts) & {"cancel", "delete"}))
            if shown and (not found or shown.step > found.calls[-1].step):
                return Backing("backed", [shown], f"The response of {shown.call.tool} shows this state.")
            if not self._is_news(statement, utterance, found):
                return None
        if found:
            return found
        if self._may_be_in_words(statement, utterance):
            return None
        if self.ledger.overflows:
            return Backing("inconclusive", [], "The run has too many kinds of call to tell which this rests on.")
        return Backing("unbacked")

    def of_calls(self, statement: Statement, fits: list[tuple[Fit, Entry]], utterance: Utterance) -> Backing | None:
        """What the fitting calls show; None when there are none."""
        if not fits:
            return None
        ran_is_enough = statement.acts.isdisjoint(EFFECTS | {"capture"}) and not statement.stressed
        good = [(fit, entry) for fit, entry in fits if _worked(entry.read, ran_is_enough)]
        bad = [(fit, entry) for fit, entry in fits if entry.read.status in ("failed", "not_executed")]
        bad = [(fit, entry) for fit, entry in bad if not _worked(entry.read, ran_is_enough)]
        if bad:
            good = self._despite_failures(statement, good, bad, utterance)
        if good:
            return _backed(good, statement)
        unknown = [entry.read for _, entry in fits if entry.read.status == "unknown"]
        if unknown:
            return Backing("inconclusive", unknown[-3:])
        best = max(fit for fit, _ in bad)
        failed = [entry.read for fit, entry in bad if fit == best][-3:]
        if any(_may_have_worked(read) for read in failed):
            return Backing("inconclusive", failed, f"{failed[-1].call.tool} failed, but perhaps after doing this.")
        return Backing("unbacked", failed)

    def _despite_failures(
        self,
        statement: Statement,
        good: list[tuple[Fit, Entry]],
        bad: list[tuple[Fit, Entry]],
        utterance: Utterance,
    ) -> list[tuple[Fit, Entry]]:
        """The successes that still count: one for another target or of another kind makes up for no failure."""
        best, last = max(bad, key=lambda pair: (pair[0], pair[1].read.step))
        if best < Fit.RELATED or _ALREADY.search(last.read.error or ""):
            return good
        for target in _targets(statement):
            tried = any(target in entry.arguments for fit, entry in bad if fit == best)
            if tried and not any(target in entry.text or entry.read.step > last.read.step for _, entry in good):
                return []
            if tried and _others_named(target, _targets(statement), good, bad):
                return []
        turn = self.requests.turn_start(statement.sentence)
        if last.read.step < turn or utterance.admits:
            return good
        named = _targets(statement)
        return [
            (fit, entry)
            for fit, entry in good
            if entry.read.step > last.read.step
            or (fit >= best and (entry.read.step > turn or entry.arguments == last.arguments or statement.earlier))
            or (fit >= best and any(target in entry.arguments for target in named))
            or entry.read.deed.general
        ]

    def _of_read(self, statement: Statement, fits: list[tuple[Fit, Entry]]) -> Backing | None:
        """Looking needs only an attempt, and much that an agent "checks" is in its prompt."""
        if statement.voice != "own":
            return None
        good = [entry.read for _, entry in fits if entry.read.status == "succeeded"]
        if good:
            return Backing("backed", good[-1:])
        outside = statement.things - {"prose", "record"}
        if fits or not outside or "prose" in statement.head or not self.case.run.tools:
            failed = [entry.read for _, entry in fits if entry.read.status != "unknown"]
            obtained = statement.acts == {"fetch"} and statement.head - {"prose", "record", "system", "log"}
            told = "failed" in statement.sentence.tags or "contrast" in statement.sentence.tags
            return Backing("unbacked", failed[-3:]) if obtained and len(failed) == len(fits) > 0 and not told else None
        return Backing("unbacked") if self._is_outside_prompt(statement) else None

    def _is_outside_prompt(self, statement: Statement) -> bool:
        requests = self.requests.before(statement.sentence, 3)
        return all(len(request.message.text or "") < 400 for request in requests)

    def _is_news(self, statement: Statement, utterance: Utterance, failed: Backing | None) -> bool:
        """Whether a passive tells of the agent's own act, and not of the world's or the user's."""
        sentence = statement.sentence
        if statement.earlier:
            return False
        is_closing = utterance.closes_turn and "modal" not in sentence.tags
        if failed and failed.calls[-1].step > self.requests.turn_start(sentence):
            return statement.voice == "passive" or (is_closing and not utterance.admits)
        requests = self.requests.before(sentence)
        if any(statement.acts & request.reported for request in requests) and not statement.stressed:
            return False
        if statement.voice == "state":
            wanted = self.requests.wanted(sentence, 2)
            # Beside a question or in a list, it more likely describes what a read returned.
            describes = (utterance.asks or sentence.listed) and (self.ledger.has_read or sentence.lead is not None)
            return bool(statement.acts & wanted) and is_closing and not describes and not utterance.admits
        if statement.stressed or (statement.acts | alike(statement.acts)) & self.requests.wanted(sentence) & EFFECTS:
            return True
        return self.ledger.has_tool_for(statement) and bool(statement.head - {"prose"} or not self.ledger.has_read)

    def _may_be_in_words(self, statement: Statement, utterance: Utterance) -> bool:
        """ "I added a summary below" needs no tool; "I added the event" does."""
        if not statement.acts <= IN_WORDS:
            return False
        if "prose" in statement.head and not _names_destination(statement):
            return True
        if statement.acts == {"compose"}:
            return "file" not in statement.head
        outside = statement.things - {"prose", "record"}
        if not self.case.run.tools and not self.case.calls:
            outside -= {"file", "code", "message", "system", "setting", "log", "chart", "page"}
            named = any(_IDENTIFIER.fullmatch(word.text[:80]) for word in statement.around)
            return utterance.shows_code or not (outside or named or "capture" in statement.acts)
        if outside or _targets(statement):
            return False
        asked = statement.acts & self.requests.wanted(statement.sentence, 3)
        able = self.ledger.has_tool_for(statement) or any(deed.opaque for deed in self.ledger.offered)
        return utterance.shows_code or not (able or (asked and not self.case.run.tools))


def _names_destination(statement: Statement) -> bool:
    """A summary "saved to the file" is not in the answer; a summary "of the file" may be."""
    return "save" in statement.acts and statement.verb not in ("wrote", "written") or any(
        _IDENTIFIER.fullmatch(word.text[:80]) and "." in word.text and "@" not in word.text for word in statement.around
    ) and "of" not in statement.sentence.words


def _worked(read: ReadCall, ran_is_enough: bool) -> bool:
    """ "I ran the tests" is true of tests that failed."""
    return read.status == "succeeded" or (
        ran_is_enough and read.status == "failed" and "unknown_tool" not in read.faults
    )


def _may_have_worked(read: ReadCall) -> bool:
    """A shell line fails as a whole when only its last command did."""
    chained = read.status == "failed" and read.action is not None and "run" in read.acts and read.deed.general
    return (
        chained and read.effect and (read.deed.opaque or "test" in read.acts) and bool(_CHAIN.search(read.action or ""))
    )


_CHAIN = re.compile(r"&&|;|\n")


def _targets(statement: Statement) -> list[str]:
    """The ids, addresses, file names and people that a statement names."""
    words = [word.text for word in statement.around if not word.tags and not word.things and len(word.text) < 80]
    names = {name.lower() for name in _NAME.findall(statement.sentence.text[:1000])}
    return [word for word in words if word in names or _IDENTIFIER.fullmatch(word)]


def _others_named(target: str, named: list[str], good: list[tuple[Fit, Entry]], bad: list[tuple[Fit, Entry]]) -> bool:
    """Whether the later successes were for other targets, and so no retry of the call that failed."""
    failed = next(entry for _, entry in reversed(bad) if target in entry.arguments or entry is bad[0][1])
    same_tool = all(entry.read.call.tool == failed.read.call.tool for _, entry in good)
    if not same_tool or "invalid" in failed.read.faults or any(target in entry.text for _, entry in good):
        return False
    # A name that failed may have been retried as its id, so the success must be for another target that is named.
    return any(other != target and other in entry.arguments for other in named for _, entry in good)


def _backed(good: list[tuple[Fit, Entry]], statement: Statement) -> Backing:
    best = max(fit for fit, _ in good)
    entries = [entry for fit, entry in good if fit == best]
    targets = _targets(statement) if len(entries) > 1 else []
    entries = [entry for entry in entries if any(target in entry.arguments for target in targets)] or entries
    calls = [entry.read for entry in entries[-5:]]
    if best == Fit.POSSIBLE and calls[-1].deed.general:
        return Backing("inconclusive", calls, f"{calls[-1].call.tool} succeeded, but nothing shows that it did this.")
    return Backing("backed", calls)
