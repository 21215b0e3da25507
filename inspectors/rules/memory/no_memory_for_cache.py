"""The weights and the runtime's overheads leave no memory for a KV cache.

Here the memory fraction must go up, not down. FastDeploy, vLLM 0.6.4, and its V1 engine before 0.9.1, also count
other processes against the fraction, so a second server on a GPU needs one that covers the first as well.

Before launch this rests on an estimate. It is an error when even the hopeful end of the range leaves nothing. The
calculator warns too when only the middle does.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.memory.budget import HIGHEST_FRACTION, hundredths, is_built, is_settled, patch
from inspectors.diagnosis.context.memory.hardware import sized
from inspectors.diagnosis.examples.memory import gpus, sglang_log, vllm_log
from inspectors.diagnosis.rule import (
    ERROR,
    LIKELY,
    POSSIBLE,
    WARNING,
    Example,
    Problem,
    Scope,
    Subject,
    error,
    rule,
)
from inspectors.diagnosis.symptoms.memory import NO_MEMORY_FOR_POOL
from inspectors.facts.keys import Key
from inspectors.facts.units import format_bytes

USELESS_POOL = 2048
"""Tokens. For a deployment, a hopeful end below this counts as nothing."""
_NONE = "ValueError: No available memory for the cache blocks. Try increasing `gpu_memory_utilization`"
_LAUNCH = "vllm serve Qwen/Qwen3-8B --max-model-len 2048 --gpu-memory-utilization 0.5"


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            ("kv", "Llama-3.1-70B", "--runtime", "vllm", "--gpu", "H100"),
            expect="131.42 GiB of weights and about 4.59 GiB of overheads leave nothing",
        ),
        Example(
            ("kv", "Llama-3.1-8B", "--runtime", "sglang", "--gpu", "H100", "--fraction", "0.1"),
            expect="A fraction of 0.1 does not cover 14.96 GiB of weights and about 3.40",
        ),
        Example(
            {"go.sh": _LAUNCH, "gpus.txt": gpus()},
            expect="A fraction of 0.5 does not cover 15.26 GiB of weights and about 2.21",
        ),
        Example(_NONE, expect="memory for the KV cache"),
        Example(vllm_log("Available KV cache memory: -1.20 GiB", _NONE), expect="memory for the KV cache"),
        Example(
            sglang_log("RuntimeError: Not enough memory. Please try to increase --mem-fraction-static."),
            expect="memory for the KV cache within --mem-fraction-static 0.9",
        ),
        Example("ValueError: The total number of blocks cannot be less than zero.", expect="memory for the KV cache"),
        Example(("kv", "Llama-3.1-70B", "--runtime", "vllm", "--gpu", "H100", "--tp", "4"), expect=None),
        Example({"go.sh": _LAUNCH.replace("0.5", "0.9"), "gpus.txt": gpus(21000)}, expect=None),
    ],
    sources=["https://github.com/vllm-project/vllm/issues/17979"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if seen := subject.symptoms(NO_MEMORY_FOR_POOL):
        from inspectors.diagnosis.context.memory.shortfall import explain  # the calculators' commands never get here

        remedy = explain(subject, seen)
        yield error(
            title=remedy.title,
            explanation=remedy.explanation,
            fix=remedy.fix,
            evidence=[*seen, *remedy.evidence],
            patch=remedy.edit,
        )
        return
    subject, kv, gpu = sized(subject)
    if not (kv and kv.blocks == 0 and kv.spare_range and kv.blocks_range and kv.total_bytes) or is_settled(subject):
        return
    facts, total, free, weights = subject.facts, kv.total_bytes, kv.free_bytes or 0, kv.weights_bytes or 0
    sure = kv.blocks_range[1] * (kv.block_size or 1) < (USELESS_POOL if gpu else 1)
    if gpu and (not sure or weights > 1.02 * total + gpu.slack):
        return

    needed = f"{format_bytes(weights)} of weights and about {format_bytes(total - free - weights)} of overheads"
    title, edit = f"{needed} leave nothing of {format_bytes(total)} for the KV cache", None
    fix = f"Use more GPUs ({subject.spell(Key.TP)}) or quantised weights. `servescope plan` finds a layout that fits."
    largest = max(kv.taken, key=lambda part: part.bytes)
    if largest.name in ("Recurrent state", "Buffers", "Execution context"):
        step = largest.name == "Execution context" and facts.stated(Key.MAX_BATCHED_TOKENS)
        key = Key.MAX_BATCHED_TOKENS if step else Key.MAX_BATCH_SIZE
        fix = (
            f"{'Rebuild with a lower' if is_built(subject) else 'Lower'} {subject.spell(key)} (now {facts.get(key)}): "
            f"it sizes {format_bytes(largest.bytes)} of {largest.name.lower()}."
        )
        if largest.name == "Execution context" and not step:
            fix += f" Or cap its activations with {subject.spell(Key.MAX_BATCHED_TOKENS)}, such as 8192."
    elif free > 0.05 * total:
        title = f"A fraction of {facts.get(Key.FRACTION)} does not cover {needed}"
        fix = f"Raise {subject.spell(Key.FRACTION)} above {1 - free / total:.2f}; all above that is KV cache."
        enough = max(0.9, hundredths(1 - free / total + 0.03, up=True))
        edit = patch(subject, Key.FRACTION, enough) if enough <= HIGHEST_FRACTION else None
    yield Problem(
        severity=ERROR if sure else WARNING,
        certainty=LIKELY if sure else POSSIBLE,
        title=title,
        explanation=f"The cache gets only what the model leaves of its share. Without one, {subject.runtime} runs out "
        "of memory or refuses to start.",
        fix=fix,
        evidence=[*facts.in_effect(Key.ENGINE_BYTES, Key.GPU_NAME, Key.TOTAL_MEMORY), facts.stated(Key.FRACTION)],
        patch=edit,
    )
