from inspectors.analysis.trends import model_trend
from inspectors.facts.readings import LiveModel, Server


def reading(time, successes, queue_ns=0, compute_ns=0):
    model = LiveModel("llm", "1", success_count=successes, failure_count=0, queue_ns=queue_ns, compute_ns=compute_ns)
    return Server("http://host:8000", time, models=[model])


def test_rates_come_from_differences_and_survive_a_restart():
    history = [
        reading(0, 100),
        reading(2, 110, 10**7, 10**9),
        Server("", 4),
        reading(6, 120),
        reading(8, 3),
        reading(10, 3),
    ]
    trend = model_trend(history, history[0].models[0])
    known = [row.dropna().to_dict() for _, row in trend.iterrows()]
    busy = {"successes_per_second": 5, "failures_per_second": 0, "queue_ms": 1, "compute_ms": 100}
    assert known == [{}, busy, {}, {}, {}, {"successes_per_second": 0, "failures_per_second": 0}]
