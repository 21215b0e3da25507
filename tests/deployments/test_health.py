import pytest

from inspectors.diagnosis.examples.live import in_triton, machine, serving, together
from inspectors.facts.live.readings import LiveModel, Server
from inspectors.facts.live.window import Window
from tests.helpers import report_of_scene, rule_ids


def frozen(finished):
    """It stops at 20 s with 48 running, of which so many are then counted as finished."""
    counters = {"iterations": lambda t: min(t, 20), "success_count": lambda t: 900 + finished * (t >= 20)}
    return in_triton(120, kv_usage=0.97, active_requests=48, **counters)


def page_fails_after(seconds):
    def until(value):
        return lambda t: value if t < seconds else None

    figures = {"kv_usage": 0.98, "waiting_requests": 9, "active_requests": 9, "success_count": 5, "generated_tokens": 5}
    problems = {"problems": lambda t: ["metrics: its reply was cut off"] * (t >= seconds)}
    return serving(server=problems, **{name: until(value) for name, value in figures.items()})


@pytest.mark.parametrize(
    ("scene", "state"),
    [
        (frozen(48), "idle"),
        (frozen(0), "unknown"),
        (serving(20, success_count=5, generated_tokens=5, gauges_lag=30), "unknown"),
        (serving(success_count=None, generated_tokens=None), "unknown"),
        (serving(server={"problems": ["health: no answer"]}), "unknown"),
        (page_fails_after(40), "unknown"),
        (serving(600, waiting_requests=50, kv_usage=lambda t: 0.85 + 0.13 * (t % 24 < 16)), "drowning"),
    ],
    ids=["ended together", "hangs", "too short", "no counters", "no health check", "page fails", "sawing"],
)
def test_only_what_is_known_to_be_well_is_called_so(scene, state):
    report = report_of_scene(together(scene, machine()))
    assert report.healths[0].state in ((state, "strained") if state == "drowning" else (state,))
    assert ("gpu-full-of-idle-cache" in rule_ids(report), report.verdict == "ok") == (False, state == "idle")


def test_a_page_that_fails_leaves_the_last_figures_and_nothing_has_passed():
    report = report_of_scene(page_fails_after(40))
    (health,) = report.healths
    assert (health.main[1].kv_usage, health.server.time - health.last_good.time, report.findings) == (0.98, 22, [])


def test_models_that_come_back_one_by_one_are_one_restart():
    def others(second):
        return [
            LiveModel(name, "1", "READY", success_count=50 * (second < back)) for name, back in (("a", 20), ("b", 30))
        ]

    (finding,) = report_of_scene(
        in_triton(success_count=lambda t: 9 * (t < 10), iterations=None, active_requests=0, beside=others)
    ).findings
    assert (finding.severity, "times" in finding.title) == ("warning", False)


def test_an_old_reading_is_not_the_state_at_a_later_moment():
    (window,) = serving()()
    soon, late = (Server("a", window.latest.time + seconds) for seconds in (3, 300))
    assert (Window.spaced(window.readings, soon).latest, Window.spaced(window.readings, late).latest) == (
        window.latest,
        late,
    )
