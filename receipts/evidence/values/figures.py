"""Holds "the temperature is 21", "12 GB free" and "the total weight is 22 kg" against the field of that name."""

import re
from collections.abc import Iterator
from itertools import permutations

from receipts.evidence.values.mentions import is_vague
from receipts.evidence.values.numbers import NUMBER, as_number, figure_in, is_rounded, readings, rounds_to, tidy
from receipts.evidence.values.records import Expected, aggregate, named_records
from receipts.evidence.values.responses import Field, Response, column, concepts, is_id_key, once_per_response
from receipts.evidence.values.scene import Outcome, Scene
from receipts.evidence.values.vocabulary import Vocabulary, concept, concepts_of_all, month_numbers, name_concepts

_UNIT_WORDS = concepts(
    "c f celsius fahrenheit percent pct ms seconds minutes hours bytes kb mb gb kg km kph kmh mph current level in"
)
_UNITS = _UNIT_WORDS - {"in"}
_FIGURE = re.compile(rf"(-?)({NUMBER})(%|[a-z]{{1,3}})?")
_VERSION = re.compile(r"v?(\d{1,9}(?:\.\d{1,9}){2,3})")
_SCALES = (100, 1000, 1024, 10**6, 1024**2, 10**9, 1024**3, 60, 3600, 86400, 1.609344, 3.6, 2.20462, 3.28084)
_BEFORE_UNIT = r"(?<![\d.,])(-?\d{1,6}(?:\.\d{1,6})?)"
_LONGEST_TEXT = 2000
Scales = tuple[float, ...]
_ORDINALS = ("st", "nd", "rd", "th")
_MOST_FIGURES = 8
_MOST_FIELDS = 200
_MOST_OPERANDS = 12
_TEMPERATURE = concept("temperature")


def hold_figures(tokens: list[str], words: Vocabulary, scene: Scene) -> Iterator[Outcome]:
    if not scene.fresh or not words.negations.isdisjoint(tokens):
        return
    places = [
        place
        for place, token in enumerate(tokens)
        if not token.isalpha() and (_FIGURE.fullmatch(token) or _VERSION.fullmatch(token))
    ]
    if not places or is_vague(tokens, words):
        return
    response = scene.fresh[-1]
    stated = [place for place in places[:_MOST_FIGURES] if _is_stated(tokens, place, words)]
    fields = _fields_in_view(response, tokens) if stated else []
    if fields and not concepts_of_all("derived").isdisjoint(map(concept, tokens)):
        fields = []
    for place in places[:_MOST_FIGURES]:
        if tokens[place - 1] == "(" and (point := _hold_point(tokens, place, response)):
            yield point
        elif place not in stated:
            continue
        elif fields and (field := _field_named(tokens, place, words, fields, scene)):
            unit = _unit(tokens, place)
            is_measured = not tokens[place][-1].isdigit() or _following(tokens, place) in words.measures
            scales = _scales(unit, is_measured, field)
            outcome = _hold_version(tokens[place], field, scene)
            yield from filter(None, [outcome or _hold_field(tokens[place], field, fields, scales, scene)])
        elif len(places) == 1 and (expected := _from_column(tokens, words, response, scene)):
            yield from filter(None, [_hold(tokens[place], expected, [], scene)])


def _fields_in_view(response: Response, tokens: list[str]) -> list[Field]:
    """Those of the one item that the sentence names, else those outside every list."""
    if response.data is None:
        return _sole_measures(response)
    named = named_records(response, tokens) if response.main_group and len(response.main_group.items) > 1 else []
    fields = response.fields
    if named:
        fields = [Field(key, name_concepts(key), (), value) for key, value in named[0].items()] if not named[1:] else []
    return [field for field in fields[:_MOST_FIELDS] if type(field.value) in (str, int, float)]


@once_per_response
def _sole_measures(response: Response) -> list[Field]:
    """A plain text's only percentage, and its only temperature."""
    text = response.text[-_LONGEST_TEXT:]
    found = {
        "percent": re.findall(_BEFORE_UNIT + "%", text) if "%" in text else [],
        "temperature": re.findall(_BEFORE_UNIT + " ?°", text) if "°" in text else [],
    }
    return [Field(key, name_concepts(key), (), each[0]) for key, each in found.items() if len(each) == 1]


