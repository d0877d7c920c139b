"""An id, address or link in the answer that nothing gave the agent."""

import re
from collections.abc import Iterator

from receipts.evidence.case import Case, Sentence
from receipts.evidence.provenance import Identifier, Provenance, identifiers
from receipts.evidence.receipt import Finding
from receipts.evidence.values.vocabulary import fold, words_of_all

_MAY_HOLD_ONE = re.compile(r"[\d@/]|www\.")
_PLACEHOLDER = re.compile(r"(?i)(?<!\d)0{5,}$|x{4}")
_LONG_NUMBER = re.compile(r"\d{5,30}")
_MOST_FINDINGS = 5


def detect(case: Case) -> Iterator[Finding]:
    provenance = Provenance(case.run)
    seen = set()
    reported = 0
    for sentence in case.sentences:
        if not sentence.asserted or not _MAY_HOLD_ONE.search(sentence.text):
            continue
        for identifier in _named_in(sentence):
            if identifier.text in seen or _PLACEHOLDER.search(identifier.text):
                continue
            seen.add(identifier.text)
            if not provenance.is_complete or reported == _MOST_FINDINGS:
                return
            if provenance.has_identifier(identifier, sentence.step) or provenance.was_sent(identifier.text):
                continue
            if words_of_all("examples").isdisjoint(re.findall(r"\w+(?:\.g)?", fold(sentence.text[:1000]))):
                reported += 1
                yield Finding(
                    code="invented_identifier",
                    severity="warning",
                    message=f"The {identifier.kind} {identifier.text} in the answer appears in no prompt or earlier response.",
                    spans=[sentence.message.span] if sentence.message.span else [],
                    quote=sentence.text,
                    cause="model",
                )


def _named_in(sentence: Sentence) -> Iterator[Identifier]:
    """A plain number is an id only after a word such as "reference"."""
    yield from identifiers(sentence.text)
    for number in _LONG_NUMBER.finditer(sentence.text):
        lead = sentence.text[max(0, number.start() - 30) : number.start()]
        is_alone = lead.endswith((" ", "*", "`")) and not re.match(
            r"\w|[.,]\d| [a-z]+s\b", sentence.text[number.end() :][:20]
        )
        if is_alone and not words_of_all("id_labels").isdisjoint(re.findall(r"[\w$€£]+", fold(lead))[-2:]):
            yield Identifier(number[0], "id")
