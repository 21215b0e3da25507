import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inspectors.facts.live.readings import (
    DriverState,
    Episode,
    Histogram,
    Latency,
    LiveModel,
    Machine,
    RankLoad,
    Server,
)
from inspectors.facts.plain import from_plain, to_plain

MODEL = LiveModel(
    "m",
    gauges_lag=None,
    latencies={Latency.QUEUE: Histogram((0.1, 1.0), (2.0, 3.0), 4.0)},
    percentiles={"queue": {"0.95": 0.5}},
    ranks=(RankLoad("0", 0.5),),
)
SCALARS = st.none() | st.integers() | st.text(max_size=2)
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.just("a"), inner), max_leaves=4)


@pytest.mark.parametrize(
    "record",
    [Server("a", 1.5, models=[MODEL], machine=Machine(1.0, DriverState.OK)), Episode("r", "k", "info", "t", 1.0, 2.0)],
)
def test_round_trip(record):
    assert from_plain(type(record), json.loads(json.dumps(to_plain(record)))) == record


def test_unknown_fields_are_ignored_and_missing_ones_default():
    assert from_plain(Server, {"address": "a", "time": 1, "colour": []}) == Server("a", 1)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("time", value) for value in ("1", True, None, 10**400)),
        *(("machine", {"time": 1, "state": state}) for state in ("fine", [])),
        *{"problems": "ab", "settings": {"a": 1}, "models": [{}]}.items(),
    ],
)
def test_a_wrong_type_is_refused_by_name(name, value):
    with pytest.raises(ValueError, match=f"^{name}: "):
        from_plain(Server, {"address": "a", "time": 1, name: value})


@given(st.sampled_from(sorted(to_plain(MODEL))), VALUES)
def test_any_json_gives_a_record_or_a_value_error(name, value):
    try:
        model = from_plain(LiveModel, to_plain(MODEL) | {name: value})
    except ValueError as error:
        assert str(error).startswith(name)
    else:
        assert from_plain(LiveModel, to_plain(model)) == model
