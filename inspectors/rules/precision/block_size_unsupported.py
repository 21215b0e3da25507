"""The KV cache's block size is one that the attention kernels do not take.

TensorRT-LLM needs a power of two. FlashAttention, vLLM's usual back end, needs a multiple of 16.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.rule import CERTAIN, ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.topics.precision import PrecisionSign, PrecisionTrait
from inspectors.facts.units import round_up

_BUILD = "trtllm-build --checkpoint_dir c --tokens_per_block "
_TAKEN = (0, 1, 8)
"""Unset, and the sizes that some of vLLM's other back ends take."""


@rule(
    Scope.ENGINE,
    fires=[
        _BUILD + "48",
        "vllm serve a/b --block-size 24",
        "vllm serve a/b --block-size 8\nValueError: Block size must be a multiple of 16.",
        "[TensorRT-LLM][ERROR] Assertion failed: tokensPerBlock must be power of 2",
    ],
    silent=[_BUILD + "32", "vllm serve a/b --block-size 64", "vllm serve a/b --block-size 1"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    seen = subject.symptoms(PrecisionSign.BLOCK_SIZE_REFUSED)
    block = subject.facts.get(Key.BLOCK_SIZE, Standing.CONFIGURED, Standing.BUILT, Standing.REQUESTED)
    size = block.value if block and isinstance(block.value, int) else 0
    if subject.has(PrecisionTrait.BLOCK_IS_POWER_OF_TWO):
        needs, wanted, cost = "a power of 2", 1 << ((size or 32) - 1).bit_length(), ", and rebuild the engine"
        is_wrong = size not in (0, wanted)
    else:
        step = int(seen[0].details.get("step", "16")[:6]) or 16 if seen else 16
        needs, wanted, cost = f"a multiple of {step}", round_up(size or step, step), ", or leave it unset"
        is_wrong = size not in (wanted, *_TAKEN) and bool(subject.has(PrecisionTrait.BLOCK_IS_MULTIPLE_OF_16))
    if not (seen or (is_wrong and subject.deployment.outcome != "started")):
        return
    setting = subject.spell(Key.BLOCK_SIZE)
    yield Alarm(
        ERROR,
        CERTAIN if seen else LIKELY,
        f"The attention kernels do not take this KV cache block size{f': {setting} is {size}' * bool(size)}",
        f"They address the KV cache in blocks whose size is {needs}.",
        f"Set {setting} to {wanted if wanted != size else 32}{cost}.",
        [*seen, block],
        edits.change(block, wanted) if block and block.standing is not Standing.BUILT and wanted != size else None,
    )
