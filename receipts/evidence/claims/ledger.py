"""The calls made so far, and how well each fits a statement."""

import re
from collections import deque
from enum import IntEnum
from functools import cached_property

import msgspec

from receipts.evidence.acts import EFFECTS, EXACT, READS, alike, causes_of, union
from receipts.evidence.calls.deeds import acts_told, deed_of_tool, stem
from receipts.evidence.case import Case, Deed, ReadCall
from receipts.evidence.claims.statements import Statement
from receipts.evidence.languages.lexicon import NOTHING, languages, read_name

_KEPT = 12  # calls of one kind and outcome
_KINDS = 100  # kinds looked at for one statement, which keeps long runs linear
_READ = 4000  # characters of a call's arguments or response
_WORD = re.compile(r"\w+")
_QUOTED = re.compile(r"""(?<!\w)["“'‘«`]([^"”'’»`]{4,80})["”'’»`]""")
_ANY_THING = frozenset({"prose", "system", "record", "log", "staff"})
_ANNOUNCED = frozenset({"schedule", "order", "cancel", "return", "pay", "refund", "create", "invite", "share", "add"})
_MESSAGING = frozenset({"send", "tell", "post", "share", "invite"})
_MEDIA = frozenset({"mail", "sms", "channel"})
_UNPAID = frozenset({"person", "setting", "file", "event", "task", "message", "mail", "page", "channel", "code"})
_MAKING = frozenset({"create", "add", "schedule", "order"})


class Fit(IntEnum):
    NONE = 0
    POSSIBLE = 1  # nothing says what the call does
    RELATED = 2  # the same act under another name, or a side effect
    DIRECT = 3


class Entry:
    def __init__(self, read: ReadCall) -> None:
        self.read = read

    @cached_property
    def arguments(self) -> str:
        try:
            return msgspec.json.encode(self.read.call.parameters, enc_hook=str)[:_READ].decode(errors="ignore").lower()
        except (ValueError, TypeError, OverflowError, RecursionError):
            return ""

    @cached_property
    def text(self) -> str:
        return f"{self.arguments} {(self.read.call.response or '')[:_READ].lower()}"

    @cached_property
    def side_effects(self) -> frozenset[str]:
        """What its response says was done, and what its arguments switch on."""
        parameters = self.read.call.parameters
        keys = [str(key) for key, value in parameters.items() if value] if isinstance(parameters, dict) else []
        told = acts_told(read_name(" ".join(keys[:30])))
        if self.read.status == "succeeded" and not self.read.deed.general:
            told |= states_in((self.read.call.response or "")[:_READ].replace("_", " "))
        return told


def states_in(text: str) -> frozenset[str]:
    """The acts that a response shows as done: "cancelled", "refund"."""
    tokens = set(_WORD.findall(text.lower()))
    words = [
        language.book.words[token] for language in languages().values() for token in tokens & language.book.words.keys()
    ]
    done = union(word.acts for word in words if "participle" in word.tags and "plain" not in word.tags)
    return done | union(word.names for word in words) & {"refund", "cancel"}


class Ledger:
    """Moves forwards through a run, so that a statement meets only the calls before it."""

    def __init__(self, case: Case) -> None:
        self._case = case
        self._kinds: dict[tuple[Deed, str], deque[Entry]] = {}
        self._next = 0
        self._unread: list[ReadCall] = []
        self._shown: dict[str, ReadCall] = {}
        self.recent: deque[ReadCall] = deque(maxlen=50)
        self.has_read = False

    def advance(self, step: int) -> None:
        calls = self._case.calls
        while self._next < len(calls) and calls[self._next].step < step:
            read = calls[self._next]
            self._next += 1
            if "inert" in read.acts and len(read.acts) == 1:
                continue
            key = (read.deed, read.status)
            self._kinds[key] = entries = self._kinds.pop(key, None) or deque(maxlen=_KEPT)
            entries.append(Entry(read))
            self.recent.append(read)
            if read.status == "succeeded" and read.call.delegated_to is None:
                self._unread.append(read)
                self.has_read = self.has_read or not read.effect

    @property
    def overflows(self) -> bool:
        return len(self._kinds) > _KINDS

    @cached_property
    def offered(self) -> list[Deed]:
        tools = self._case.run.tools or ()
        return list({deed_of_tool(tool.name[:200], (tool.description or "")[:600]) for tool in tools})

    def showing(self, acts: frozenset[str]) -> ReadCall | None:
        """The latest successful read whose response shows one of these acts as done."""
        for read in self._unread:
            if not read.effect:
                self._shown.update(dict.fromkeys(states_in(read.call.response or ""), read))
        self._unread.clear()
        return max((self._shown[act] for act in acts if act in self._shown), key=lambda read: read.step, default=None)

    def has_tool_for(self, statement: Statement) -> bool:
        """Whether a tool on offer is made for this."""
        head = statement.head - _ANY_THING
        return any(
            deed.acts & statement.acts and (not head or not deed.things or deed.things & head) for deed in self.offered
        )

    def fitting(self, statement: Statement) -> list[tuple[Fit, Entry]]:
        """In the order that the calls were made."""
        match = _Match(statement, self.has_tool_for(statement), self.offered)
        kinds = zip(range(_KINDS), reversed(self._kinds.values()), strict=False)
        found = [(fit, entry) for _, entries in kinds for entry in entries if (fit := match.fit(entry))]
        return sorted(found, key=lambda pair: pair[1].read.step)


