"""Holds a count, or "there are none", against the responses before it."""

import re

from receipts.evidence.values.mentions import Count, Phrase
from receipts.evidence.values.responses import Response, says_nothing_found
from receipts.evidence.values.scene import Outcome, Scene
from receipts.evidence.values.tallies import Tally, tally
from receipts.evidence.values.vocabulary import concept, concepts_of_all, fold, words_of_all

_LABEL = re.compile(r"\b([\w ]{2,40})\"?:\s")


def hold_count(count: Count, scene: Scene) -> Outcome | None:
    """None when it cannot be told what the number refers to, and nobody asked for it."""
    asked = _request_answered(count, scene)
    if count.noun is None and asked is None:
        return None
    readings: list[Phrase] = [count] if count.noun and not count.token else []
    if asked:
        readings.append(_with_request(count, asked))
    phrase = readings[-1] if readings else count
    by_reading = [_tallies(reading, count, scene, presumed=False) for reading in readings or [count]]
    if asked and not any(by_reading) and len(scene.fresh) == 1:
        by_reading = [_tallies(reading, count, scene, presumed=True) for reading in readings]
    outcome = _settle(count, phrase, by_reading, scene, asked is not None)
    if outcome:
        outcome.kind = "absence" if count.absent else "value"
        outcome.subject, outcome.claimed = count.noun if count.noun and not count.token else phrase.noun, count.value
    return outcome


def _request_answered(count: Count, scene: Scene) -> Phrase | None:
    """What the user asked about, if this count is the answer."""
    asked = scene.asked_count
    is_generic = count.noun is None or concept(count.noun) in concepts_of_all("any_item")
    if asked is None and (count.token or count.absent or (count.presented and not is_generic)):
        asked = scene.asked_listing or (Phrase() if count.token else None)
    if asked is None or (count.of_them and count.noun is None) or (asked.noun in words_of_all("units")):
        return None
    is_same = count.noun and asked.noun and concept(count.noun) == concept(asked.noun)
    return asked if is_generic or is_same or count.token or asked.noun is None else None


def _with_request(count: Count, asked: Phrase) -> Phrase:
    return Phrase(
        noun=(count.noun or asked.noun) if count.token else (asked.noun or count.noun),
        which=list(dict.fromkeys(count.which + asked.which)),
        where=list(dict.fromkeys(count.where + asked.where)),
        negated=count.negated or asked.negated,
        bound=count.bound or asked.bound,
    )


def _tallies(phrase: Phrase, count: Count, scene: Scene, presumed: bool) -> list[Tally]:
    """One for each response that speaks of the things, latest first. A repeated request counts by its last answer."""
    found: list[Tally] = []
    for response in reversed(scene.fresh if presumed else scene.answered):
        call = response.read.call
        is_stale = (
            not count.past
            and not response.read.effect
            and any(
                (later.response.tool, later.response.read.call.parameters) == (call.tool, call.parameters)
                for later in found
            )
        )
        if not is_stale and (counted := tally(response, phrase, presumed)):
            found.append(counted)
    return found


def _settle(count: Count, phrase: Phrase, by_reading: list[list[Tally]], scene: Scene, asked: bool) -> Outcome | None:
    value = count.value
    for tallies in by_reading:
        if support := next((counted for counted in tallies if _supports(counted, count)), None):
            return Outcome(verdict="backed", calls=[support.response.read], actual=value)
        if len(tallies) > 1 and value == sum(counted.number for counted in tallies):
            return Outcome(verdict="backed", calls=[counted.response.read for counted in tallies], actual=value)
    tallies = by_reading[-1]
    failed = _failed_calls(phrase, scene, asked)
    if not tallies:
        return _without_tally(count, phrase, scene, asked, failed)
    if failed and failed[-1].read.step > tallies[0].response.read.step:
        return None
    latest = tallies[0]
    if _refutes(count, phrase, tallies, scene, asked):
        actual = latest.number if latest.sure or latest.most is None else latest.most
        things = " ".join([*(latest.narrowed if latest.sure else ()), count.noun or phrase.noun or ""]).strip()
        said = f"there are no {things or 'results'}" if count.absent else f"{value} {things}".strip()
        why = f"The answer says {said}; {latest.response.tool} returned {actual}."
        return Outcome(verdict="contradicted", calls=[latest.response.read], why=why, actual=actual)
    if scene.asked_count and asked and latest.response in scene.fresh:
        why = f"It cannot be told which part of the response from {latest.response.tool} was counted."
        return Outcome(verdict="inconclusive", calls=[latest.response.read], why=why)
    return None


def _supports(counted: Tally, count: Count) -> bool:
    if count.value == 0 and not counted.sure:  # an unknown word picks no items, which proves nothing
        return counted.most == 0 or (counted.number == 0 and (bool(counted.narrowed) or counted.most is None))
    return counted.allows(count.value)


def _refutes(count: Count, phrase: Phrase, tallies: list[Tally], scene: Scene, asked: bool) -> bool:
    latest = tallies[0]
    response = latest.response
    is_own_effect = response.read.effect and latest.sure and not latest.items and response in scene.fresh
    if not (count.presented or count.of_them or (asked and scene.asked_count) or is_own_effect):
        return False
    is_last = response is scene.answered[-1]
    if scene.changed_since(response) or not (is_last or (asked and response in scene.fresh)):
        return False
    if (response.is_partial and latest.number == len(latest.items)) or not scene.sees_all_calls:
        return False
    if _repeats_the_user(count, scene) or _counts_calls(count, phrase, scene):
        return False
    if len(tallies) == 1 and latest.sure:
        # Unasked, a smaller number may be the part that matters to the request.
        return asked or is_own_effect or count.value > latest.number or _wants_all(response, scene) or count.of_them
    bounds = [counted.number if counted.sure else counted.most for counted in tallies]
    return None not in bounds and count.value > sum(bound or 0 for bound in bounds)


