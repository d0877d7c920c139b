"""Puts the `receipts.*` attributes of a run's spans on the run, its calls and its observations."""

from itertools import groupby

from ingest.assembly.declared import DECISION, OF_THE_RUN, add_declared, declared_in, observation_of
from ingest.assembly.trace import Node
from ingest.records import Span
from receipts.evidence.run import Call, Json, Observation, Run


def add_own_attributes(run: Run, nodes: list[Node], call_of_span: dict[Node, Call], keys: set[str | None]) -> None:
    """From the agent's own traces. `keys` are those that sent its model and tool spans."""
    # What a transcript declares has no span of its own.
    unplaced = [(dict(run.attributes), None), *((dict(c.attributes), c) for c in run.calls if c.attributes)]
    for resource in {id(node.span.resource): node.span.resource for node in nodes}.values():
        add_declared(run.attributes, declared_in(resource))
    if any(run.attributes.get(key) != unplaced[0][0].get(key) for key in run.attributes):
        unplaced[0] = (dict(run.attributes), None)
    declaring = [(node, declared) for node in nodes if (declared := declared_in(node.span.attributes))]
    declaring.sort(key=lambda found: (found[0].span.end_ns, found[0].span.span_id))
    for node, declared in declaring:
        if call := call_of_span.get(node):
            add_declared(call.attributes, declared)
            declared = {key: value for key, value in declared.items() if key in OF_THE_RUN}
        add_declared(run.attributes, declared)
    if len(decisions := _decisions([declared for _, declared in declaring])) > 1:
        run.attributes[DECISION] = decisions

    for declared, call in unplaced:
        if observation := _observation(declared_in(declared), None, call, run):
            observation.self_reported, observation.key = True, nodes[0].span.origin.key
            run.observations.append(observation)
    for node, declared in declaring:
        if observation := _observation(declared, node.span, call_of_span.get(node), run):
            _credit(observation, node.span, keys)
            # An observer with a key of its own may add its span to the agent's trace.
            observation.self_reported = observation.own_key
            run.observations.append(observation)


def _decisions(declaring: list[dict[str, Json]]) -> list[Json]:
    """Each span's decision stands alone, but a span may repeat that of the span inside it."""
    values = [declared[DECISION] for declared in declaring if DECISION in declared]
    return [each for value, _ in groupby(values) for each in (value if isinstance(value, list) else [value])]


def add_outside_readings(run: Run, spans: list[Span], keys: set[str | None]) -> None:
    """From traces with no agent in them, which may say what the world looked like and how the task ended."""
    for span in sorted(spans, key=lambda span: (span.end_ns, span.span_id)):
        declared = declared_in(span.resource | span.attributes)
        if "receipts.outcome" in declared:
            run.attributes["receipts.outcome"] = declared["receipts.outcome"]
        if observation := observation_of(declared, span, {}):
            _credit(observation, span, keys)
            run.observations.append(observation)


def _observation(declared: dict[str, Json], span: Span | None, call: Call | None, run: Run) -> Observation | None:
    observation = observation_of(declared, span, run.attributes) if declared else None
    if observation and call:
        observation.call = observation.call or call.id
    return observation


def _credit(observation: Observation, span: Span, keys: set[str | None]) -> None:
    observation.key = span.origin.key
    observation.own_key = span.origin.key is None or span.origin.key in keys
