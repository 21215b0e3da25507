"""Running requests are being evicted from the KV cache.

When the cache runs out in the middle of generation, the scheduler drops a request's blocks and computes them again
later. vLLM calls this preemption, SGLang retraction, and TensorRT-LLM pausing. Only evictions inside the window count,
not the total since the start.
"""

from collections.abc import Iterator

from inspectors.calculators.tracks import increase
from inspectors.diagnosis.context.watch import watched_models, ways_to_more_cache
from inspectors.diagnosis.examples.live import in_triton, serving
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule, warning
from inspectors.facts.keys import Key
from inspectors.facts.units import format_seconds, plural


@rule(
    Scope.SERVER,
    examples=[
        Example(serving(preemptions=lambda t: 40 + t // 10), expect="llm had 6 preemptions in 60 s"),
        Example(
            in_triton(paused_requests=lambda t: t % 3), expect="tensorrt_llm paused running requests in the last 60 s"
        ),
        Example(serving(preemptions=40), expect=None),
        Example(serving(200, preemptions=lambda t: min(t, 100)), expect=None),
        Example(in_triton(paused_requests=1, iterations=900, success_count=50), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    for each in watched_models(subject):
        points, name, span = each.points.recent, each.model.name, format_seconds(each.points.span)
        if count := increase(points, "preemptions"):
            title, seen = f"{name} had {plural(count, 'preemption')} in {span}", f"preemptions rose by {count:,}"
        elif count is None and (paused := sum(bool(p.moved and p.model.paused_requests) for p in points)):
            title, seen = f"{name} paused running requests in the last {span}", f"paused in {plural(paused, 'reading')}"
        else:
            continue
        running = max(point.model.active_requests or 0 for point in points)
        fix = f"{ways_to_more_cache(each.subject)}."
        if running > 1:
            fix += f" Or set {each.subject.spell(Key.MAX_BATCH_SIZE)} below {running:,}, so that requests wait instead."
        yield warning(
            title=title,
            explanation="The KV cache ran out while requests were generating. A preempted request pauses in the middle "
            "of its reply, and its prompt is computed again.",
            fix=fix,
            evidence=[each.quote(f"{seen} over {span}")],
            about=name,
        )