def _following(tokens: list[str], place: int) -> str:
    return "".join(tokens[place + 1 : place + 2])


def _unit(tokens: list[str], place: int) -> str:
    written = tokens[place].lstrip("-0123456789.,") or _following(tokens, place)
    return "percent" if written == "%" else concept(written)


def _is_stated(tokens: list[str], place: int, words: Vocabulary) -> bool:
    """Not an estimate, a bound, a range or part of a date."""
    before, after = tokens[place - 1] if place else "", _following(tokens, place)
    is_hedged = before in words.hedges and before not in words.function_words and before != "version"
    is_date = before in month_numbers() or after in month_numbers() or tokens[place].endswith(_ORDINALS)
    return not (is_hedged or is_date or after in ("-", "–", "×", "to", "or", "€") or before in ("-", "–", "$", "r$"))


def _field_named(tokens: list[str], place: int, words: Vocabulary, fields: list[Field], scene: Scene) -> Field | None:
    """The one field that the words around a number name."""
    following = _following(tokens, place)
    is_degrees = following == "°" or concept(following) == concept("degree")
    unit = _unit(tokens, place)
    near = _naming_words(tokens, place, words, is_degrees)
    named = [field for field in fields if _is_named(field, near) and not is_id_key(field.key)] if near else []
    in_unit = [field for field in fields if _has_unit(field, unit)] if unit in _UNITS else []
    if in_unit and not is_degrees:
        named = [field for field in in_unit if not near.isdisjoint(set(field.name) - _UNIT_WORDS)]
        said = set(map(concept, tokens)) - {unit}
        matter = {*scene.fresh[-1].topic, *in_unit[0].name, *in_unit[0].parent}
        matter |= concepts_of_all("fullness") if unit == "percent" else set()
        is_asked = not near.isdisjoint(scene.request_concepts - concepts_of_all("places")) and len(fields) == 1
        named = named or (in_unit if len(in_unit) == 1 and (is_asked or not said.isdisjoint(matter)) else [])
    return named[0] if len(named) == 1 or (named and is_degrees) else None


def _naming_words(tokens: list[str], place: int, words: Vocabulary, is_degrees: bool) -> set[str]:
    """The subject of "the humidity in Porto is 60%", the verb of "restarted 4 times", the end of "12 GB free"."""
    lead = tokens[max(0, place - 8) : place]
    lead = lead[max((index + 1 for index, word in enumerate(lead) if _ends_phrase(word, words)), default=0) :]
    trail = tokens[place + 1 : place + 5]
    trail = trail[: next((index for index, word in enumerate(trail) if _ends_phrase(word, words)), len(trail))]
    trail = [word for word in trail if word not in words.units and word not in words.places and word != "°"]
    if is_degrees or words.pattern(r"(?:^| )(?:<is>|:|=)(?: <fillers>| at)?$|version$").search(" ".join(lead)):
        return set(map(concept, lead + trail[:1])) | ({_TEMPERATURE} if is_degrees else set())
    if trail and trail[0].endswith(words.plural_ending):  # a count of those things
        return set()
    return set(map(concept, lead[-1:] + trail[:1]))


def _ends_phrase(word: str, words: Vocabulary) -> bool:
    joins = word in words.joiners and not words.pattern("<is>").fullmatch(word)  # folded, "é" looks like "e"
    return joins or word[0].isdigit() or word in (",", ";", "(", ")")


def _is_named(field: Field, near: set[str]) -> bool:
    own = set(field.name) - _UNIT_WORDS or set(field.parent)  # `battery.level`
    if not own or own <= concepts_of_all("counting"):
        return False
    return all(part in near or (len(part) > 5 and any(word.startswith(part) for word in near)) for part in own)


def _has_unit(field: Field, unit: str) -> bool:
    return unit in field.name or (unit == "percent" and isinstance(field.value, str) and field.value.endswith("%"))