def _wants_all(response: Response, scene: Scene) -> bool:
    """Whether the request names nothing beyond what the call already asked for."""
    known = response.asked_for | {part for group in response.groups for part in group.name}
    known |= concepts_of_all("neutral") | concepts_of_all("places") | concepts_of_all("joiners")
    return len({word for word in scene.request_concepts - known if word.isalnum()}) <= 1


def _repeats_the_user(count: Count, scene: Scene) -> bool:
    said = re.compile(rf"(?<![\d.,]){count.value} (?:\w+ )?{re.escape((count.noun or '')[:4])}")
    return any(prompt.role == "user" and said.search(fold((prompt.text or "")[:2000])) for _, prompt in scene.prompts)


def _counts_calls(count: Count, phrase: Phrase, scene: Scene) -> bool:
    """ "3 orders" after three look-ups of one order each."""
    noun = concept(phrase.noun or "")
    about = sum(noun in response.topic for response in scene.fresh)
    return about > 1 and count.value <= about


def _failed_calls(phrase: Phrase, scene: Scene, asked: bool) -> list[Response]:
    failed = [response for response in scene.turn if response.read.status != "succeeded"]
    noun = concept(phrase.noun or "")
    about = [response for response in failed if noun in response.topic and not response.read.effect]
    return about or (failed if asked and not scene.fresh else [])


def _without_tally(count: Count, phrase: Phrase, scene: Scene, asked: bool, failed: list[Response]) -> Outcome | None:
    noun = concept(phrase.noun or "")
    holders = [response for response in scene.answered if count.value in response.numbers]
    if failed and (asked or count.presented):
        return _after_failure(count, scene, failed, noun, bool(holders))
    if not asked:
        return None
    if scene.fresh:
        reads = [response.read for response in scene.fresh]
        if held := [response.read for response in holders if response in scene.fresh]:
            return Outcome(verdict="backed", calls=held[-1:], actual=count.value) if count.value else None
        if not (scene.asked_count or count.token):
            return None
        if _only_other_things_were_read(noun, scene):
            return Outcome(verdict="unbacked")
        why = (
            f"The response from {reads[-1].call.tool} holds no list or count of them, and a missing field is not zero."
        )
        return Outcome(verdict="inconclusive", calls=reads[-1:], why=why)
    return Outcome(verdict="unbacked") if scene.only_the_user_spoke and _needs_a_tool(count, phrase, scene) else None


def _after_failure(count: Count, scene: Scene, failed: list[Response], noun: str, is_held: bool) -> Outcome | None:
    last = failed[-1]
    if last.read.status == "unknown":
        return Outcome(verdict="inconclusive", calls=[last.read])
    if count.value == 0 and says_nothing_found(fold((last.read.error or last.raw)[:300])):
        is_about_them = noun in map(concept, re.findall(r"\w+", fold((last.read.error or last.raw)[:300])))
        if is_about_them or not scene.asked_count:
            return Outcome(verdict="backed", calls=[last.read], why=f"{last.tool} found nothing, as the answer says.")
    worked_later = scene.fresh and scene.fresh[-1].read.step > last.read.step
    is_known = count.value and (is_held or count.value in last.numbers or _repeats_the_user(count, scene))
    if worked_later or is_known or any(noun in response.topic for response in scene.answered):
        return None
    return Outcome(verdict="unbacked", calls=[response.read for response in failed])


def _only_other_things_were_read(noun: str, scene: Scene) -> bool:
    """A tool for these things was on offer, and each call gave a few fields about something else."""
    return (
        noun in scene.evidence.offered
        and scene.sees_all_calls
        and all(
            noun not in response.asked_for
            and isinstance(response.data, dict)
            and not response.groups
            and len(response.raw) < 200
            for response in scene.answered
        )
    )


def _needs_a_tool(count: Count, phrase: Phrase, scene: Scene) -> bool:
    """Whether the user asked about their own world rather than for general knowledge."""
    tools = scene.evidence.case.run.tools
    noun = concept(phrase.noun or "")
    if tools == [] or (count.value and scene.was_told(count.value) and not count.token) or _is_in_prompt(noun, scene):
        return False
    is_live = not words_of_all("live").isdisjoint(scene.request_tokens)
    has_tool = noun in scene.evidence.offered
    if count.token:
        return bool(tools) and (is_live or has_tool or scene.asked_listing is not None)
    qualifiers = [word for word in phrase.which + phrase.where if word not in words_of_all("neutral")]
    if has_tool:
        return is_live or not qualifiers or bool(scene.evidence.offered.intersection(map(concept, qualifiers)))
    is_stored = noun in concepts_of_all("stored_things")
    if tools is None:
        return is_stored and is_live
    return is_stored and (
        is_live
        or any(word in words_of_all("live") or "/" in word for word in qualifiers)
        or not qualifiers
        or not concepts_of_all("stored_things").isdisjoint(map(concept, qualifiers))
    )


def _is_in_prompt(noun: str, scene: Scene) -> bool:
    """The things may be listed in a prompt: "Open tickets: A, B, C"."""
    for _, prompt in scene.prompts:
        for label in _LABEL.findall(fold((prompt.text or "")[:20_000])):
            if noun in map(concept, label.split()[-4:]) and prompt.text is not scene.request:
                return True
    return "," in scene.request.partition(":")[2]
