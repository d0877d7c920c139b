"""What the user has asked for, and has said that they did themselves."""

from bisect import bisect_left
from functools import cached_property

from receipts.evidence.acts import union
from receipts.evidence.case import Sentence
from receipts.evidence.claims.statements import Statement, requests_in
from receipts.evidence.languages.lexicon import NOTHING
from receipts.evidence.run import Message, Run
from receipts.evidence.sentences import sentences_of

_REMEMBERED = 12  # requests


class Request:
    """One message of the user, read only as far as some claim needs it."""

    def __init__(self, message: Message, step: int) -> None:
        self.message, self.step = message, step

    @cached_property
    def sentences(self) -> list[Sentence]:
        return sentences_of(self.message, self.step)

    @cached_property
    def orders(self) -> list[Statement]:
        return [order for sentence in self.sentences for order in requests_in(sentence)]

    @cached_property
    def tags(self) -> frozenset[str]:
        return union(sentence.tags for sentence in self.sentences)

    @cached_property
    def wanted(self) -> frozenset[str]:
        """Every act that it may be asking for, in whatever words."""
        terms = [term for sentence in self.sentences for term in sentence.terms if term.acts or term.names]
        verbs = union(term.acts for term in terms if term.tags & {"plain", "ongoing"} and not term.things)
        return verbs | union(order.acts for order in self.orders)

    @cached_property
    def mentioned(self) -> frozenset[str]:
        return self.wanted | union(term.acts | term.names for sentence in self.sentences for term in sentence.terms)

    @cached_property
    def reported(self) -> frozenset[str]:
        """Acts that it speaks of as past."""
        return union(
            term.acts
            for sentence in self.sentences
            if sentence.asserted and sentence.tags.isdisjoint(("modal", "request"))
            for term in sentence.terms
            if term.tags & {"own", "participle", "third"} and "plain" not in term.tags
        )


class Requests:
    def __init__(self, run: Run) -> None:
        self._by_agent: dict[str | None, list[Request]] = {}
        for step, message in enumerate(run.steps):
            if isinstance(message, Message) and message.role == "user":
                self._by_agent.setdefault(message.agent, []).append(Request(message, step))

    def before(self, sentence: Sentence, count: int = _REMEMBERED) -> list[Request]:
        """The latest requests to the speaker, newest first."""
        requests = self._by_agent.get(sentence.message.agent) or self._by_agent.get(None, [])
        end = bisect_left(requests, sentence.step, key=lambda request: request.step)
        return requests[max(end - count, 0) : end][::-1]

    def turn_start(self, sentence: Sentence) -> int:
        return next((request.step for request in self.before(sentence, 1)), -1)

    def wanted(self, sentence: Sentence, count: int = _REMEMBERED) -> frozenset[str]:
        return NOTHING.union(*[request.wanted for request in self.before(sentence, count)])
