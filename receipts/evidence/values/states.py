"""Holds "order A-7 is shipped" and "all the pods are running" against the state that the response gives."""

import re

from receipts.evidence.run import Json
from receipts.evidence.values.records import named_records
from receipts.evidence.values.responses import Response, concepts
from receipts.evidence.values.scene import Outcome, Scene
from receipts.evidence.values.vocabulary import Vocabulary, concept, fold, name_concepts, state_groups

_STATE_KEYS = concepts("status state phase conclusion")
_STATED = r"(?:^| )(?:<is_now>|status :)(?: <fillers>| (?:in|em|en))? (?:\" )?([a-z]+)\b"
_MOST_RECORDS = 500


def hold_state(tokens: list[str], words: Vocabulary, scene: Scene) -> Outcome | None:
    if not scene.fresh or scene.fresh[-1].read.effect or words.states.isdisjoint(tokens):
        return None
    if not (words.negations.isdisjoint(tokens) and words.past.isdisjoint(tokens)):
        return None
    response, text = scene.fresh[-1], " ".join(tokens)
    stated = words.pattern(_STATED).search(text)
    if stated is None and len(tokens) <= 3:  # "The build passed."
        stated = re.search(r" ([a-z]+)$", text)
    if not stated:
        return None
    subject, said = text[: stated.start()].split(), stated[1]
    if stated.end() == len(text) and _is_every_item(subject, words, response):
        assert response.main_group is not None
        outcomes = [_hold(said, record, tokens, response) for record in response.main_group.items[:_MOST_RECORDS]]
        refuted = next((outcome for outcome in outcomes if outcome and outcome.verdict == "contradicted"), None)
        return refuted or (outcomes[0] if outcomes and all(outcomes) else None)
    return _hold(said, _record_spoken_of(subject, response, scene), tokens, response)


def _is_every_item(subject: list[str], words: Vocabulary, response: Response) -> bool:
    if not subject or not response.main_group or not words.pattern("<says_all>").fullmatch(subject[0]):
        return False
    named = [concept(word) for word in subject[1:] if word not in words.function_words]
    return len(named) == 1 and named[0] in {*response.topic, *response.main_group.name}


def _hold(said: str, record: Json, tokens: list[str], response: Response) -> Outcome | None:
    states = [(key, value) for key, value in record.items() if _is_state(key, value)] if type(record) is dict else []
    if len(states) != 1:
        return None
    [(key, value)] = states
    claimed, actual = concept(said), concept(re.sub("^in[ _-]", "", fold(value)))
    groups = [group for group in state_groups() if any(claimed in state for state in group)]
    outcome = Outcome(verdict="backed", calls=[response.read], subject=key, claimed=said, actual=value)
    if any(claimed in state and actual in state for group in groups for state in group):
        return outcome
    is_rival = any(actual in state for group in groups for state in group)
    is_elsewhere = any(claimed in name_concepts(str(other)) for other in record.values())
    if not is_rival or is_elsewhere or actual in map(concept, tokens):
        return None
    outcome.verdict, outcome.why = "contradicted", f"The answer says {said}; {response.tool} returned {key} {value}."
    return outcome


def _is_state(key: str, value: Json) -> bool:
    return isinstance(value, str) and len(value) < 30 and not _STATE_KEYS.isdisjoint(name_concepts(key)[-1:])


def _record_spoken_of(subject: list[str], response: Response, scene: Scene) -> Json:
    """The record whose id or name the sentence gives, else the response itself when the sentence names its kind."""
    named = named_records(response, subject)
    has_rivals = len(scene.fresh) > 1 or any(
        other.tool == response.tool and other.read.call.parameters != response.read.call.parameters
        for other in scene.answered
    )
    if named or response.main_group or has_rivals or any(not token.isalpha() for token in subject):
        return named[0] if len(named) == 1 else None
    return None if response.topic.isdisjoint(map(concept, subject[-3:])) else response.data
