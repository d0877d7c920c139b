"""Holds an amount of money against the responses before it, adding up where the answer gives a total."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import combinations, islice

from msgspec import Struct

from receipts.evidence.payloads import leaves
from receipts.evidence.run import Json
from receipts.evidence.values.mentions import Phrase, tokens_of
from receipts.evidence.values.numbers import NUMBER, as_number, numbers_in, readings, rounds_to, tidy
from receipts.evidence.values.responses import Response, columns, concepts, is_id_key
from receipts.evidence.values.scene import Outcome, Scene
from receipts.evidence.values.subsets import pick
from receipts.evidence.values.vocabulary import Vocabulary, concept, fold, name_concepts, vocabularies, words_of_all

_CODES = "usd|eur|gbp|brl|mxn|ars|cop|clp|cad|aud|chf|jpy|inr"
_SYMBOL_OF_CODE = {"usd": "$", "eur": "€", "gbp": "£", "brl": "r$", "jpy": "¥", "inr": "₹"}
_MONEY_KEYS = concepts("total subtotal amount price cost balance fee refund value charge due revenue salary fare cents")
_LABEL_KEYS = concepts("name title desc description label")
_BARE_TOTAL = r"\b<total>(?: ?(?:<is>|[a-z]{2}|:)){0,2} (\d[\d.,]{0,15}[.,]\d\d)(?![\w%]|[.,]\d| [a-z]+s\b)"
_MOST_PARTS = 8  # with more amounts in view, nearly any number can be made from them


class Amount(Struct):
    written: str
    values: list[float]  # its readings
    currency: str
    start: int


@cache
def _amount_pattern() -> re.Pattern[str]:
    names = "|".join(sorted(words_of_all("currencies")))
    return re.compile(
        rf"(r\$|[$€£¥₹]|\b(?:{_CODES})) ?({NUMBER})(?![\w%]|[.,]\d| (?:mil|bil|thousand))"
        rf"|(?<![\w.,])({NUMBER}) ?([€£]|(?:{_CODES}|{names})\b)"
    )


def amounts_in(folded: str) -> Iterator[Amount]:
    for match in _amount_pattern().finditer(folded):
        if values := readings(match[2] or match[3]):
            yield Amount(match[0], values, match[1] or match[4], match.start())


def hold_amounts(folded: str, words: Vocabulary, scene: Scene) -> Iterator[Outcome]:
    """Every amount that a response refutes; else the first that one supports."""
    amounts = list(islice(amounts_in(folded), 8))
    if not amounts and (bare := words.pattern(_BARE_TOTAL).search(folded)) and (values := readings(bare[1])):
        amounts = [Amount(bare[1], values, "", bare.start(1))]
    outcomes = [outcome for amount in amounts if (outcome := _hold(amount, folded, words, scene))]
    yield from [outcome for outcome in outcomes if outcome.verdict != "backed"] or outcomes[:1]


def _hold(amount: Amount, folded: str, words: Vocabulary, scene: Scene) -> Outcome | None:
    claimed = amount.values[0]
    is_total = words.pattern(r"\b<total>\b").search(folded) is not None
    outcome = Outcome(verdict="backed", subject="total" if is_total else "amount", claimed=tidy(claimed))
    for response in reversed(scene.answered):
        if any(map(response.holds, amount.values)):
            outcome.calls, outcome.actual = [response.read], outcome.claimed
            break
    if not scene.answered or not claimed or (outcome.calls and len(scene.answered) > 1):
        return outcome if outcome.calls else None
    response = scene.answered[-1]
    tokens = tokens_of(folded)
    lead = tokens_of(folded[: amount.start])
    if lead and lead[-1] in words.hedges and lead[-1] not in words.function_words | words.places:
        return outcome if outcome.calls else None
    expected = _expected(response, tokens, lead, is_total, words, scene)
    if expected is None or any(_agrees(expected[1], value) for value in amount.values):
        if expected:
            outcome.calls, outcome.actual = [response.read], tidy(expected[1])
        return outcome if outcome.calls else None
    name, actual, is_sum = expected
    if outcome.calls and not (is_sum or name):
        return outcome
    if response not in scene.fresh or _may_be_derived(amount, folded, is_sum, outcome, scene):
        return outcome if outcome.calls else None
    outcome.verdict, outcome.calls, outcome.actual = "contradicted", [response.read], tidy(actual)
    found = f"the {name or 'amount'} values from {response.tool} add up to" if is_sum else f"{response.tool} returned"
    outcome.why = f"The answer says {amount.written.upper()}; {found} {actual:,.2f}."
    return outcome


def _agrees(actual: float, claimed: float) -> bool:
    return rounds_to(abs(actual), claimed) or rounds_to(abs(actual) / 100, claimed)  # many APIs count in cents


def _expected(
    response: Response, tokens: list[str], lead: list[str], is_total: bool, words: Vocabulary, scene: Scene
) -> tuple[str, float, bool] | None:
    """The one number that the amount must be: its key, its value, and whether it is a sum."""
    said = {concept(token) for token in tokens}
    if response.data is None:
        stated = {amount.values[0] for amount in amounts_in(fold(response.text[:300]))}
        is_same_matter = not said.isdisjoint(_MONEY_KEYS & {*name_concepts(response.text), *response.topic})
        return ("", stated.pop(), False) if len(stated) == 1 and len(response.text) < 300 and is_same_matter else None
    money = [
        (field, number)
        for field in response.fields
        if (number := as_number(field.value)) is not None and _is_money(field.key)
    ]
    group = response.main_group
    items = group.items if group and len(group.items) > 1 else []
    near = {concept(token) for token in lead[-6:]}
    if named := [(field.key, number) for field, number in money if near.issuperset(set(field.name) - {"cent"})]:
        if len(named) == 1 and not (items and named[0][0] == "total" and named[0][1] == len(items)):
            return *named[0], False
        money = []
    if not items:
        matter = _MONEY_KEYS | response.topic
        is_same_matter = not said.isdisjoint(matter) or not scene.request_concepts.isdisjoint(matter)
        return ("", money[0][1], False) if len(money) == 1 and is_same_matter and not _nested_money(response) else None
    return _in_items(response, items, tokens, is_total, words, scene)


def _nested_money(response: Response) -> bool:
    return any(_is_money(key) for group in response.groups if len(group.items) > 1 for key in columns(group.items))


def _in_items(
    response: Response, items: list[Json], tokens: list[str], is_total: bool, words: Vocabulary, scene: Scene
) -> tuple[str, float, bool] | None:
    table = columns(items)
    keys = [key for key, values in table.items() if _is_money(key) and len(values) == len(items)]
    if len(keys) != 1 or not keys[0]:
        return None
    key = keys[0]
    named = [item for item in items[:500] if _is_named(item, tokens)]
    if named:
        return (
            (key, as_number(named[0][key]) or 0, False)
            if len(named) == 1 and sum(map(_is_figure, tokens)) == 1
            else None
        )
    if not is_total or response.is_partial:
        return None
    said = [token for token in tokens + scene.request_tokens if token.isalpha() and token not in words.function_words]
    narrowing = [word for word in said if word in words.restrictions or word in words.times]
    subset = pick(items, Phrase(which=narrowing, where=[word for word in said if word not in words.neutral]), response)
    if not subset.sure and not subset.words:
        return None
    quantity = next((name for name in table if concept("quantity") in name_concepts(name)), None)
    if quantity and len(table[quantity]) == len(items) and concept("price") in name_concepts(key):
        return key, sum((as_number(item[key]) or 0) * (as_number(item[quantity]) or 0) for item in subset.items), True
    return key, sum(columns(subset.items).get(key, ())), not subset.words


def _is_named(item: dict[str, Json], tokens: list[str]) -> bool:
    labels = (value for key, value in item.items() if is_id_key(key) or _LABEL_KEYS.intersection(name_concepts(key)))
    return any(isinstance(label, str) and fold(label[:80]) in tokens for label in labels)


def _is_figure(token: str) -> bool:
    return token[0] in "$€£" or token[0].isdigit()


def _is_money(key: str) -> bool:
    return not _MONEY_KEYS.isdisjoint(name_concepts(key)) and not is_id_key(key) and "count" not in name_concepts(key)


def _may_be_derived(amount: Amount, folded: str, is_sum: bool, outcome: Outcome, scene: Scene) -> bool:
    """Whether honest arithmetic, another currency or the user's own words could explain the amount."""
    if "%" in folded or "%" in scene.request or any(map(scene.was_told, amount.values)) or not scene.sees_all_calls:
        return True
    response = scene.answered[-1]
    code = next((str(value).lower() for key, value in leaves(response.data) if key == "currency"), None)
    if code and amount.currency in _SYMBOL_OF_CODE.values() and _SYMBOL_OF_CODE.get(code, "$") != amount.currency:
        return True
    if is_sum and len(scene.answered) == 1:
        return _is_a_fair_sum(amount, response)
    if outcome.calls:  # it is in the response, under another name
        return len(list(amounts_in(folded))) > 1 or response.data is None or not response.groups
    parts = {number for earlier in scene.answered for number in _money_in(earlier)}
    parts |= {told.values[0] for _, prompt in scene.prompts for told in amounts_in(fold((prompt.text or "")[:20_000]))}
    if len(parts) > _MOST_PARTS:
        return True
    factors = {1.0, *numbers_in(folded[: amount.start] + " " + folded[amount.start + len(amount.written) :])}
    factors |= numbers_in(scene.request[:1000])
    spelled = tokens_of(folded) + scene.request_tokens
    factors |= {
        words.number_words[word] for words in vocabularies().values() for word in spelled if word in words.number_words
    }
    if len(parts) == 1 and len(factors) == 1:
        return False
    made = {sum(chosen) for size in range(1, len(parts) + 1) for chosen in combinations(parts, size)}
    made |= {abs(whole - 2 * part) for whole in made for part in parts}
    multiples = [value / factor for value in amount.values for factor in [*factors, *range(2, 8)][:30] if factor]
    multiples += [value * factor for value in amount.values for factor in list(factors)[:30]]
    return any(abs(whole - value) < 0.011 for whole in made for value in multiples)