class _Match:
    def __init__(self, statement: Statement, has_own_tool: bool, offered: list[Deed]) -> None:
        self.statement, self.acts, self.offered = statement, statement.acts, offered
        self.has_own_tool = has_own_tool  # then a call of another kind is no likely way to have done it
        self.things = statement.things - _ANY_THING
        head = statement.head - _ANY_THING
        makes = bool(self.acts & _MAKING - {"add"}) and not self.acts & {"update", "open"}
        self.about = head if makes else self.things if head or "add" in self.acts else NOTHING
        self.about -= _MEDIA - {"channel"}
        self.stems = {
            stem(word.text) for word in statement.core if len(word.text) > 3 and "determiner" not in word.tags
        }
        self.causes = causes_of(self.acts)
        if self.acts & {"send", "tell"} and (
            "notice" in self.things or ("tell" in self.acts and statement.voice != "own")
        ):
            self.causes |= _ANNOUNCED
            self.has_own_tool &= "event" not in self.things and statement.voice == "own"

    def fit(self, entry: Entry) -> Fit:
        deed, acts = entry.read.deed, self.acts
        if entry.read.call.delegated_to is not None:
            return Fit.DIRECT if acts & deed.acts else Fit.NONE
        if acts & READS and (acts <= READS or deed.acts & READS):
            return Fit.DIRECT if deed.acts & READS else Fit.RELATED
        if "run" in acts and not acts & EFFECTS and not self.has_own_tool:
            return Fit.DIRECT if "run" in deed.acts else Fit.RELATED
        if "handoff" in deed.acts and "staff" in self.statement.things:
            return Fit.DIRECT if "handoff" in acts else Fit.RELATED  # whatever is told to the colleague goes with it
        if acts & deed.acts and self._same_thing(entry):
            return Fit.DIRECT
        if alike(acts) & deed.acts and self._same_thing(entry) and not self._only_edits(deed):
            return Fit.RELATED
        if deed.effect or deed.opaque:
            if self.causes & deed.acts and self._may_follow_from(deed):
                return Fit.RELATED
            if acts & (deed.hints | entry.side_effects) - deed.acts:
                return Fit.RELATED
        if deed.opaque and not acts <= EXACT:
            if self.stems & deed.words or stem(self.statement.verb) in deed.words:
                return Fit.RELATED
            if not self.has_own_tool or deed.general:
                return Fit.POSSIBLE
        if deed.effect and not deed.general and not self.has_own_tool and self.stems & deed.words:
            return Fit.POSSIBLE
        return Fit.NONE

    def _may_follow_from(self, deed: Deed) -> bool:
        if self.acts & {"pay", "refund"}:
            return not (deed.things and deed.things <= _UNPAID) and not ("refund" in self.acts and self.has_own_tool)
        return not self.has_own_tool or bool(self.acts & {"update", "fix", "add", "schedule"})

    def _only_edits(self, deed: Deed) -> bool:
        """Updating a customer adds no customer, where there is a tool that adds one."""
        makes_new = self.acts & {"create", "add"} and "update" not in self.acts and self.statement.head & deed.things
        return bool(makes_new and self.has_own_tool and deed.acts.isdisjoint(_MAKING))

    def _same_thing(self, entry: Entry) -> bool:
        deed = entry.read.deed
        if self.acts & _MESSAGING and deed.acts & _MESSAGING:
            return self._same_medium(deed)
        if not self.about or not deed.things - _ANY_THING or "record" in deed.things:
            return True
        if self.about & deed.things or self.stems & deed.words:
            return True
        if self.acts.isdisjoint(_MAKING - {"add"}) and any(len(part) > 3 and part in entry.text for part in self.stems):
            return True
        return any(title.lower() in entry.arguments for title in self.titles)

    def _same_medium(self, deed: Deed) -> bool:
        """Anything can be sent, but an email is no text message, and neither is money."""
        if "pay" in deed.acts and "message" in self.statement.head:
            return "message" in deed.things
        if "pay" in self.acts and "money" in self.statement.head and self.has_own_tool:
            return bool(deed.acts & {"pay", "refund"})
        said, used = self.things & _MEDIA, deed.things & _MEDIA
        return not (said and used and said.isdisjoint(used) and any(tool.things & said for tool in self.offered))

    @cached_property
    def titles(self) -> list[str]:
        quotes = sum(word.text == '"' for word in self.statement.around)
        titles = _QUOTED.findall(self.statement.sentence.text[:1000])
        return titles if quotes == len(titles) else []
