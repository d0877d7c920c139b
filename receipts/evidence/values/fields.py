"""Holds "the temperature is 21" and "order A-7 is shipped" against the field of that name."""

import re
from collections.abc import Iterator

from receipts.evidence.run import Json
from receipts.evidence.values.numbers import as_number, readings, rounds_to, tidy
from receipts.evidence.values.responses import Field, Response, concepts, is_id_key
from receipts.evidence.values.scene import Outcome, Scene
from receipts.evidence.values.vocabulary import (
    Vocabulary,
    concept,
    concepts_of_all,
    fold,
    name_concepts,
    state_groups,
)

_STATE_KEYS = concepts("status state phase conclusion")
_UNIT_WORDS = concepts("c f celsius fahrenheit percent pct ms seconds bytes kb mb gb current level")
_FIGURE = re.compile(r"(-?\d{1,15}(?:[.,]\d{1,15})?)(%|[a-z]{1,3})?")
_VERSION = re.compile(r"v?(\d{1,9}(?:\.\d{1,9}){2,3})")
_SCALES = (100, 1000, 1024, 10**6, 1024**2, 10**9, 1024**3, 60, 3600, 86400, 1.609344, 3.6, 2.20462, 3.28084)
_MOST_FIGURES = 8
_MOST_FIELDS = 200
_TEMPERATURE = concept("temperature")


def hold_fields(tokens: list[str], words: Vocabulary, scene: Scene) -> Iterator[Outcome]:
    if not scene.fresh or not words.negations.isdisjoint(tokens):
        return
    response = scene.fresh[-1]
    if not words.states.isdisjoint(tokens) and (outcome := _hold_state(tokens, words, response, scene)):
        yield outcome
    places = [place for place, token in enumerate(tokens) if token[-1].isdigit() or token[0].isdigit()]
    for place in places[:_MOST_FIGURES]:
        token = tokens[place]
        if tokens[place - 1] == "(" and (outcome := _hold_point(tokens, place, response)):
            yield outcome
        elif _FIGURE.fullmatch(token) or _VERSION.fullmatch(token):
            field = _field_named(tokens, place, words, response)
            if field and (outcome := _hold_figure(token, field, response, scene)):
                yield outcome


def _field_named(tokens: list[str], place: int, words: Vocabulary, response: Response) -> Field | None:
    """The field that the words before a number name: "the humidity in Porto is 60%"."""
    lead = tokens[max(0, place - 8) : place]
    following = [*tokens[place + 1 : place + 2], ""][0]
    is_degrees = following == "°" or concept(following) == concept("degree")
    unit = "percent" if tokens[place].endswith("%") else tokens[place].lstrip("0123456789.,") or following
    if lead and lead[-1] in words.hedges and lead[-1] not in words.function_words and lead[-1] != "version":
        return None
    if not is_degrees and unit in _UNIT_WORDS and (field := _field_in_unit(unit, tokens, response)):
        return field
    if not is_degrees and not words.pattern(r"(?:^| )(?:<is>|:|=)(?: <fillers>)?$|version$").search(" ".join(lead)):
        return None
    cut = max((index + 1 for index, token in enumerate(lead) if token[0].isdigit() or token in ",;"), default=0)
    near = set(map(concept, lead[cut:])) | ({_TEMPERATURE} if is_degrees else set())
    if not near.isdisjoint(concepts_of_all("derived")):
        return None
    named = [
        field
        for field in response.fields[:_MOST_FIELDS]
        if (own := set(field.name) - _UNIT_WORDS) and own <= near and not own <= concepts_of_all("counting")
    ]
    named = [field for field in named if not is_id_key(field.key) and not isinstance(field.value, bool)]
    return named[0] if len(named) == 1 or (named and is_degrees) else None


def _field_in_unit(unit: str, tokens: list[str], response: Response) -> Field | None:
    """`used_percent` for "the disk is 71% full"."""
    said = set(map(concept, tokens))
    fields = [field for field in response.fields[:_MOST_FIELDS] if unit in field.name]
    is_spoken_of = len(fields) == 1 and not said.isdisjoint({*response.topic, *fields[0].name} - {unit})
    return fields[0] if is_spoken_of and said.isdisjoint(concepts_of_all("derived")) else None


def _hold_figure(token: str, field: Field, response: Response, scene: Scene) -> Outcome | None:
    outcome = Outcome(verdict="backed", calls=[response.read], subject=field.key, actual=field.value)
    if version := _VERSION.fullmatch(token):
        if not (isinstance(field.value, str) and _VERSION.fullmatch(field.value)):
            return None
        outcome.claimed = version[1]
        if version[1] == field.value.removeprefix("v"):
            return outcome
        is_elsewhere = scene.evidence.provenance.has(version[1], scene.step)
    else:
        figure, actual = _FIGURE.fullmatch(token), as_number(field.value)
        if figure is None or actual is None or not (values := readings(figure[1].lstrip("-"))):
            return None
        values = [-value if token[0] == "-" else value for value in values]
        outcome.claimed = tidy(values[0])
        if any(rounds_to(other, value) for other in _in_other_units(actual, field) for value in values):
            return outcome
        is_elsewhere = any(
            scene.was_told(abs(value)) or any(earlier.holds(abs(value)) for earlier in scene.answered)
            for value in values
        )
    if is_elsewhere or sum(earlier.tool == response.tool for earlier in scene.fresh) > 1:
        return None
    outcome.verdict = "contradicted"
    outcome.why = f"The answer gives {field.key} as {outcome.claimed}; {response.tool} returned {field.value}."
    return outcome


