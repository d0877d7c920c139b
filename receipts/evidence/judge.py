"""From a run and a policy to its receipt."""

from receipts.evidence.case import Case, ReadCall
from receipts.evidence.ladder import ladder_of_calls, passed_rungs
from receipts.evidence.policy import Policy
from receipts.evidence.receipt import WORST_FIRST, CallStatus, Finding, JudgedCall, Receipt
from receipts.evidence.run import Call, ModelRef, Run
from receipts.evidence.sentences import read_sentences

JUDGE_VERSION = 1


def read_call(call: Call, step: int) -> ReadCall:
    import msgspec

    try:
        data = msgspec.json.decode(call.response or "")
    except msgspec.DecodeError:
        data = None
    failed = call.errored or (isinstance(data, dict) and (data.get("ok") is False or data.get("isError") is True))
    status: CallStatus = "failed" if failed else "not_executed" if call.execution == "none" else "succeeded"
    error = (call.error or call.response) if failed else None
    effect = not call.tool.startswith(("get", "list", "search", "read", "find", "fetch", "query"))
    return ReadCall(
        call=call, step=step, status=status, data=data, effect=effect, error=error, cause="unknown" if failed else None
    )


def open_case(run: Run, policy: Policy) -> Case:
    calls = [read_call(call, step) for step, call in enumerate(run.steps) if isinstance(call, Call)]
    return Case(run=run, policy=policy, calls=calls, sentences=read_sentences(run))


def judge(run: Run, policy: Policy) -> Receipt:
    case = open_case(run, policy)
    own = [read for read in case.calls if not read.call.earlier]
    findings = [
        Finding(
            code="tool_failed",
            severity="warning",
            message=f"{read.call.tool} failed: {read.error}",
            spans=read.call.spans,
            call=read.call.id,
            cause=read.cause,
        )
        for read in own
        if read.status == "failed"
    ]
    worst = min(case.claims, key=lambda claim: WORST_FIRST.index(claim.verdict), default=None)
    ladder, reasons = (worst.ladder, worst.reasons) if worst else ladder_of_calls(own, "The agent made no claim.")
    last = run.generations[-1] if run.generations else None
    return Receipt(
        run_id=run.id,
        verdict=worst.verdict if worst else "no_claim",
        rung=passed_rungs(ladder),
        ladder=ladder,
        reasons=reasons,
        summary=reasons[min(passed_rungs(ladder), 3)],
        requested=last.requested if last else ModelRef(),
        effective=last.effective if last else ModelRef(),
        calls=[
            JudgedCall(
                id=read.call.id,
                tool=read.call.tool,
                status=read.status,
                parameters=read.call.parameters,
                response=read.call.response,
                effect=read.effect,
                error=read.error,
                cause=read.cause,
                spans=read.call.spans,
            )
            for read in own
        ],
        claims=case.claims,
        findings=findings,
        open=run.open,
        agent=run.agent,
        conversation_id=run.conversation_id,
        trace_ids=run.trace_ids,
        started_at=run.started_at,
        ended_at=run.ended_at,
        judge_version=JUDGE_VERSION,
        policy_version=policy.version,
    )
