"""The settings ask for more memory than the GPU has left.

A pool whose size is set by hand or at the build is not checked against memory. Nor does vLLM's fraction allow for
other processes: it is a share of the whole GPU. This rests on an estimate, so it is an error only when the hopeful
end of the range does not fit either.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.memory.budget import is_built, is_settled
from inspectors.diagnosis.context.memory.hardware import sized
from inspectors.diagnosis.examples.memory import edge_engine, gpus
from inspectors.diagnosis.rule import ERROR, LIKELY, POSSIBLE, WARNING, Example, Problem, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.units import format_bytes

_VLLM = ("kv", "Llama-3.1-8B", "--runtime", "vllm", "--runtime-version", "0.19.0", "--gpu", "H100")


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            (*_VLLM, "--used-memory", "20GiB"), expect="With a KV cache of 54.14 GiB, the GPU is about 13.35 GiB short"
        ),
        Example(
            (*_VLLM, "--set", "num_gpu_blocks_override=40000"),
            expect="With a KV cache of 78.12 GiB, the GPU is about 17.34 GiB short",
        ),
        Example(
            ("kv", "Qwen3-8B", "--runtime", "edge-llm", "--gpu", "Jetson-AGX-Orin-32GB", "--max-len", "32768"),
            expect="With a KV cache of 18 GiB, the GPU is about 6.20 GiB short",
        ),
        Example(
            {"go.sh": "vllm serve Qwen/Qwen3-8B --max-model-len 8192 --kv-cache-memory-bytes 20G", "gpus.txt": gpus()},
            expect="With a KV cache of 20 GiB, the GPU is about 15.43 GiB short",
        ),
        Example(
            {"config.json": edge_engine(16, 16384), "gpus.txt": gpus()},
            expect="With a KV cache of 32 GiB, the GPU is about 16.59 GiB short",
        ),
        Example(_VLLM, expect=None),
        Example((*_VLLM, "--used-memory", "20GiB", "--fraction", "0.7"), expect=None),
        Example({"config.json": edge_engine(4, 16384), "gpus.txt": gpus()}, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    subject, kv, gpu = sized(subject)
    facts = subject.facts
    if not (kv and kv.blocks and kv.spare_range and kv.total_bytes and sum(kv.spare_range) < 0):
        return
    short, sure = -sum(kv.spare_range) // 2, kv.spare_range[1] < 0
    # For a GPU that the inputs list, only a pool of a fixed size is judged here.
    if is_settled(subject) or (gpu and not (sure and kv.limit in ("build", "setting", "token cap"))):
        return
    if gpu and (kv.weights_bytes or 0) > 1.02 * kv.total_bytes + gpu.slack and not is_built(subject):
        return
    if kv.limit == "build":
        fix = (
            f"Build with a lower {subject.spell(Key.MAX_BATCH_SIZE)} or {subject.spell(Key.MAX_SEQ_LEN)}, or quantise."
        )
    elif kv.limit in ("setting", "token cap"):
        key = next((key for key in (Key.FORCED_BLOCKS, Key.FORCED_BYTES) if key in facts), Key.MAX_KV_TOKENS)
        fix = (
            f"Remove {subject.spell(key)}, or lower it to a pool of {format_bytes(max(kv.free_bytes or 0, 0))} or less."
        )
    else:
        most = (kv.fraction or 1) + kv.spare_range[0] / kv.total_bytes - 0.005
        fix = f"Set {subject.spell(Key.FRACTION)} to {max(most, 0):.2f} or less, or free the GPU."
    yield Problem(
        severity=ERROR if sure else WARNING,
        certainty=LIKELY if sure else POSSIBLE,
        title=f"With a KV cache of {format_bytes(kv.kv_memory_bytes)}, the GPU is about {format_bytes(short)} short",
        explanation="The weights, the overheads and other processes leave about "
        f"{format_bytes(max(kv.free_bytes or 0, 0))} of {format_bytes(kv.total_bytes)}, so {subject.runtime} refuses "
        "to start or runs out of memory.",
        fix=fix,
        evidence=[
            *facts.in_effect(Key.GPU_NAME, Key.TOTAL_MEMORY, Key.OTHER_MEMORY, Key.FORCED_BLOCKS, Key.FORCED_BYTES),
            facts.stated(Key.FRACTION),
        ],
    )
