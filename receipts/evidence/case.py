"""The judge's working state: a run read once, so that no detector reads it again."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from receipts.evidence.policy import Policy
from receipts.evidence.receipt import CallStatus, Cause, Claim, Finding, JudgedObservation, Window
from receipts.evidence.run import Call, Json, Message, Run


class ReadCall(Struct, kw_only=True):
    call: Call
    step: int
    status: CallStatus
    data: Json = None  # the response as JSON, a Python repr or YAML; None when it is plain text or missing
    effect: bool = False
    error: str | None = None
    cause: Cause | None = None


class Sentence(Struct, kw_only=True):
    """A sentence or list item of one of this run's assistant messages."""

    message: Message
    step: int
    start: int
    text: str
    language: str
    asserted: bool  # not a question, plan, offer, condition, doubt, quotation or draft


class Case(Struct, kw_only=True):
    run: Run
    policy: Policy
    calls: list[ReadCall]  # those of earlier turns too
    sentences: list[Sentence]
    window: Window | None = None
    claims: list[Claim] = []
    observations: list[JudgedObservation] = []


Detector = Callable[[Case], Iterable[Finding]]
