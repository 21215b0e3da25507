"""An allocation on the GPU failed.

The right fix depends on when. Before the KV pool exists, the weights and the activations do not fit, and a smaller
pool would not help. After it, the pool has left too little for everything else. Where the log does not show which,
the finding says so.
"""

from collections.abc import Iterator

from inspectors.facts.keys import Key
from inspectors.facts.symptom import Sign
from inspectors.rules.examples import pool_log, trt_log
from inspectors.rules.rule import CERTAIN, ERROR, Alarm, Scope, Subject, rule

_OOM = trt_log("CUDA runtime error in ::cudaMalloc(ptr, n): out of memory", level="ERROR")


@rule(Scope.DEPLOYMENT, fires=[_OOM, pool_log(28.59, 7528) + _OOM], silent=[pool_log(28.59, 7528)])
def check(subject: Subject) -> Iterator[Alarm]:
    # TensorRT's builder runs out of memory on single candidate kernels, and goes on.
    if not (seen := [symptom for symptom in subject.symptoms(Sign.OUT_OF_GPU_MEMORY) if not symptom.survived]):
        return
    first = seen[0].evidence
    earlier = [
        fact
        for engine in subject.deployment.engines
        for fact in engine.facts
        if fact.evidence.source == first.source and (fact.evidence.line or 0) < (first.line or 0)
    ]
    pool = next((fact for fact in earlier if fact.key in (Key.POOL_BLOCKS, Key.POOL_TOKENS)), None)
    loaded = next((fact for fact in earlier if fact.key is Key.ENGINE_BYTES), None)
    batch, fraction = subject.spell(Key.MAX_BATCH_SIZE), subject.spell(Key.FRACTION)
    if pool:
        title = "The GPU ran out of memory after the KV cache was sized"
        explanation = "What the KV cache leaves free is too little for the rest: activations, logits and other models."
        fix = f"Lower {fraction} to leave more free, or lower {batch}."
    elif loaded:
        title = f"The GPU ran out of memory while loading an engine of {loaded}"
        explanation = "The weights, and the activation memory for the largest batch, must fit before any KV cache."
        fix = f"Rebuild with a lower {batch} or {subject.spell(Key.MAX_BATCHED_TOKENS)}, quantise, or use more GPUs."
    else:
        title = "The GPU ran out of memory"
        explanation = "The inputs do not show whether it was while loading the weights or after the KV cache was sized."
        fix = f"If the weights do not fit, quantise or use more GPUs. If they do, lower {fraction} or {batch}."
    yield Alarm(
        ERROR,
        CERTAIN,
        title,
        explanation,
        f"{fix} Check too that no other process holds the GPU.",
        [*seen, pool or loaded],
    )
