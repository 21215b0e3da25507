"""FlashInfer's workspace is too small for a batch.

It is a buffer of a fixed size, under 400 MiB by default. The GPU may have plenty free, and the memory fraction has no
effect on it.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.memory import sglang_log, torch_failure, vllm_log
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.facts.keys import Key
from inspectors.facts.topics.memory import MemoryKey
from inspectors.facts.units import GIB, ceil_div, format_bytes

WORKSPACE_FULL = Message(
    Wording(
        " in AlignedAllocator", pattern=r"(?:with size (?P<needed>\d{1,15}) and alignment.{0,80}?)? in AlignedAllocator"
    ),
    "Out of workspace memory in AlignedAll",
)

_FULL = "RuntimeError: Failed to allocate memory for batch_prefill_tmp_v with size 435814400 and alignment 16 in "


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(sglang_log(_FULL + "AlignedAllocator"), expect="small for this batch, which needs 415.62 MiB"),
        Example(
            vllm_log("RuntimeError: Out of workspace memory in AlignedAlloactor"), expect="too small for this batch"
        ),
        Example(vllm_log(torch_failure()), expect=None),
    ],
    sources=["https://github.com/sgl-project/sglang/issues/2102", "https://github.com/vllm-project/vllm/pull/48428"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (seen := subject.symptoms(WORKSPACE_FULL)):
        return
    needed = max(int(each.details.get("needed", 0)) for each in seen)
    size = max(ceil_div(needed * 5 // 4, GIB), 1) * GIB  # other buffers share it
    name = subject.spell(MemoryKey.WORKSPACE) if subject.can_spell(MemoryKey.WORKSPACE) else "the workspace's size"
    needs = f", which needs {format_bytes(needed)}" if needed else ""
    yield error(
        title=f"FlashInfer's workspace is too small for this batch{needs}",
        explanation="The workspace is a buffer of a fixed size, so free GPU memory and the memory fraction do not "
        "help.",
        fix=f"Set {name} to {size} (bytes), which takes that much GPU memory. Where the release has no such variable, "
        f"lower {subject.spell(Key.MAX_BATCHED_TOKENS)} or choose another attention backend.",
        evidence=seen,
    )
