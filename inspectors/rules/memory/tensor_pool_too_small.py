"""The model server's pool for input and output tensors is too small for them.

Triton passes tensors between models through a CUDA pool of 64 MiB on each GPU. One that does not fit goes to host
memory, however much of the GPU is free.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule, warning
from inspectors.facts.topics.memory import MemoryKey
from inspectors.facts.units import MIB, format_bytes, round_up

TENSOR_POOL_FULL = Message(
    Wording(
        "CNMEM_STATUS_OUT_OF_MEMORY",
        pattern=r"CUDA memory with byte size (?P<bytes>\d{1,15}) on GPU (?P<gpu>\d{1,3}): CNMEM_STATUS_OUT_OF_MEMORY",
    ),
    runtime="triton",
    fails=False,
)

IN_FLIGHT = 4
"""How many such tensors the suggested pool holds."""
_FULL = "Failed to allocate CUDA memory with byte size 78643200 on GPU 0: CNMEM_STATUS_OUT_OF_MEMORY, falling back"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(triton_log(_FULL, level="W"), expect="has no room for a tensor of 75 MiB"),
        Example(
            triton_log(
                "CUDA memory pool is created on device 0 with size 67108864", "Started HTTPService at", level="I"
            ),
            expect=None,
        ),
    ],
    sources=["https://github.com/triton-inference-server/server/issues/3511"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if seen := subject.symptoms(TENSOR_POOL_FULL):
        largest = max(int(each.details["bytes"]) for each in seen)
        written = subject.facts.get(MemoryKey.GPU_TENSOR_POOL)
        now = str(written).rpartition(":")[2][:15]
        size = round_up(max(IN_FLIGHT * largest, 2 * int(now) if now.isdecimal() else 1), 256 * MIB)
        yield warning(
            title=f"The CUDA memory pool for tensors has no room for a tensor of {format_bytes(largest)}",
            explanation="The pool is 64 MiB unless it is set, however much of the GPU is free. The tensor goes to host "
            "memory instead, which costs two copies.",
            fix=f"Raise the pool with {subject.spell(MemoryKey.GPU_TENSOR_POOL)}={seen[0].details['gpu']}:{size}, once "
            "for each GPU. The models then have that much less memory.",
            evidence=[*seen, written],
        )
