"""Fits the two halves of a scorer: a linear model over terms and measures, and boosted trees over the measures."""

import math
from collections import Counter, defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, lsqr
from sklearn.ensemble import GradientBoostingClassifier

from receipts.triage.examples import Example
from receipts.triage.model import Measure, Node, Scorer, Term, term_key
from receipts.triage.scoring import MOST_SPREADS, part_vector, term_pushes

Floats = NDArray[np.float64]
Groups = NDArray[np.intp]

_LEAST_GROUPS_A_TERM = 3  # a rarer term names a task or a person
_MOST_TERMS = 30_000
_MEASURE_SCALE = 0.25  # against a part's terms, which mostly have length 1
_DAMPING = 2.5
_WITHIN_TASK = 0.6
_LINEAR_SCALE = 5.0  # from a difference in probability to about one in log-odds
_MOST_TREES, _DEPTH, _RATE = 300, 6, 0.025
_DIGITS = 5


def fit(examples: list[Example], groups: Groups) -> Scorer:
    failed = np.array([example.failed for example in examples], dtype=float)
    names = sorted({name for example in examples for name in example.features.measures})
    values = np.array([[example.features.measures.get(name, 0) for name in names] for example in examples])
    logs = np.log1p(values)
    means, spreads = logs.mean(axis=0), np.maximum(logs.std(axis=0), 0.01)
    standard = ((logs - means) / spreads).clip(-MOST_SPREADS, MOST_SPREADS)
    rarities = _rarities(examples, groups)
    matrix = sparse.hstack([sparse.csr_array(standard * _MEASURE_SCALE), _term_matrix(examples, rarities)]).tocsr()
    weights = _linear_weights(matrix, failed, groups) * _LINEAR_SCALE
    columns = np.column_stack([np.median(values, axis=0), means, spreads, weights[: len(names)] * _MEASURE_SCALE])
    term_weights = weights[len(names) :].round(_DIGITS).tolist()
    terms = {key: Term(rarities[key], weight) for key, weight in zip(rarities, term_weights, strict=True)}
    records = [sum(term_pushes(terms, "model", example.features.terms["model"]).values()) for example in examples]
    return Scorer(
        measures=[Measure(name, *row) for name, row in zip(names, columns.round(_DIGITS).tolist(), strict=True)],
        terms=terms,
        trees=_trees(np.column_stack([logs, records]), failed),
        intercept=-float((matrix @ weights).mean()),
    )


def _rarities(examples: list[Example], groups: Groups) -> dict[int, float]:
    runs: Counter[int] = Counter()
    keys_of_group: dict[int, set[int]] = defaultdict(set)
    for example, group in zip(examples, groups.tolist(), strict=True):
        keys = {term_key(part, term) for part, terms in example.features.terms.items() for term in terms}
        runs.update(keys)
        keys_of_group[group] |= keys
    spread = Counter(key for keys in keys_of_group.values() for key in keys)
    kept = sorted((key for key in spread if spread[key] >= _LEAST_GROUPS_A_TERM), key=lambda key: (-spread[key], key))
    return {key: round(1 + math.log(len(examples) / runs[key]), 2) for key in kept[:_MOST_TERMS]}


def _term_matrix(examples: list[Example], rarities: dict[int, float]) -> Any:
    column_of = {key: column for column, key in enumerate(rarities)}
    rows, columns, sizes = [], [], []
    for row, example in enumerate(examples):
        for part, terms in example.features.terms.items():
            keys = {term: key for term in sorted(terms) if (key := term_key(part, term)) in rarities}
            for term, size in part_vector(part, {term: rarities[key] for term, key in keys.items()}).items():
                rows.append(row)
                columns.append(column_of[keys[term]])
                sizes.append(size)
    return sparse.csr_array((sizes, (rows, columns)), shape=(len(examples), len(rarities)))


def _linear_weights(matrix: Any, failed: Floats, groups: Groups) -> Floats:
    """Ridge regression, largely on how attempts at one task differ. Otherwise it learns which tasks are hard."""
    sizes = np.bincount(groups)[groups]
    within = np.where(sizes > 1, _WITHIN_TASK, 0)

    def contrasted(vector: Floats) -> Floats:
        return vector - within * np.bincount(groups, vector)[groups] / sizes

    operator = LinearOperator(
        matrix.shape,
        matvec=lambda weights: contrasted(_centred(matrix @ weights)),
        rmatvec=lambda residuals: matrix.T @ _centred(contrasted(residuals)),
    )
    weights: Floats = lsqr(operator, contrasted(_centred(failed)), damp=_DAMPING)[0]
    return weights


def _centred(vector: Floats) -> Floats:
    return vector - float(vector.mean())


def _trees(inputs: Floats, failed: Floats) -> list[list[Node]]:
    booster = GradientBoostingClassifier(
        n_estimators=min(_MOST_TREES, len(failed)),
        max_depth=_DEPTH,
        learning_rate=_RATE,
        subsample=0.6,
        max_features="sqrt",
        min_samples_leaf=min(15, max(3, len(failed) // 40)),
        random_state=0,
    )
    return [_nodes(estimator.tree_) for (estimator,) in booster.fit(inputs, failed).estimators_]


def _nodes(tree: Any) -> list[Node]:
    nodes = [Node(round(_RATE * value, _DIGITS)) for value in tree.value.ravel().tolist()]
    weights = tree.weighted_n_node_samples.tolist()
    for place in reversed(np.flatnonzero(tree.children_left > 0).tolist()):
        low, high = int(tree.children_left[place]), int(tree.children_right[place])
        # The booster rescales only the leaves, so the values above them are worked out again.
        value = (nodes[low].value * weights[low] + nodes[high].value * weights[high]) / weights[place]
        threshold = round(float(tree.threshold[place]), _DIGITS)
        nodes[place] = Node(round(value, _DIGITS), int(tree.feature[place]), threshold, low, high)
    return nodes