def _from_column(tokens: list[str], words: Vocabulary, response: Response, scene: Scene) -> Expected | None:
    items = response.main_group.items if response.main_group else []
    if len(items) < 2 or len(scene.fresh) > 1 or not isinstance(items[0], dict):
        return None
    said = set(map(concept, tokens))
    keys = [key for key in items[0] if _is_named(Field(key, name_concepts(key), (), None), said)]
    is_whole = len(keys) == 1 and len(column(items, keys[0])) == len(items)
    return aggregate(response, keys[0], tokens, words, scene) if is_whole else None


def _hold_version(token: str, field: Field, scene: Scene) -> Outcome | None:
    version, response = _VERSION.fullmatch(token), scene.fresh[-1]
    if not (version and isinstance(field.value, str) and _VERSION.fullmatch(field.value)):
        return None
    outcome = Outcome(
        verdict="backed", calls=[response.read], subject=field.key, claimed=version[1], actual=field.value
    )
    if version[1] == field.value.removeprefix("v"):
        return outcome
    if scene.evidence.provenance.has(version[1], scene.step):
        return None
    outcome.verdict = "contradicted"
    outcome.why = f"The answer gives {field.key} as {version[1]}; {response.tool} returned {field.value}."
    return outcome


def _hold_field(token: str, field: Field, fields: list[Field], scales: Scales, scene: Scene) -> Outcome | None:
    if (actual := figure_in(field.value)) is None:
        return None
    operands = [number for other in fields if not is_id_key(other.key) and (number := figure_in(other.value))]
    return _hold(token, Expected(field.key, actual, also=_in_other_units(actual, field, scales)), operands, scene)


def _hold(token: str, expected: Expected, operands: list[float], scene: Scene) -> Outcome | None:
    figure, response = _FIGURE.fullmatch(token), scene.fresh[-1]
    values = [-value if figure[1] else value for value in readings(figure[2])] if figure else []
    if not values:
        return None
    claimed, actual = tidy(values[0]), tidy(expected.value)
    outcome = Outcome(verdict="backed", calls=[response.read], subject=expected.key, claimed=claimed, actual=actual)
    fair = [expected.value, *expected.also]
    if expected.how != "field":
        fair += _converted(expected.value, _SCALES)
    if any(rounds_to(other, value) or is_rounded(other, value) for other in fair for value in values):
        return outcome
    for value in values:
        if scene.was_told(abs(value)) or any(earlier.holds(abs(value)) for earlier in scene.answered):
            return None
        if _may_be_worked_out(value, [*operands[:_MOST_OPERANDS], *scene.request_numbers], expected.value):
            return None
    if sum(earlier.tool == response.tool for earlier in scene.fresh) > 1:
        return None
    outcome.verdict, outcome.may_be_other = "contradicted", True
    outcome.why = f"The answer gives {expected.key} as {claimed}; {expected.shown_by(response.tool, str(actual))}."
    return outcome


def _may_be_worked_out(value: float, operands: list[float], actual: float) -> bool:
    """What is left of a limit, a share of it, or the field times a number in the request."""
    return any(
        any(abs(result - value) < 0.051 for result in (first + second, first - second, first * second))
        or rounds_to(100 * first / second, value)
        for other in operands
        if actual and other and other != actual
        for first, second in permutations((actual, other))
    )


def _in_other_units(number: float, field: Field, scales: Scales) -> list[float]:
    if _has_unit(field, "percent"):
        return [100 - number, number * 100]
    if _TEMPERATURE in field.name:
        return [number * 1.8 + 32, (number - 32) / 1.8, number - 273.15]
    return [abs(number), *_converted(number, scales)]


def _scales(unit: str, is_measured: bool, field: Field) -> Scales:
    """The factors that may lie between the answer's unit and the field's."""
    if unit == "percent":
        return (100,)
    is_in_a_unit = is_measured or not _UNITS.isdisjoint(field.name)
    return _SCALES if is_in_a_unit and unit not in field.name else ()


def _converted(number: float, scales: Scales) -> list[float]:
    return [*(number * scale for scale in scales), *(number / scale for scale in scales if number >= scale / 2)]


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
