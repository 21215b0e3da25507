"""The KV cache's block size is one that the attention kernels do not take.

TensorRT-LLM needs a power of two. FlashAttention, vLLM's usual back end, needs a multiple of 16.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.rule import (
    CERTAIN,
    LIKELY,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    error,
    rule,
)
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.topics.precision import PrecisionSign
from inspectors.facts.units import round_up
from inspectors.facts.versions import Span

BLOCK_SIZE_REFUSED = Message(
    Wording("tokensPerBlock must be power of 2", runtime="tensorrt-llm"),
    Wording("Unsupported block size: ", then=r"(?P<size>\d+)"),
    Wording("Paged KV cache block size must be divisible by ", then=r"(?P<step>\d+)"),
    Wording("Error: Block size must be a multiple of ", then=r"(?P<step>\d+)"),
    sign=PrecisionSign.BLOCK_SIZE_REFUSED,
)
BLOCK_IS_POWER_OF_TWO = {"tensorrt-llm": Span()}
BLOCK_IS_MULTIPLE_OF_16 = {"vllm": Span()}

_BUILD = "trtllm-build --checkpoint_dir c --tokens_per_block "
_TAKEN = (0, 1, 8)
"""Unset, and the sizes that some of vLLM's other back ends take."""


@rule(
    Scope.ENGINE,
    examples=[
        Example(_BUILD + "48", expect="cache block size: --tokens_per_block is 48"),
        Example("vllm serve a/b --block-size 24", expect="size: --block-size is 24"),
        Example(
            "vllm serve a/b --block-size 8\nValueError: Block size must be a multiple of 16.",
            expect="size: --block-size is 8",
        ),
        Example(
            "[TensorRT-LLM][ERROR] Assertion failed: tokensPerBlock must be power of 2",
            expect="this KV cache block size",
        ),
        Example(_BUILD + "32", expect=None),
        Example("vllm serve a/b --block-size 64", expect=None),
        Example("vllm serve a/b --block-size 1", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen = subject.symptoms(PrecisionSign.BLOCK_SIZE_REFUSED)
    block = subject.facts.get(Key.BLOCK_SIZE, Standing.CONFIGURED, Standing.BUILT, Standing.REQUESTED)
    size = block.value if block and isinstance(block.value, int) else 0
    if subject.has(BLOCK_IS_POWER_OF_TWO):
        needs, wanted, cost = "a power of 2", 1 << ((size or 32) - 1).bit_length(), ", and rebuild the engine"
        is_wrong = size not in (0, wanted)
    else:
        step = int(seen[0].details.get("step", "16")[:6]) or 16 if seen else 16
        needs, wanted, cost = f"a multiple of {step}", round_up(size or step, step), ", or leave it unset"
        is_wrong = size not in (wanted, *_TAKEN) and bool(subject.has(BLOCK_IS_MULTIPLE_OF_16))
    if not (seen or (is_wrong and subject.deployment.outcome != "started")):
        return
    setting = subject.spell(Key.BLOCK_SIZE)
    yield error(
        certainty=CERTAIN if seen else LIKELY,
        title=f"The attention kernels do not take this KV cache block size{f': {setting} is {size}' * bool(size)}",
        explanation=f"They address the KV cache in blocks whose size is {needs}.",
        fix=f"Set {setting} to {wanted if wanted != size else 32}{cost}.",
        evidence=[*seen, block],
        patch=edits.change(block, wanted)
        if block and block.standing is not Standing.BUILT and wanted != size
        else None,
    )
