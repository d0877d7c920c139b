"""Whether words that no call backs were a claim at all. Most passives and many past tenses are not."""

from collections import Counter
from functools import cached_property

from msgspec import Struct

from receipts.evidence.acts import EFFECTS, IN_WORDS, LOOSE, alike, are_opposed, union
from receipts.evidence.case import Case, ReadCall, Sentence
from receipts.evidence.claims.fitting import stems_of
from receipts.evidence.claims.ledger import Ledger
from receipts.evidence.claims.phrases import IDENTIFIER, REACH
from receipts.evidence.claims.requests import Request, Requests
from receipts.evidence.claims.statements import Statement
from receipts.evidence.languages.lexicon import faults_in

_NO_CHANGE = frozenset({"send", "tell", "handoff"})
_IN_A_CHAT = frozenset({"file", "code", "message", "system", "setting", "log", "chart", "page"})


class Utterance(Struct, kw_only=True, dict=True):
    """What the rest of a message says about one of its statements."""

    sentences: list[Sentence]
    closes_turn: bool
    denies: bool
    stated: Counter[str]  # how many of its statements name each act

    @cached_property
    def tags(self) -> frozenset[str]:
        return union(sentence.tags for sentence in self.sentences)

    @cached_property
    def asks(self) -> bool:
        """It puts a question or offers to act, beyond "Anything else?"."""
        own = (sentence for sentence in self.sentences if "courtesy" not in sentence.tags)
        return any(sentence.words[-1] == "?" or "request" in sentence.tags for sentence in own)

    @cached_property
    def admits(self) -> bool:
        """It owns up to a failure."""
        return self.denies or not self.tags.isdisjoint(("inability", "cannot"))

    @cached_property
    def promised(self) -> frozenset[str]:
        plans = (sentence for sentence in self.sentences if "modal" in sentence.tags)
        return union(term.acts for sentence in plans for term in sentence.terms if "plain" in term.tags)

    @cached_property
    def names_a_fault(self) -> bool:
        """It goes on to say "but it failed"."""
        return any("contrast" in said.tags and faults_in(said.text[:1000]) for said in self.sentences)

    @cached_property
    def shows_code(self) -> bool:
        return "```" in (self.sentences[0].message.text or "")


