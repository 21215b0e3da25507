"""The KV cache fills up under load, so requests are preempted or kept waiting.

A preempted (in SGLang, retracted) request loses its cache and is computed again later. One or two such lines are
normal for a busy server, and only advice. A queue behind a full cache is a warning once it has lasted for several of
the log's reports.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.memory.advice import more_cache, pool_size
from inspectors.diagnosis.context.memory.budget import with_value
from inspectors.diagnosis.examples.memory import sglang_log, vllm_log
from inspectors.diagnosis.rule import INFO, WARNING, Example, Problem, Scope, Subject, rule
from inspectors.diagnosis.symptoms.memory import PREEMPTED, QUEUE_BEHIND_FULL_POOL
from inspectors.facts.keys import Key
from inspectors.facts.topics.memory import MemoryKey

OFTEN = 3
_STATS = "Engine 000: Running: 12 reqs, Waiting: 40 reqs, GPU KV cache usage: "


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            vllm_log(
                "Sequence group 3 is preempted by PreemptionMode.RECOMPUTE mode. total_num_cumulative_preemption=51"
            ),
            expect="recomputed, at least 51 times",
        ),
        Example(
            vllm_log("Engine 000: Running: 12 reqs, Waiting: 3 reqs, Preemptions: 7, GPU KV cache usage: 99.1%"),
            expect="recomputed, at least 7 times",
        ),
        Example(
            vllm_log(*[_STATS + "99.4%"] * 3),
            expect="The KV cache is full under load: 40 requests wait while only 12 run",
        ),
        Example(
            sglang_log("KV cache pool is full. Retract requests. #retracted_reqs: 4, #new_token_ratio: 0.3 -> 0.9"),
            expect="recomputed, at least 4 times",
        ),
        Example("INFO Preemption is triggered! Preempted request id: 17", expect="preempted and recomputed"),
        Example(vllm_log(*[_STATS + "41.0%"] * 3), expect=None),
        Example(vllm_log(_STATS + "99.4%"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen, full = subject.symptoms(PREEMPTED), subject.symptoms(QUEUE_BEHIND_FULL_POOL)
    if not seen and sum(each.count for each in full) < OFTEN:
        return
    counted = sum(int(each.details.get("now", "1")[:9]) + each.count - 1 for each in seen)
    times = max([counted, *(each.number("times") or 0 for each in seen if "times" in each.details)])
    # One release prints only every fiftieth preemption, and then stands for more than its count.
    often = times >= OFTEN or bool(full) or any("times" in each.details for each in seen)
    if seen:
        title = "requests were preempted and recomputed"
        if times > 1:
            title += f", at least {times:,} times"
        explanation = "A preempted (retracted) request gives up its cache and starts again later, so latency spikes."
    else:
        last = full[-1].details
        title = f"{last['waiting']} requests wait while only {last['running']} run"
        explanation = "A request starts only when the cache has room for it, so the cache limits concurrency."
    fewer = f"lower {with_value(subject, Key.MAX_BATCH_SIZE)} to run fewer requests at once"
    if seen and subject.can_spell(MemoryKey.ADMISSION):
        fewer += f", or raise {with_value(subject, MemoryKey.ADMISSION)}"
    yield Problem(
        severity=WARNING if often else INFO,
        title=f"The KV cache{pool_size(subject)} is full under load: {title}",
        explanation=explanation,
        fix=f"{more_cache(subject)} Or {fewer if seen else 'send shorter requests, or add a replica'}.",
        evidence=[*seen, *full, subject.facts.get(Key.POOL_TOKENS) or subject.facts.get(Key.POOL_BLOCKS)],
    )
