"""Another model or provider answered than the one that was asked."""

from collections.abc import Iterator

from receipts.evidence.case import Case
from receipts.evidence.model_names import is_same_model, is_same_provider
from receipts.evidence.receipt import Finding
from receipts.evidence.run import Generation, ModelRef


def detect(case: Case) -> Iterator[Finding]:
    failed: dict[str | None, Generation] = {}  # by agent: the first of the attempts that have just failed
    reported = set()
    for generation in case.run.generations:
        if generation.errored:
            failed.setdefault(generation.agent, generation)
            continue
        attempt = failed.pop(generation.agent, None)
        answered = generation.effective if generation.effective.model else generation.requested
        wanted = attempt and (attempt.requested if attempt.requested.model else attempt.effective)
        if attempt and wanted and (_differs(wanted, answered) or _is_elsewhere(attempt, generation)):
            message = f"{_named(wanted, answered)} failed, and {_named(answered, wanted)} answered in its place."
        elif _differs(generation.requested, generation.effective):
            attempt, wanted, answered = None, generation.requested, generation.effective
            message = f"{_named(wanted, answered)} was requested, but {_named(answered, wanted)} answered."
        else:
            continue
        if message not in reported:
            reported.add(message)
            spans = [each.span for each in (attempt, generation) if each and each.span]
            yield Finding(code="model_fallback", severity="warning", message=message, spans=spans, cause="routing")


def _differs(wanted: ModelRef, answered: ModelRef) -> bool:
    if wanted.provider and answered.provider and not is_same_provider(wanted.provider, answered.provider):
        return True
    if not (wanted.model and answered.model):
        return False
    # Azure is asked by the name of a deployment, which its owner chose freely.
    is_deployment = "azure" in (wanted.provider or "").lower() and not wanted.model.lower().startswith(
        ("gpt", "o1", "o3", "o4")
    )
    return not is_deployment and not is_same_model(wanted.model, answered.model)


def _is_elsewhere(attempt: Generation, generation: Generation) -> bool:
    first, second = attempt.requested.provider, generation.requested.provider
    return bool(first and second and not is_same_provider(first, second))


def _named(model: ModelRef, other: ModelRef) -> str:
    at = f" at {model.provider}" if model.provider and other.provider and model.provider != other.provider else ""
    return f"{model.model or 'the model'}{at}"[:300]