def _in_other_units(number: float, field: Field) -> list[float]:
    if "percent" in field.name:
        return [number, 100 - number, number * 100]
    if _TEMPERATURE in field.name:
        return [number, number * 1.8 + 32, (number - 32) / 1.8, number - 273.15]
    return [
        number,
        *(number * scale for scale in _SCALES),
        *(number / scale for scale in _SCALES if number >= scale / 2),
    ]


def _hold_point(tokens: list[str], place: int, response: Response) -> Outcome | None:
    """ "The cursor is at (300, 217)"."""
    point = re.match(r"(-?\d{1,9}) ?, ?(-?\d{1,9}) \)", " ".join(tokens[place : place + 4]))
    if not point or response.data is None:
        return None
    claimed, said = [int(point[1]), int(point[2])], {concept(token) for token in tokens}
    by_key = {field.key: field.value for field in response.fields}
    pairs = [(group.name[-1], group.items) for group in response.groups if group.name and group.name[-1] in said]
    if "x" in by_key and "y" in by_key and (topic := sorted(response.topic.intersection(said))):
        pairs.append((topic[0], [by_key["x"], by_key["y"]]))
    if len(pairs) != 1 or len(pairs[0][1]) != 2 or any(as_number(part) is None for part in pairs[0][1]):
        return None
    subject, actual = pairs[0]
    outcome = Outcome(verdict="backed", calls=[response.read], subject=subject, claimed=claimed, actual=actual)
    if not all(rounds_to(as_number(found) or 0, given) for found, given in zip(actual, claimed, strict=True)):
        outcome.verdict = "contradicted"
        outcome.why = f"The answer says {tuple(claimed)}; {response.tool} returned {tuple(actual)}."
    return outcome


def _hold_state(tokens: list[str], words: Vocabulary, response: Response, scene: Scene) -> Outcome | None:
    stated = words.pattern(r"(?:^| )(?:<is_now>|status :)(?: <fillers>)? (?:\" )?([a-z]+)\b").search(" ".join(tokens))
    if stated is None and len(tokens) <= 3:  # "The build passed."
        stated = re.search(r" ([a-z]+)$", " ".join(tokens))
    if not stated or response.read.effect or not words.past.isdisjoint(tokens):
        return None
    claimed = concept(stated[1])
    groups = [group for group in state_groups() if any(claimed in state for state in group)]
    subject = tokens[: " ".join(tokens)[: stated.start()].count(" ") + 1]
    record = _record_spoken_of(subject, response, scene) if groups else None
    states = [(key, value) for key, value in (record or {}).items() if _is_state(key, value)]
    if len(states) != 1:
        return None
    [(key, value)] = states
    actual = concept(fold(value))
    outcome = Outcome(verdict="backed", calls=[response.read], subject=key, claimed=stated[1], actual=value)
    if any(claimed in state and actual in state for group in groups for state in group):
        return outcome
    is_rival = any(actual in state for group in groups for state in group)
    is_elsewhere = any(claimed in name_concepts(str(other)) for other in (record or {}).values())
    if not is_rival or is_elsewhere or sum(concept(token) == actual for token in tokens):
        return None
    outcome.verdict, outcome.why = (
        "contradicted",
        f"The answer says {stated[1]}; {response.tool} returned {key} {value}.",
    )
    return outcome


def _is_state(key: str, value: Json) -> bool:
    return isinstance(value, str) and len(value) < 30 and not _STATE_KEYS.isdisjoint(name_concepts(key)[-1:])


def _record_spoken_of(subject: list[str], response: Response, scene: Scene) -> dict[str, Json] | None:
    """The record whose id or name the sentence gives, else the response itself when the sentence names its kind."""
    data = response.data
    records = response.main_group.items[:500] if response.main_group else [data]
    written = {token.lstrip("#") for token in subject}
    named = [
        record
        for record in records
        if isinstance(record, dict)
        and any(
            (is_id_key(key) or key == "name") and fold(str(value)[:80]).lstrip("#") in written
            for key, value in record.items()
        )
    ]
    if named or response.main_group or len(scene.fresh) > 1 or any(not token.isalpha() for token in subject):
        return named[0] if len(named) == 1 else None
    return data if isinstance(data, dict) and not response.topic.isdisjoint(map(concept, subject[-3:])) else None
