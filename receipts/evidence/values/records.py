"""Finds the records of a response that a sentence speaks of, and works out a figure from their column."""

from typing import Literal

from msgspec import Struct

from receipts.evidence.run import Json
from receipts.evidence.values.mentions import Phrase
from receipts.evidence.values.numbers import figure_in
from receipts.evidence.values.responses import Response, columns, concepts, is_id_key
from receipts.evidence.values.scene import Scene
from receipts.evidence.values.subsets import pick
from receipts.evidence.values.vocabulary import Vocabulary, concept, fold, name_concepts

_LABEL_KEYS = concepts("name title desc description label")
_MOST_RECORDS = 500
_MOST_KINDS = 12
_MOST_COLUMNS = 20

How = Literal["field", "sum", "average", "largest", "smallest"]


class Expected(Struct):
    """The number that a figure must be."""

    key: str
    value: float
    how: How = "field"
    also: list[float] = []  # other fair results, such as the sum of one kind of item

    def shown_by(self, tool: str, written: str) -> str:
        if self.how == "field":
            return f"{tool} returned {written}"
        if self.how == "sum":
            return f"the {self.key} values from {tool} add up to {written}"
        return f"the {self.how} {self.key} from {tool} is {written}"


def named_records(response: Response, tokens: list[str]) -> list[dict[str, Json]]:
    """Those whose id or name stands among the tokens."""
    records = response.main_group.items[:_MOST_RECORDS] if response.main_group else [response.data]
    text = " ".join(["", *(token.lstrip("#").removesuffix("'s") for token in tokens), ""])
    return [
        record
        for record in records
        if isinstance(record, dict)
        and any(
            type(value) in (str, int) and f" {fold(str(value)[:80]).lstrip('#')} " in text
            for key, value in record.items()
            if is_id_key(key) or _LABEL_KEYS.intersection(name_concepts(key))
        )
    ]


def aggregate(response: Response, key: str, tokens: list[str], words: Vocabulary, scene: Scene) -> Expected | None:
    """The total, average or extreme of a column, when the sentence gives one and it is clear of which items."""
    how = _how(tokens, words)
    if how is None or response.main_group is None or response.is_partial:
        return None
    items = response.main_group.items
    said = [word for word in tokens + scene.request_tokens if word.isalpha() and word not in words.function_words]
    said = [word for word in dict.fromkeys(said) if word not in words.neutral and word not in words.aggregates]
    narrowing = [word for word in said if word in words.restrictions or word in words.times]
    subset = pick(items, Phrase(which=narrowing, where=said, placed=said), response)
    if not subset.sure or not subset.items or not all(isinstance(item, dict) for item in items):
        return None
    fair = [_worked_out(how, key, part) for part in (items, *_kinds(items[:_MOST_RECORDS]))]
    fair += [_rates(how, key, part) for part in (items, subset.items) if how != "sum"]
    return Expected(key, _worked_out(how, key, subset.items)[-1], how, [each for found in fair for each in found])


def _rates(how: How, key: str, items: list[Json]) -> list[float]:
    """The same for each night or each guest, where another column counts those."""
    table, found = columns(items), []
    for name, counts in list(table.items())[:_MOST_COLUMNS]:
        if name != key and len(counts) == len(items) and min(counts) > 0:
            rates = [{key: value / count} for value, count in zip(table[key], counts, strict=True)]
            found += [*_worked_out(how, key, rates), sum(table[key]) / sum(counts)]
    return found


def _how(tokens: list[str], words: Vocabulary) -> How | None:
    kinds: list[How] = ["average", "largest", "smallest"]
    named = [kind for kind in kinds if kind in map(words.aggregates.get, tokens)]
    if named:
        return named[0] if len(named) == 1 else None
    return "sum" if words.pattern(r"\b<total>\b").search(" ".join(tokens)) else None


def _worked_out(how: How, key: str, items: list[Json]) -> list[float]:
    """The likeliest result comes last: a price is multiplied by its quantity."""
    values = [figure_in(item[key]) or 0 for item in items]
    if how != "sum":
        return [{"average": sum(values) / len(values), "largest": max(values), "smallest": min(values)}[how]]
    found = [sum(value for value in values if value > 0), sum(value for value in values if value < 0), sum(values)]
    for name in list(items[0])[:_MOST_COLUMNS]:
        if concept("quantity") in name_concepts(name) and name != key:
            quantities = [figure_in(item.get(name)) or 0 for item in items]
            multiplied = sum(value * quantity for value, quantity in zip(values, quantities, strict=True))
            found.insert(len(found) if concept("price") in name_concepts(key) else 0, multiplied)
    return found


def _kinds(items: list[Json]) -> list[list[Json]]:
    """The items of each kind, and all but those: a total may leave out the cancelled orders."""
    parts = []
    for key in list(items[0])[:_MOST_COLUMNS]:
        kinds = [item.get(key) if type(item.get(key)) in (str, bool) else None for item in items]
        distinct = dict.fromkeys(kinds)  # in order, since the first result that fits is shown
        if 1 < len(distinct) <= _MOST_KINDS and not (is_id_key(key) or _LABEL_KEYS.intersection(name_concepts(key))):
            for kind in distinct:
                parts.append([item for item, its in zip(items, kinds, strict=True) if its == kind])
                parts.append([item for item, its in zip(items, kinds, strict=True) if its != kind])
    return parts
