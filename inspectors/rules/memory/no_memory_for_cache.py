"""The weights and the runtime's overheads leave no memory for a KV cache.

Here the memory fraction must go up, not down. FastDeploy, vLLM 0.6.4, and its V1 engine before 0.9.1, also count
other processes against the fraction, so a second server on a GPU needs one that covers the first as well.

Before launch this rests on an estimate. It is an error when even the hopeful end of the range leaves nothing. The
calculator warns too when only the middle does.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.memory.advice import media_limits
from inspectors.diagnosis.context.memory.allocation import size_in
from inspectors.diagnosis.context.memory.budget import (
    MAX_FRACTION,
    covers_weights,
    hundredths,
    is_built,
    is_settled,
    patch,
    with_value,
)
from inspectors.diagnosis.context.memory.hardware import also_in_use, gpu_bytes, gpu_memory, sized
from inspectors.diagnosis.context.memory.sharing import charged_for_others, counts_others, neighbours
from inspectors.diagnosis.context.memory.weights import ROOMY, ways_to_fit, weights_per_gpu
from inspectors.diagnosis.examples.memory import gpus, sglang_log, vllm_log
from inspectors.diagnosis.messages import Message, Wording
from inspectors.diagnosis.rule import ERROR, LIKELY, POSSIBLE, WARNING, Example, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.memory import NO_MEMORY_FOR_POOL
from inspectors.facts.fact import Fact
from inspectors.facts.keys import Key
from inspectors.facts.results.budget import KvBudget
from inspectors.facts.symptom import Symptom
from inspectors.facts.units import GIB, format_bytes, listed, parse_number, upper_first
from inspectors.runtimes.signature import SIZE

USELESS_POOL = 2048
"""Tokens. For a deployment, a hopeful end below this counts as nothing."""
MIN_CACHE_SHARE = 0.03
"""The share of the GPU that a first useful cache takes."""
_NONE = "ValueError: No available memory for the cache blocks. Try increasing `gpu_memory_utilization`"
_LAUNCH = "vllm serve Qwen/Qwen3-8B --max-model-len 2048 --gpu-memory-utilization 0.5"

NEGATIVE_BUDGET = Message(
    Wording("available_kv_cache_memory:-", then=f"(?P<short>{SIZE})", runtime="fastdeploy"),
    Wording("Available KV cache memory: -", then=f"(?P<short>{SIZE})", runtime="vllm"),
    Wording(
        "reserved for KV Cache is -",
        pattern=f"(?:peak memory takes (?P<peak>{SIZE}); the rest of the memory )?"
        f"reserved for KV Cache is -(?P<short>{SIZE})",
        runtime="vllm",
    ),
    Wording(" kv_cache_size=-", then=f"(?P<short>{SIZE})", runtime="vllm"),
    fails=False,
)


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
        cause = charged_for_others(subject)
        if not cause:
            cause = _from_figures(subject, seen)
            cause = cause._replace(explanation=cause.explanation + also_in_use(subject))
        yield cause._replace(evidence=[*seen, *cause.evidence])
    else:
        yield from _predict(*sized(subject))


def _predict(subject: Subject, kv: KvBudget | None, gpu: Fact | None) -> Iterator[Problem]:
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
        fix = f"Raise {subject.spell(Key.FRACTION)} above {1 - free / total:.2f}; the KV cache gets what is above that."
        enough = max(0.9, hundredths(1 - free / total + MIN_CACHE_SHARE, up=True))
        edit = patch(subject, Key.FRACTION, enough) if enough <= MAX_FRACTION else None
    yield Problem(
        severity=ERROR if sure else WARNING,
        certainty=LIKELY if sure else POSSIBLE,
        title=title,
        explanation=f"The cache gets only what the model leaves of its share. With no KV cache, {subject.runtime} runs "
        "out of memory or refuses to start.",
        fix=fix,
        evidence=[*facts.in_effect(Key.ENGINE_BYTES, Key.GPU_NAME, Key.TOTAL_MEMORY), facts.stated(Key.FRACTION)],
        patch=edit,
    )


def _from_figures(subject: Subject, seen: list[Symptom]) -> Problem:
    facts, name, total = subject.facts, subject.spell(Key.FRACTION), gpu_bytes(subject)
    negative = next(iter(subject.symptoms(NEGATIVE_BUDGET)), None)
    short, peak, stated = size_in(negative, "short"), size_in(negative, "peak"), facts.stated(Key.FRACTION)
    fraction = facts.number(Key.FRACTION) if stated or (facts.version and Key.SETTINGS_FILE in facts) else None
    least, load = _lowest_fraction(subject, seen, fraction, short), weights_per_gpu(subject)

    size = f" ({format_bytes(load.bytes)})" if load else ""
    activations = "" if Key.FREE_MEMORY in facts else " and the peak activations"
    within = f" within {name} {fraction:g}" if fraction and covers_weights(subject) else ""
    explanation = "The cache gets only what the model leaves of the server's share"
    if total:
        explanation += f" of {format_bytes(total)}"
    explanation += f", and that is {format_bytes(short)} short." if short else "."
    keys = (Key.MAX_SEQ_LEN, Key.MAX_BATCHED_TOKENS, Key.MAX_BATCH_SIZE)
    limits = f"lower {listed([with_value(subject, key) for key in keys], 'or')} to cut the activations"
    if Key.ENCODER_PARAMETERS in facts:
        limits += f", or {media_limits(subject)}"
    spread = f"Otherwise quantise the weights, or use more GPUs ({subject.spell(Key.TP)})."
    just = hundredths((least or 0.94) + 0.01, up=True)
    barely = ""
    if (fraction or 0) < just < 0.99:
        barely = f" Raising {name} to {just:g} may be just enough for a short context."

    edit = None
    if peak and short and peak > 1.5 * short + 2 * GIB:
        explanation += f" The profiling run's activations alone take {format_bytes(peak)}."
        fix = f"{upper_first(limits)}."
        if least and least < MAX_FRACTION:
            fix += f" Or raise {name} above {least:.2f}."
    elif least and least < MAX_FRACTION - 0.02:
        enough = min(hundredths(least + MIN_CACHE_SHARE, up=True), MAX_FRACTION)
        if not neighbours(subject):
            enough = max(enough, 0.85)
        others = "quantise, or use more GPUs" if Key.FREE_MEMORY in facts else f"quantise, use more GPUs, or {limits}"
        fix = f"Raise {name} to {enough:g}; only the share above {least:.3g} goes to the KV cache. Or {others}."
        edit = patch(subject, Key.FRACTION, enough)
    elif load and total and load.bytes > ROOMY * total:
        explanation += " The model is too large for this GPU."
        fix, edit = ways_to_fit(subject, total)
        fix += barely
    elif least or (fraction or 0) >= MAX_FRACTION:
        fix = f"{upper_first(limits)}.{barely} {spread}"
    else:
        if counts_others(subject) or not facts.version:
            explanation += " Other processes on the GPU count against it too."
        higher = 0.9 if fraction and fraction < 0.85 else MAX_FRACTION
        fix = f"Raise {name} towards {higher:g}, or {limits}. {spread}"
        edit = patch(subject, Key.FRACTION, higher) if stated else None
    return error(
        title=f"The weights{size}{activations} leave no memory for the KV cache{within}",
        explanation=explanation,
        fix=fix,
        evidence=[negative.evidence if negative else None, facts.get(Key.ENGINE_BYTES), stated, gpu_memory(subject)],
        patch=edit,
    )


def _lowest_fraction(subject: Subject, seen: list[Symptom], fraction: float | None, short: int | None) -> float | None:
    """The fraction at which the KV cache would begin to get memory."""
    least = next((parse_number(each.details["least"]) for each in seen if "least" in each.details), None)
    total, load = gpu_bytes(subject), weights_per_gpu(subject)
    if least is None and total and covers_weights(subject):
        if fraction and short:
            least = fraction + short / total
        elif free := subject.facts.count(Key.FREE_MEMORY):
            least = 1 - free / total
        elif load and fraction and load.bytes / total > fraction - 0.05:
            least = (load.bytes + GIB) / total
    return None if least and fraction and least < fraction else least
