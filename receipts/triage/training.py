"""Trains a model, and measures it on tasks that it has not seen. This module needs scikit-learn."""

import numpy as np
from msgspec.structs import replace
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold

from receipts.triage.examples import Example, check_enough
from receipts.triage.features import FEATURES_VERSION
from receipts.triage.fitting import Floats, Groups, fit
from receipts.triage.model import Model, TriageError, Validation
from receipts.triage.scoring import raw_score

FOLDS = 5
_RESAMPLES = 300


def train(examples: list[Example]) -> Model:
    check_enough([example.failed for example in examples])
    by_task = len({example.task for example in examples} - {None}) >= FOLDS
    groups = _groups(examples, by_task)
    failed = np.array([example.failed for example in examples], dtype=float)
    scores = _held_out_scores(examples, failed, groups)
    ranks = np.unique(scores, return_inverse=True)[1]
    top = np.argsort(-scores, kind="stable")[: max(len(examples) // 10, 1)]
    validation = Validation(
        runs=len(examples),
        failures=int(failed.sum()),
        held_out="task" if by_task else "request",
        groups=int(groups.max()) + 1,
        auroc=round(_auroc(failed, ranks, np.ones_like(ranks)), 4),
        auroc_interval=_auroc_interval(failed, ranks, groups),
        precision_at_top_tenth=round(float(failed[top].mean()), 4),
    )
    if not validation.beats_chance:
        return Model(features_version=FEATURES_VERSION, validation=validation, scorer=None)
    # Scaled on the held-out scores, so that a risk of 0.8 means what it says on a new task.
    scale = LogisticRegression().fit(scores.reshape(-1, 1), failed)
    scorer, slope = fit(examples, groups), float(scale.coef_[0, 0])
    scorer = replace(scorer, slope=slope, intercept=float(scale.intercept_[0]) + slope * scorer.intercept)
    return Model(features_version=FEATURES_VERSION, validation=validation, scorer=scorer)


def _groups(examples: list[Example], by_task: bool) -> Groups:
    numbers: dict[str, int] = {}
    names = [(by_task and example.task) or example.request for example in examples]
    groups = np.array([numbers.setdefault(name, len(numbers)) for name in names])
    if len(numbers) < FOLDS:
        raise TriageError(f"validation needs {FOLDS} different tasks or requests, and these runs have {len(numbers)}")
    return groups


def _held_out_scores(examples: list[Example], failed: Floats, groups: Groups) -> Floats:
    scores = np.zeros(len(examples))
    for seen, unseen in StratifiedGroupKFold(FOLDS, shuffle=True, random_state=0).split(failed, failed, groups):
        if min(failed[seen].sum(), (1 - failed[seen]).sum()) < FOLDS:
            raise TriageError("nearly all the failures, or all the successes, come from one task; label more tasks")
        scorer = fit([examples[place] for place in seen], groups[seen])
        scores[unseen] = [scorer.intercept + raw_score(scorer, examples[place].features) for place in unseen]
    return scores


def _auroc_interval(failed: Floats, ranks: Groups, groups: Groups) -> tuple[float, float]:
    """Attempts at one task are alike, so whole tasks are drawn."""
    count = int(groups.max()) + 1
    draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), _RESAMPLES)
    areas = [_auroc(failed, ranks, draw[groups]) for draw in draws]
    low, high = np.quantile(areas, [0.025, 0.975]).round(4).tolist()
    return low, high


def _auroc(failed: Floats, ranks: Groups, weights: Groups) -> float:
    """As scikit-learn's `roc_auc_score`, which would sort and check its input again for every draw."""
    wrong, right = np.bincount(ranks, weights * failed), np.bincount(ranks, weights * (1 - failed))
    pairs = wrong.sum() * right.sum()
    return float(wrong @ (right.cumsum() - right / 2) / pairs) if pairs else 0.5
