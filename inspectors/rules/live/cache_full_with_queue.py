"""The KV cache stays full while requests wait for it.

This is what an overloaded LLM server looks like. GPU memory does not show it, because the pool is taken at start. It is
reported when the cache has been at least 90% full, with a queue, for 10 seconds.

TensorRT-LLM under Triton keeps its waiting requests inside the engine, so Triton's own queue stays empty. Where no
gauge counts them, a cache that stays 95% full while the engine works is reported as likely.
"""

from collections.abc import Iterator

from inspectors.calculators.tracks import load
from inspectors.diagnosis.context.watch import is_starved, watched_models, ways_to_more_cache
from inspectors.diagnosis.examples.live import in_triton, serving
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Problem, Scope, Subject, rule, warning
from inspectors.facts.units import format_seconds, format_share


@rule(
    Scope.SERVER,
    examples=[
        Example(
            serving(kv_usage=0.98, waiting_requests=14),
            expect="The KV cache of llm has been 98% full for 60 s, with 14 waiting",
        ),
        Example(
            serving(kv_usage=lambda t: 0.98 if t < 30 else 0.1, waiting_requests=lambda t: 14 if t < 30 else 0),
            expect="It has passed: The KV cache of llm has been 98% full for 28 s",
        ),
        Example(
            in_triton(kv_usage=0.99, waiting_requests=None),
            expect="The KV cache of tensorrt_llm has been 99% full for 58 s",
        ),
        Example(serving(kv_usage=0.98), expect=None),
        Example(serving(kv_usage=lambda t: 0.98 if t > 54 else 0.3, waiting_requests=14), expect=None),
        Example(serving(0, kv_usage=0.98, waiting_requests=14), expect=None),
        Example(in_triton(kv_usage=0.99, waiting_requests=None, iterations=900, success_count=50), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    for each in watched_models(subject):
        if not (stretch := each.points.stretch(is_starved)):
            continue
        waiting, running = stretch.last.model.queued, stretch.last.model.active_requests
        usage = format_share(sum(point.model.kv_usage or 0 for point in stretch.readings) / len(stretch.readings))
        lasted, wait = format_seconds(stretch.seconds), load(stretch.readings).queue_time
        queue = f"{waiting:,} waiting" if waiting else "a queue that its metrics do not show"
        explanation = "A request cannot start until others finish and free their blocks."
        if waiting and running:
            explanation += f" The {running:,} running requests fill the cache. All {running + waiting:,} would need "
            explanation += f"about {(running + waiting) / running:.1f} times as much."
        if waiting and wait and each.model.gauges_lag is not None:
            explanation += f" The requests that were scheduled waited {format_seconds(wait)} on average."
        yield warning(
            certainty=CERTAIN if waiting else LIKELY,
            title=f"The KV cache of {each.model.name} has been {usage} full for {lasted}, with {queue}",
            explanation=explanation,
            fix=f"Reduce the request rate, or add a replica. {ways_to_more_cache(each.subject)}.",
            evidence=[each.quote(f"KV usage {usage}, {queue}, in {len(stretch.readings)} readings over {lasted}")],
            about=each.model.name,
            ongoing=stretch.ongoing,
        )
