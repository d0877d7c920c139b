"""Goes through a run's messages, and makes a claim of each sentence that says something was done or failed."""

from collections.abc import Iterator
from itertools import groupby

from msgspec import Struct

from receipts.evidence.acts import READS
from receipts.evidence.case import Case, Sentence
from receipts.evidence.claims.backing import Backing, Examiner, Utterance
from receipts.evidence.claims.declared import RuleReader, declared_claims
from receipts.evidence.claims.done import backing_of_done, says_done
from receipts.evidence.claims.fabrication import discarded_start, is_followed_by_call
from receipts.evidence.claims.failures import FailureReader
from receipts.evidence.claims.statements import Statement, statements_in
from receipts.evidence.ladder import new_claim
from receipts.evidence.receipt import WORST_FIRST, Claim, ClaimKind

_PER_SENTENCE = 20


class FoundClaims(Struct):
    firm: list[Claim] = []
    # A true "Done" or "I checked" adds nothing beside a more exact claim, and would keep the run from `verified`.
    slight: list[Claim] = []


def read_claims(case: Case) -> FoundClaims:
    found = FoundClaims(firm=list(declared_claims(case)))
    declared = {claim.text for claim in found.firm}
    examiner = Examiner(case)
    failures, rules = FailureReader(examiner), RuleReader(case)
    for step, group in groupby(case.sentences, key=lambda sentence: sentence.step):
        sentences = [sentence for sentence in group if sentence.text not in declared]
        if not sentences:
            continue
        if (discarded := discarded_start(case.run, step)) is not None:
            for sentence in sentences:
                if sentence.start >= discarded:
                    sentence.spoken = sentence.asserted = False
        examiner.ledger.advance(step)
        for claim, slight in _claims_of_message(sentences, examiner, failures, rules):
            (found.slight if slight and claim.verdict == "backed" else found.firm).append(claim)
    return found


def _claims_of_message(
    sentences: list[Sentence], examiner: Examiner, failures: FailureReader, rules: RuleReader
) -> Iterator[tuple[Claim, bool]]:
    stated = [(sentence, statements_in(sentence)[:_PER_SENTENCE]) for sentence in sentences]
    denials = any(statement.denied for _, statements in stated for statement in statements)
    utterance = Utterance(
        closes_turn=not is_followed_by_call(examiner.case.run, sentences[0].step),
        asks=any(sentence.words[-1] == "?" or "request" in sentence.tags for sentence in sentences),
        admits=denials or any(not sentence.tags.isdisjoint(("inability", "cannot")) for sentence in sentences),
        shows_code="```" in (sentences[0].message.text or ""),
    )
    done: Sentence | None = None
    acted = False
    for sentence, statements in stated:
        affirmed = [statement for statement in statements if not statement.denied]
        held = [(backing, False) for backing in rules.backings(sentence)]
        if not held:
            held = list(_held_statements(affirmed, examiner, utterance))
        if done is None and (says_done(sentence) or any(_is_bare(statement) for statement in affirmed)):
            done = sentence
        failure = failures.backing(sentence, [statement for statement in statements if statement.denied])
        if held:
            backing, slight = min(held, key=lambda pair: (WORST_FIRST.index(pair[0].verdict), pair[1]))
            acted = acted or not slight
            if backing.verdict == "backed":
                calls = {read.step: read for other, weak in held if weak == slight for read in other.calls}
                backing = Backing("backed", list(calls.values()), backing.why)
            if not (failure and slight):
                yield _claim(sentence, "action", backing), slight
        if failure:
            yield _claim(sentence, "failure", failure), False
    if done and not acted and (whole := backing_of_done(done, examiner, utterance)):
        yield _claim(done, "action", whole), True


def _held_statements(
    statements: list[Statement], examiner: Examiner, utterance: Utterance
) -> Iterator[tuple[Backing, bool]]:
    for statement in statements:
        if statement.acts != {"do"} and (backing := examiner.backing(statement, utterance)):
            yield backing, statement.acts <= READS | {"run", "test"}


def _is_bare(statement: Statement) -> bool:
    """ "I have completed the task" says no more than "Done"."""
    if statement.acts != {"do"} or statement.voice == "state" or statement.earlier:
        return False
    return not statement.core or any(
        "wrapper" in word.tags or "task" in word.things or word.text in ("it", "that", "everything")
        for word in statement.core
    )


def _claim(sentence: Sentence, kind: ClaimKind, backing: Backing) -> Claim:
    return new_claim(sentence, kind, backing.verdict, backing.calls, why=backing.why)
