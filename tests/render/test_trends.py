import pytest
from hypothesis import given
from hypothesis import strategies as st

from inspectors.calculators.tracks import increase, load, quantile, track
from inspectors.facts.errors import InputError
from inspectors.facts.live.readings import Histogram, LiveModel, Server
from inspectors.facts.live.window import Window
from inspectors.formats.moments import parse_moment, write_moment
from inspectors.render.trends import model_trend


def reading(time, successes, started=None, **fields):
    model = LiveModel("llm", "1", success_count=successes, failure_count=0, **fields)
    return Server("http://host:8000", time, "ready", "triton", models=[model], started=started)


def points(*readings):
    return track(Window(readings), readings[0].models[0]).readings


def test_rates_come_from_differences_and_survive_a_restart():
    history = [
        reading(0, 100, queue_ns=0, compute_ns=0),
        reading(2, 110, queue_ns=10**7, compute_ns=10**9),
        Server("", 4),
        reading(20, 3),
        reading(22, 7),
    ]
    known = [row.dropna().to_dict() for _, row in model_trend(history, history[0].models[0]).iterrows()]
    busy = {
        "request_rate": 5,
        "failure_rate": 0,
        "queue_time": pytest.approx(0.001),
        "compute_time": pytest.approx(0.1),
    }
    assert known == [{}, busy, {}, {}, {"request_rate": 2, "failure_rate": 0}]


def test_a_restart_that_has_already_caught_up_adds_nothing():
    assert increase(points(reading(0, 5, 100), reading(2, 900, 500), reading(4, 904, 500)), "success_count") == 4


@given(st.lists(st.integers(0, 10**6), min_size=2, max_size=30))
def test_no_rate_is_negative(counts):
    rate = load(points(*(reading(time, count) for time, count in enumerate(counts)))).request_rate
    assert rate is None or rate >= 0


def test_no_line_is_drawn_across_a_pause():
    history = [reading(time, 1, kv_usage=0.5) for time in (0, 2, 4, 900, 902)]
    assert list(model_trend(history, history[0].models[0])["kv_usage"].isna()) == [False] * 3 + [True] + [False] * 2


def test_percentiles_are_of_the_window_alone():
    def first_token(*counts):
        return {"first_token": Histogram((1.0, 2.0, 4.0), counts, counts[-1])}

    found = load(
        points(
            reading(0, 0, latencies=first_token(900, 900, 900)), reading(9, 0, latencies=first_token(900, 950, 1000))
        )
    )
    assert found.percentiles["first_token"] == pytest.approx({"0.5": 2.0, "0.95": 3.8, "0.99": 3.96})
    assert quantile(Histogram((1.0,), (1,), 10), 0.95) is None


def test_the_batch_size_is_the_mean_of_the_new_executions():
    assert load(points(reading(0, 0, batches={"1": 50}), reading(2, 0, batches={"1": 51, "8": 3}))).batch_size == 6.25


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("03:10", "2026-03-02T03:10:00"),
        ("3:10 UTC", "2026-03-02T03:10:00"),
        ("23:50:30", "2026-03-01T23:50:30"),
        ("03:10+08:00", "2026-03-01T19:10:00"),
        ("2026-02-27 03:10", "2026-02-27T03:10:00"),
    ],
)
def test_a_moment_as_typed(text, moment):
    assert write_moment(parse_moment(text, parse_moment("2026-03-02T09:00Z", 2e9))) == moment


@pytest.mark.parametrize("text", ["", "noon", "25:00", "2999-01-01", "0001-01-01"])
def test_a_moment_that_cannot_be_is_refused(text):
    with pytest.raises(InputError):
        parse_moment(text, 2e9)
