"""A trained model as plain data. Reading one runs no code, and it holds no text of any run."""

import zlib
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from receipts.triage.features import FEATURES_VERSION

MOST_MODEL_BYTES = 50_000_000
Number = Annotated[float, Meta(ge=-1e9, le=1e9)]
Place = Annotated[int, Meta(ge=0)]


class TriageError(ValueError):
    pass


class Validation(Struct, kw_only=True):
    """How well runs were ranked by models that had seen nothing of their task."""

    runs: int
    failures: int
    held_out: Literal["task", "request"]  # requests stand in where there are too few tasks
    groups: int
    auroc: float
    auroc_interval: tuple[float, float]  # 95%, by resampling the groups
    precision_at_top_tenth: float

    @property
    def beats_chance(self) -> bool:
        return self.auroc_interval[0] > 0.5

    @property
    def base_rate(self) -> float:
        return self.failures / max(self.runs, 1)


class Measure(Struct, array_like=True):
    name: str
    usual: Number  # the median
    mean: Number  # this and the spread are of log(1 + value)
    spread: Annotated[float, Meta(ge=1e-6, le=1e9)]
    weight: Number


class Term(Struct, array_like=True):
    rarity: Annotated[float, Meta(ge=1, le=1e9)]
    weight: Number


class Node(Struct, array_like=True):
    value: Number
    input: Place = 0  # the place of a measure; after the last of them comes the weight of the run's model
    threshold: Number = 0
    low: Place = 0  # 0 in a leaf
    high: Place = 0


class Scorer(Struct, kw_only=True):
    """The log-odds of failure are `intercept + slope * (the linear part + the trees)`."""

    measures: list[Measure]
    terms: dict[int, Term]  # by `term_key`
    trees: list[list[Node]]
    intercept: Number = 0
    slope: Number = 1


class Model(Struct, kw_only=True):
    features_version: int
    validation: Validation
    scorer: Scorer | None  # None when validation was no better than chance


class _Versioned(Struct):
    features_version: int


def term_key(part: str, term: str) -> int:
    return zlib.crc32(f"{part}:{term}".encode(errors="replace"))


def decode_model(document: bytes | str) -> Model:
    if len(document) > MOST_MODEL_BYTES:
        raise TriageError(f"a triage model is at most {MOST_MODEL_BYTES // 1_000_000} MB")
    try:
        if msgspec.json.decode(document, type=_Versioned).features_version != FEATURES_VERSION:
            raise TriageError("this model was trained by another version of Receipts; train it again")
        model = msgspec.json.decode(document, type=Model)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise TriageError(f"this is not a triage model ({error})") from None
    if model.scorer and not all(_is_tree(nodes, len(model.scorer.measures)) for nodes in model.scorer.trees):
        raise TriageError("this triage model is damaged; train it again")
    return model


def _is_tree(nodes: list[Node], measures: int) -> bool:
    """Children stand after their parent, so every walk ends."""
    return bool(nodes) and all(
        not node.low or (place < node.low < len(nodes) and place < node.high < len(nodes) and node.input <= measures)
        for place, node in enumerate(nodes)
    )
