"""The KV cache ran out of blocks in a step, and requests failed.

This is not a CUDA allocation failing: the pool is too small for the batch that was admitted, so it needs more memory,
not less. vLLM's V0 engine swaps groups of sequences (beam search, `n` above 1) to host RAM, and stops when that
is full.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.memory.budget import with_value
from inspectors.diagnosis.context.memory.load import more_cache, pool_size
from inspectors.diagnosis.examples.common import trt_log
from inspectors.diagnosis.examples.memory import sglang_log, vllm_log
from inspectors.diagnosis.rule import CERTAIN, ERROR, Alarm, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.topics.host import HostKey
from inspectors.facts.topics.memory import MemoryNotice, MemorySign


@rule(
    Scope.ENGINE,
    fires=[
        sglang_log("RuntimeError: Prefill out of memory. Try to lower your batch size."),
        trt_log("Assertion failed: Can't allocate new blocks. No free blocks left.", level="ERROR"),
        "RuntimeError: Aborted due to the lack of CPU swap space. Please increase the swap space to avoid this error.",
    ],
    silent=[sglang_log("KV cache pool is full. Retract requests."), vllm_log("GPU KV cache size: 1,024 tokens")],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/issues/694"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    batch, earlier = with_value(subject, Key.MAX_BATCH_SIZE), subject.symptoms(MemoryNotice.PREEMPTED)
    if seen := subject.symptoms(MemorySign.SWAP_EXHAUSTED):
        yield Alarm(
            ERROR,
            CERTAIN,
            "The KV cache is full, and so is the CPU swap space that preempted requests move to",
            "Requests with several sequences (n, best_of or beam search) are swapped to host RAM when the cache fills.",
            f"Raise {subject.spell(HostKey.SWAP_SPACE)} (GiB of host RAM for each GPU; 4 by default), or lower "
            f"{batch} or "
            f"the requests' n. {more_cache(subject)}",
            seen,
            folds=earlier,
        )
    if seen := subject.symptoms(MemorySign.POOL_EXHAUSTED):
        policy = subject.facts.get(Key.SCHEDULER)
        eager = policy and "max_util" in str(policy).lower()
        careful = f"Set {subject.spell(Key.SCHEDULER)} to guaranteed_no_evict. " if eager else ""
        yield Alarm(
            ERROR,
            CERTAIN,
            f"The KV cache{pool_size(subject)} ran out of free blocks for the running batch",
            "More tokens were admitted than the pool can hold. The GPU itself did not run out of memory, so a lower "
            "memory fraction makes this worse.",
            f"{careful}{more_cache(subject)} Or lower {batch}, or send shorter requests.",
            [
                *seen,
                subject.facts.get(Key.POOL_TOKENS) or subject.facts.get(Key.POOL_BLOCKS),
                policy if eager else None,
            ],
            folds=earlier,
        )
