"""The KV cache ran out of blocks in a step, and requests failed.

This is not a CUDA allocation failing: the pool is too small for the batch that was admitted, so it needs more memory,
not less. vLLM's V0 engine swaps groups of sequences (beam search, `n` above 1) to host RAM, and stops when that
is full.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.memory.advice import more_cache, pool_size
from inspectors.diagnosis.context.memory.budget import with_value
from inspectors.diagnosis.examples.common import trt_log
from inspectors.diagnosis.examples.memory import sglang_log, vllm_log
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.diagnosis.symptoms.memory import PREEMPTED
from inspectors.facts.keys import Key
from inspectors.facts.topics.host import HostKey

POOL_EXHAUSTED = Message(
    Wording("ut of memory. Try to lower your batch size", runtime="sglang"),
    Wording("Out of memory even after retracting all other requests", runtime="sglang"),
    Wording("No free blocks left", runtime="tensorrt-llm"),
    Wording("No free block found. This shouldn't happen", runtime="tensorrt-llm"),
    Wording("Out of memory! No free blocks are available", runtime="vllm"),
)
SWAP_EXHAUSTED = Message("Aborted due to the lack of CPU swap space", runtime="vllm")


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            sglang_log("RuntimeError: Prefill out of memory. Try to lower your batch size."),
            expect="For a larger cache, raise --mem-fraction-static (now 0.9)",
        ),
        Example(
            trt_log("Assertion failed: Can't allocate new blocks. No free blocks left.", level="ERROR"),
            expect="For a larger cache, raise free_gpu_memory_fraction",
        ),
        Example(
            "RuntimeError: Aborted due to the lack of CPU swap space. Please increase the swap space to avoid this "
            "error.",
            expect="The KV cache is full, and so is the CPU swap space that preempted",
        ),
        Example(sglang_log("KV cache pool is full. Retract requests."), expect=None),
        Example(vllm_log("GPU KV cache size: 1,024 tokens"), expect=None),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/issues/694"],
)
def check(subject: Subject) -> Iterator[Problem]:
    batch, earlier = with_value(subject, Key.MAX_BATCH_SIZE), subject.symptoms(PREEMPTED)
    if seen := subject.symptoms(SWAP_EXHAUSTED):
        yield error(
            title="The KV cache is full, and so is the CPU swap space that preempted requests move to",
            explanation="Requests with several sequences (n, best_of or beam search) are swapped to host RAM when the "
            "cache fills.",
            fix=f"Raise {subject.spell(HostKey.SWAP_SPACE)} (GiB of host RAM for each GPU; 4 by default), or lower "
            f"{batch} or "
            f"the requests' n. {more_cache(subject)}",
            evidence=seen,
            folds=earlier,
        )
    if seen := subject.symptoms(POOL_EXHAUSTED):
        policy = subject.facts.get(Key.SCHEDULER)
        eager = policy and "max_util" in str(policy).lower()
        careful = f"Set {subject.spell(Key.SCHEDULER)} to guaranteed_no_evict. " if eager else ""
        yield error(
            title=f"The KV cache{pool_size(subject)} ran out of free blocks for the running batch",
            explanation="More tokens were admitted than the pool can hold. The GPU itself did not run out of memory, "
            "so a lower memory fraction makes this worse.",
            fix=f"{careful}{more_cache(subject)} Or lower {batch}, or send shorter requests.",
            evidence=[
                *seen,
                subject.facts.get(Key.POOL_TOKENS) or subject.facts.get(Key.POOL_BLOCKS),
                policy if eager else None,
            ],
            folds=earlier,
        )
