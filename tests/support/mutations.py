"""Hypothesis strategies that damage a sound input, which reaches further into a reader than noise does."""

import copy

from hypothesis import settings
from hypothesis import strategies as st

seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)

_odd = st.sampled_from(["", "\0", "\ud800", "NaN", "1e999", "9" * 5000, -1, 2**64, 10**400, "text", "tool_use", "{"])
_scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | _odd
json_values = _scalars | st.lists(_scalars, max_size=2) | st.dictionaries(st.text(max_size=4), _scalars, max_size=2)


@st.composite
def damaged_bytes(draw, data):
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(data)))
        data = data[:at] + draw(st.binary(max_size=2)) + data[at + draw(st.integers(0, 2)) :]
    return data


@st.composite
def damaged_json(draw, document):
    document = copy.deepcopy(document)
    for _ in range(draw(st.integers(1, 3))):
        places = list(_places(document))
        container, key = places[draw(st.integers(0, len(places) - 1))]
        container[key] = draw(json_values)
    return document


def _places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])