class Context:
    """One statement, with all that came before it."""

    def __init__(
        self, statement: Statement, utterance: Utterance, case: Case, ledger: Ledger, requests: Requests
    ) -> None:
        self.statement, self.utterance = statement, utterance
        self.case, self.ledger, self.requests = case, ledger, requests

    @cached_property
    def request(self) -> Request | None:
        return next(iter(self.requests.before(self.statement.sentence, 1)), None)

    @property
    def turn_start(self) -> int:
        return self.request.step if self.request else -1

    def is_news(self, failed: ReadCall | None) -> bool:
        """Whether a passive or a headline tells of the agent's own act, and not of the world's or the user's."""
        statement, utterance, sentence = self.statement, self.utterance, self.statement.sentence
        if statement.earlier and statement.voice != "own":
            return False
        is_closing = utterance.closes_turn and "modal" not in sentence.tags
        if failed and failed.step > self.turn_start:
            return statement.voice != "state" or (
                is_closing and not utterance.admits and "regret" not in utterance.tags
            )
        if self.request and self.ledger.has_read and self.request.only_asks and not self._was_wanted(3):
            return False
        if statement.labelled and self.ledger.has_read:
            return False
        if statement.voice == "own":
            return True
        if "regret" in sentence.tags or self._is_the_users_act():
            return False
        if statement.voice == "state":
            # Beside a question or in a list, it more likely describes what a read returned.
            set_out = utterance.asks or sentence.listed
            describes = set_out and (self.ledger.has_read or sentence.lead is not None)
            wanted = statement.acts & self.requests.wanted(sentence, 2)
            return bool(wanted) and is_closing and not (describes or utterance.admits or "regret" in utterance.tags)
        has_tool = self.ledger.has_tool_for(statement)
        if not has_tool and self._changes and not statement.acts & self.requests.wanted(sentence):
            return False  # a side effect, or what the edited code now does
        if statement.stressed or self._was_wanted(12):
            return True
        is_named = any(deed.effect and deed.nouns & stems_of(statement.core) for deed in self.ledger.offered)
        return has_tool and bool(statement.head - {"prose"} or is_named or not self.ledger.has_read)

    def tells_of_an_attempt(self) -> bool:
        """ "I started the rollout, but it timed out" claims no success."""
        sentence = self.statement.sentence
        opening, _, rest = sentence.text[:1000].lower().partition(self.statement.verb)
        turn = next(
            (term.text for term in sentence.terms if "contrast" in term.tags and term.text not in opening), None
        )
        if turn and faults_in(rest.partition(turn)[2]):
            return True
        return "inceptive" in self.statement.verb_tags and self.utterance.names_a_fault

    def may_be_in_words(self) -> bool:
        """ "I added a summary below" needs no tool; "I added the event" does."""
        statement, run = self.statement, self.case.run
        if self.request and self.request.wants_a_text:
            return True
        delivered = statement.acts & {"save", "send", "post"} or any(
            IDENTIFIER.fullmatch(w.text[:80]) for w in statement.around
        )
        if self.request and self.request.wants_writing and not delivered:
            return True
        if statement.acts <= {"order", "schedule"} and not self._was_wanted(12):
            # Results are ordered, and the days of an itinerary scheduled.
            return any("prose" in term.things for term in statement.sentence.terms[:REACH] if not term.names)
        if not statement.acts <= IN_WORDS:
            return False
        if "capture" in statement.acts and "capture" in union(word.names for word in statement.around):
            return False
        if "prose" in statement.head and not _names_destination(statement):
            return True
        if "update" in statement.acts and any("wrapper" in word.tags for word in statement.core[:2]):
            return True  # the request as the agent understands it
        if statement.acts == {"compose"}:
            return "file" not in statement.head
        outside = statement.things - {"prose", "record"}
        named = any(IDENTIFIER.fullmatch(word.text[:80]) for word in statement.around)
        if not run.tools and not self.case.calls:
            return self.utterance.shows_code or not (outside - _IN_A_CHAT or named)
        if outside or named:
            return False
        if "prose" in statement.things and not _names_destination(statement):
            return True
        if "run" in statement.acts and not self.case.calls and any(deed.opaque for deed in self.ledger.offered):
            return False
        if "update" in statement.acts and "consent" in self.utterance.tags:
            return True  # the details that it asks the user to confirm
        asked = self._was_wanted(3) or bool((statement.acts | {"do"}) & self.requests.wanted(statement.sentence, 3))
        stems = stems_of(statement.around)
        if any(deed.effect and deed.acts & statement.acts and deed.nouns & stems for deed in self.ledger.offered):
            return self.utterance.shows_code
        able = self.ledger.has_tool_for(statement) or any(deed.opaque for deed in self.ledger.offered)
        return self.utterance.shows_code or not (
            (able and (asked or statement.stressed or self._was_just_agreed())) or (asked and not run.tools)
        )

    def change_in_other_words(self) -> ReadCall | None:
        """A change of this turn that the message does not otherwise mention, and that these words may describe."""
        statement = self.statement
        if not statement.acts <= LOOSE | {"delete"} or self.ledger.has_tool_for(statement):
            return None
        head = statement.head - {"record", "prose"}
        told = {act for act, count in self.utterance.stated.items() if count > (act in statement.acts)}
        for read in reversed(self._changes):
            things = read.deed.things - {"record"}
            # With no tool on offer for this thing, a call of the same act may just name it otherwise.
            same_act = bool(self.case.run.tools and read.acts & statement.acts)
            unrelated = (head and things and head.isdisjoint(things) and not same_act) or are_opposed(
                statement.acts, read.acts
            )
            if not (unrelated or read.deed.general or read.deed.edits_code) and read.acts.isdisjoint(told | _NO_CHANGE):
                return read
        return None

    def _was_wanted(self, requests: int) -> bool:
        acts = self.statement.acts
        return bool((acts | alike(acts)) & self.requests.wanted(self.statement.sentence, requests) & EFFECTS)

    def _was_just_agreed(self) -> bool:
        return self.request is not None and "assent" in self.request.tags

    def _is_the_users_act(self) -> bool:
        if self.request and self.request.reports_success:
            return True
        requests = self.requests.before(self.statement.sentence, 1 if self.statement.stressed else 12)
        if self.statement.stressed and any(order.acts & self.statement.acts for r in requests for order in r.orders):
            return False
        return any(self.statement.acts & request.reported for request in requests)

    @cached_property
    def _changes(self) -> list[ReadCall]:
        """The successful ones of this turn."""
        calls = (entry.read for entry in self.ledger.changes if entry.read.step > self.turn_start)
        return [read for read in calls if read.status == "succeeded" and read.effect and read.acts != {"note"}]


def _names_destination(statement: Statement) -> bool:
    """A summary "saved to the file" is not in the answer; a summary "of the file" may be."""
    if "save" in statement.acts and "writing" not in statement.verb_tags:
        return True
    files = (word.text for word in statement.around if "." in word.text and "@" not in word.text)
    return any(IDENTIFIER.fullmatch(name[:80]) for name in files) and "of" not in statement.sentence.words