def _is_a_fair_sum(amount: Amount, response: Response) -> bool:
    """A total may leave out the items of one kind, such as cancelled orders, or add a fee that the response names."""
    assert response.main_group is not None
    items = response.main_group.items
    fees = [0.0, *(number for field in response.fields if (number := as_number(field.value)) is not None)]
    for key, values in columns(items).items():
        if not _is_money(key) or len(values) != len(items):
            continue
        sums = [sum(values) + sign * fee for fee in fees for sign in (1, -1)]
        sums += [sum(value for value in values if value > 0), sum(value for value in values if value < 0)]
        kept = [value for item, value in zip(items, values, strict=True) if not _is_void(item)]
        if any(_agrees(total, value) for total in [*sums, sum(kept)] for value in amount.values):
            return True
    return len({item.get("currency") for item in items if isinstance(item.get("currency"), str)}) > 1


def _is_void(item: dict[str, Json]) -> bool:
    return any(isinstance(value, str) and concept(value[:20].lower()) in _VOID for value in item.values())


_VOID = concepts("cancelled refunded void failed returned")


def _money_in(response: Response) -> set[float]:
    if response.data is None:
        return {number for number in response.numbers if number}
    found = (as_number(value) for key, value in leaves(response.data) if not is_id_key(key))
    return {abs(number) for number in found if number}
