"""A run's risk under a model, and the reasons for it."""

import heapq
import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from receipts.evidence.wording import shortened
from receipts.triage.features import Features
from receipts.triage.model import Measure, Node, Scorer, Term, term_key

MOST_SPREADS = 3  # one extreme measure must not outweigh all others
_MOST_REASONS, _MOST_QUOTED = 4, 3
_LEAST_PUSH = 0.05  # in log-odds
_LEAD_OF_PART = {"model": "The model's record", "changes": "Changes made", "argument": "Arguments"}
# A longer part is shrunk less by the regression. These two hold one term each, which many runs share.
_LENGTH_OF_PART = {"model": 3, "changes": 1.5}


class Assessment(NamedTuple):
    risk: float
    reasons: list[str]  # what raised it most, the strongest first


def assess(scorer: Scorer, features: Features) -> Assessment:
    pushes = _Pushes(scorer, features)
    odds = scorer.intercept + scorer.slope * pushes.total
    strongest = sorted(pushes.worded(), reverse=True)[:_MOST_REASONS]
    reasons = [reason for push, reason in strongest if push * scorer.slope >= _LEAST_PUSH]
    return Assessment(round((1 + math.tanh(odds / 2)) / 2, 4), reasons)


def raw_score(scorer: Scorer, features: Features) -> float:
    return _Pushes(scorer, features).total


def part_vector(part: str, rarities: Mapping[str, float]) -> dict[str, float]:
    """TF-IDF of one part of a run, at a fixed length, so that many terms weigh no more than a few."""
    length = math.hypot(*rarities.values()) / _LENGTH_OF_PART.get(part, 1)
    return {term: rarity / length for term, rarity in rarities.items()}


def term_pushes(known_terms: Mapping[int, Term], part: str, terms: set[str]) -> dict[str, float]:
    known = {term: found for term in sorted(terms) if (found := known_terms.get(term_key(part, term)))}
    vector = part_vector(part, {term: found.rarity for term, found in known.items()})
    return {term: size * known[term].weight for term, size in vector.items()}


class _Pushes:
    """How far each measure and each term moves a run's score."""

    def __init__(self, scorer: Scorer, features: Features) -> None:
        self._measures = [(measure, features.measures.get(measure.name, 0)) for measure in scorer.measures]
        self._of_terms = {part: term_pushes(scorer.terms, part, terms) for part, terms in features.terms.items()}
        self._of_parts = {part: sum(pushes.values()) for part, pushes in self._of_terms.items()}
        inputs = [*(math.log1p(value) for _, value in self._measures), self._of_parts["model"]]
        *of_trees, of_model = _tree_pushes(scorer.trees, inputs)
        self._of_parts["model"] += of_model
        self._of_measures = [
            push + measure.weight * max(-MOST_SPREADS, min((log - measure.mean) / measure.spread, MOST_SPREADS))
            for measure, log, push in zip(scorer.measures, inputs, of_trees, strict=False)
        ]
        self.total = sum(self._of_parts.values()) + sum(self._of_measures)

    def worded(self) -> Iterator[tuple[float, str]]:
        for (measure, value), push in zip(self._measures, self._of_measures, strict=True):
            if push > 0 and (reason := _unusual(measure, value)):
                yield push, reason
        for part, pushes in self._of_terms.items():
            strongest = heapq.nlargest(_MOST_QUOTED, pushes, key=pushes.__getitem__)
            if quoted := ", ".join(f"“{shortened(term, 100)}”" for term in strongest if pushes[term] > 0):
                yield self._of_parts[part], f"{_LEAD_OF_PART.get(part, f'Wording of the {part}')}: {quoted}"


def _tree_pushes(trees: list[list[Node]], inputs: list[float]) -> list[float]:
    """Each split is credited with the change that it makes to its tree's estimate."""
    pushes = [0.0] * len(inputs)
    for nodes in trees:
        node = nodes[0]
        while node.low:
            child = nodes[node.low if inputs[node.input] <= node.threshold else node.high]
            pushes[node.input] += child.value - node.value
            node = child
    return pushes


def _unusual(measure: Measure, value: float) -> str | None:
    found, usual = (
        f"{n:.0%}" if measure.name.startswith("share") else f"{round(n, 1):,g}" for n in (value, measure.usual)
    )
    return None if found == usual else f"{measure.name.replace('_', ' ').capitalize()}: {found} (usually {usual})"
