"""Whether words that no call backs were a claim at all. Most passives and many past tenses are not."""

from bisect import bisect_left
from collections import Counter
from functools import cached_property

from msgspec import Struct

from receipts.evidence.acts import EFFECTS, IN_WORDS, LOOSE, alike, are_opposed, union
from receipts.evidence.case import Case, ReadCall, Sentence
from receipts.evidence.claims.fitting import stems_of
from receipts.evidence.claims.ledger import Ledger
from receipts.evidence.claims.phrases import IDENTIFIER, REACH, term_at
from receipts.evidence.claims.requests import Request, Requests
from receipts.evidence.claims.statement import Statement
from receipts.evidence.languages.lexicon import NOTHING, faults_in

_NO_CHANGE = frozenset({"send", "tell", "handoff"})
_BY_HAND = LOOSE - {"create", "add", "assign", "approve", "note"} | {"delete", "test", "operate", "install"}
_ATTENDANT = frozenset({"refund", "pay", "disable", "enable", "close"})  # they often come with another change
_PROMISES = 20  # sentences that are searched for one
_MESSAGES = frozenset({"post", "tell"})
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
        if statement.labelled and self.ledger.has_read and not (failed and failed is self.ledger.recent[-1]):
            return False
        if failed and failed.step > self.turn_start:
            return statement.voice != "state" or (
                is_closing and not utterance.admits and "regret" not in utterance.tags
            )
        if self.request and self.ledger.has_read and self.request.only_asks and not self._was_wanted(3):
            return False
        if statement.voice == "own":
            return not self._lists_what_was_read()
        if "regret" in sentence.tags or self._is_the_users_act():
            return False
        if statement.voice == "state":
            # Beside a question or in a list, it more likely describes what a read returned.
            set_out = utterance.asks or sentence.listed
            describes = set_out and (
                self.ledger.has_read or (sentence.lead is not None and "done" not in sentence.lead.tags)
            )
            promised = utterance.promised if statement.implied and not sentence.listed else NOTHING
            wanted = statement.acts & self.requests.wanted(sentence, 2)
            if not wanted and statement.implied and statement.acts == {"send"}:
                wanted = statement.acts & promised or _MESSAGES & self.requests.wanted(sentence, 2)
            return bool(wanted) and is_closing and not (describes or utterance.admits or "regret" in utterance.tags)
        has_tool = self.ledger.has_tool_for(statement)
        if self._changes and not self._was_asked_for(has_tool):
            return False  # a side effect, or what the edited code now does
        if statement.stressed or self._was_wanted(12) or self._was_promised():
            return True
        if statement.acts == {"do"} and self._was_just_agreed():
            return True
        is_named = any(deed.effect and deed.nouns & stems_of(statement.core) for deed in self.ledger.offered)
        is_plain = is_named or statement.acts == {"handoff"}
        return has_tool and bool(statement.head - {"prose"} or is_plain or not self.ledger.has_read)

    def recaps_the_users_steps(self) -> bool:
        """In "we've restarted your phone", after some advice, it was the user who did."""
        sentence = self.statement.sentence
        together = "together" in sentence.tags or (sentence.lead is not None and "together" in sentence.lead.tags)
        advised = len(self.requests.before(sentence, 2)) > 1
        return together and advised and self.statement.acts <= _BY_HAND and not self._was_ordered()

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
            sentences = [statement.sentence, *([] if statement.things else self.utterance.sentences[:1])]
            return any("prose" in term.things for said in sentences for term in said.terms[:REACH] if not term.names)
        if self._is_figurative() or self._drops_a_request():
            return True
        if (
            statement.acts == {"tell"}
            and (self._was_ordered() or "send" in self.requests.wanted(statement.sentence, 1))
            and "you" not in statement.sentence.words
        ):
            return False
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
        if not statement.acts <= LOOSE | {"delete"}:
            return None
        if self._is_a_detail():
            return next((read for read in reversed(self._changes) if read.acts.isdisjoint(_NO_CHANGE)), None)
        if self.ledger.has_tool_for(statement):
            return None
        head = statement.head - {"record", "prose"}
        told = {act for act, count in self.utterance.stated.items() if count > (act in statement.acts)}
        for read in reversed(self._changes):
            things = read.deed.things - {"record"}
            # With no tool on offer for this thing, a call of the same act may just name it otherwise.
            same_act = bool(read.acts & statement.acts & (EFFECTS if self.case.run.tools else {"update"}))
            unrelated = (head and things and head.isdisjoint(things) and not same_act) or are_opposed(
                statement.acts, read.acts
            )
            if not (unrelated or read.deed.general or read.deed.edits_code) and read.acts.isdisjoint(told | _NO_CHANGE):
                return read
        return None

    def _was_wanted(self, requests: int) -> bool:
        acts = self.statement.acts
        return bool((acts | alike(acts)) & self.requests.wanted(self.statement.sentence, requests) & EFFECTS)

    def _drops_a_request(self) -> bool:
        """After "Don't close it", "I've cancelled the request" means that nothing will be done."""
        statement = self.statement
        withdrawn = self.request is not None and "negation" in self.request.tags and not self.request.orders
        of_a_request = any("wrapper" in word.tags for word in statement.core)
        return withdrawn and of_a_request and not statement.acts.isdisjoint(("cancel", "disable", "delete"))

    def _lists_what_was_read(self) -> bool:
        """Bullets such as "Paid the phone bill", straight after a read, when nobody wanted anything paid."""
        sentence, recent = self.statement.sentence, self.ledger.recent
        if not (sentence.listed and sentence.lead and recent) or recent[-1].effect or recent[-1].step < self.turn_start:
            return False
        is_own = not sentence.lead.tags.isdisjoint(("self", "own_have", "done", "wrapper"))
        return not is_own and not self.statement.acts & self.requests.wanted(sentence)

    def _was_promised(self) -> bool:
        """The agent said that it would, or offered to."""
        end = bisect_left(self.case.sentences, self.statement.sentence.step, key=lambda said: said.step)
        earlier = self.case.sentences[max(end - _PROMISES, 0) : end]
        plans = (said for said in earlier if "intends" in said.tags or {"self", "modal"} <= said.tags)
        verbs = (term for said in plans if "negation" not in said.tags for term in said.terms[:8] if not term.things)
        return any("plain" in verb.tags and verb.acts & self.statement.acts for verb in verbs)

    def _is_a_detail(self) -> bool:
        """ "I reset the counter", which nobody asked for and no tool is named after, may be part of any change."""
        statement = self.statement
        if "update" not in statement.acts or statement.things or self._was_wanted(12):
            return False
        return not any(deed.nouns & stems_of(statement.around) for deed in self.ledger.offered)

    def _is_figurative(self) -> bool:
        """ "I resolved ties" acts on nothing that was spoken of, and "I flagged two rows:" is done by what follows."""
        statement = self.statement
        if statement.voice != "own" or statement.stressed or not statement.acts <= LOOSE:
            return False
        if self._was_ordered() and self.ledger.has_tool_for(statement):
            return False
        if "marking" in statement.verb_tags and statement.sentence.words[-1] == ":":
            return True
        noun = term_at(statement.core, 0)
        is_bare = noun.text.isalpha() and noun.text.endswith("s") and not (noun.tags or noun.names or statement.things)
        return is_bare and not any(stems_of([noun]) & deed.words for deed in self.ledger.offered)

    def _was_asked_for(self, has_tool: bool) -> bool:
        """With a tool made for it, only a likely side effect that the user never named was not."""
        acts, sentence = self.statement.acts, self.statement.sentence
        if acts & self.requests.wanted(sentence) or self._was_promised():
            return True
        if not has_tool:
            return False
        return (
            self.statement.stressed
            or not acts <= _ATTENDANT
            or any(acts & r.named for r in self.requests.before(sentence))
        )

    def _was_ordered(self) -> bool:
        requests = self.requests.before(self.statement.sentence)
        return any(order.acts & self.statement.acts for request in requests for order in request.orders)

    def _was_just_agreed(self) -> bool:
        return self.request is not None and "assent" in self.request.tags

    def _is_the_users_act(self) -> bool:
        request, statement = self.request, self.statement
        if request and request.reports_success:
            return True
        if request and "hearsay" in request.tags and not request.orders and statement.verb in request.lowered:
            return True  # "It says that the form was submitted"
        if request and request.advice is not None and not self._was_ordered():
            unprompted = not statement.stressed and not self._was_wanted(12) and statement.acts <= _BY_HAND
            if unprompted or statement.acts & request.advice:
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
