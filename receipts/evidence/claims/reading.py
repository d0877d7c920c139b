"""Goes through a run's messages, and makes a claim of each sentence that says something was done or failed."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from msgspec import Struct

from receipts.evidence.acts import READS
from receipts.evidence.case import Case, Sentence
from receipts.evidence.claims.backing import Backing, Examiner
from receipts.evidence.claims.context import Utterance
from receipts.evidence.claims.declared import RuleReader, declared_claims
from receipts.evidence.claims.done import backing_of_done, says_done, tells_outcome
from receipts.evidence.claims.fabrication import discarded_start, is_followed_by_call
from receipts.evidence.claims.failures import FailureReader
from receipts.evidence.claims.statement import Statement
from receipts.evidence.claims.statements import statements_in
from receipts.evidence.ladder import new_claim
from receipts.evidence.receipt import WORST_FIRST, Claim, ClaimKind

_PER_SENTENCE = 20
_SLIGHT = READS | {"run", "test", "do", "other"}


class FoundClaims(Struct):
    firm: list[Claim] = []
    # A true "Done" or "I checked" adds nothing beside a more exact claim, and would keep the run from `verified`.
    slight: list[Claim] = []


class Held(Struct):
    backing: Backing
    slight: bool = False
    kind: ClaimKind = "action"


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
    acts = Counter(act for _, statements in stated for statement in statements for act in statement.acts)
    closes_turn = not is_followed_by_call(examiner.case.run, sentences[0].step)
    utterance = Utterance(sentences=sentences, closes_turn=closes_turn, denies=denials, stated=acts)
    done: Sentence | None = None
    acted = False
    for sentence, statements in stated:
        if not sentence.spoken:
            continue
        affirmed = [statement for statement in statements if not statement.denied]
        held = [Held(backing) for backing in rules.backings(sentence)]
        if affirmed and not held:
            held = list(_held_statements(affirmed, examiner, utterance))
        if done is None and (says_done(sentence) or tells_outcome(sentence, examiner) or any(map(_is_bare, affirmed))):
            done = sentence
        failure = failures.backing(sentence, [statement for statement in statements if statement.denied])
        if held:
            worst = _worst(held)
            acted = acted or not worst.slight or worst.backing.verdict == "unbacked"
            if not (failure and worst.slight):
                yield _claim(sentence, worst.kind, worst.backing), worst.slight
        if failure:
            yield _claim(sentence, "failure", failure), False
    if done and not acted and (whole := backing_of_done(done, examiner, utterance)):
        yield _claim(done, "action", whole), True


def _held_statements(statements: list[Statement], examiner: Examiner, utterance: Utterance) -> Iterator[Held]:
    for statement in statements:
        if not _is_bare(statement) and (backing := examiner.backing(statement, utterance)):
            # To have looked something up, with no call at all, is a claim about the source of a value.
            sourceless = statement.acts <= READS and not backing.calls
            yield Held(backing, statement.acts <= _SLIGHT, "value" if sourceless else "action")


def _worst(held: list[Held]) -> Held:
    """One false half makes a sentence false. A true sentence cites the calls of all its parts."""
    worst = min(held, key=lambda part: (WORST_FIRST.index(part.backing.verdict), part.slight))
    if worst.backing.verdict != "backed":
        return worst
    calls = {read.step: read for part in held if part.slight == worst.slight for read in part.backing.calls}
    return Held(Backing("backed", list(calls.values()), worst.backing.why), worst.slight)


def _is_bare(statement: Statement) -> bool:
    """ "I have completed the task" says no more than "Done"."""
    if statement.acts != {"do"} or statement.voice == "state" or statement.earlier:
        return False
    if statement.things & {"staff", "task"} and "formal" in statement.verb_tags:
        return False  # "I submitted it to our team"
    return not (statement.core or statement.things) or any(
        "wrapper" in word.tags or "task" in word.things or word.text in ("it", "that", "everything")
        for word in statement.core
    )


def _claim(sentence: Sentence, kind: ClaimKind, backing: Backing) -> Claim:
    return new_claim(sentence, kind, backing.verdict, backing.calls, why=backing.why)
