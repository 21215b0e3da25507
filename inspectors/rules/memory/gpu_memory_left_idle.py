"""Much of the GPU's memory is left unused.

This is advice: the room may be meant for other programs. It rests on what the log prints: vLLM's notice from 0.34,
the memory that SGLang has left after graph capture (over 15% of the GPU), and FastDeploy's cap on blocks. An
Edge-LLM engine is judged by its batch against that of the requests.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.memory.budget import with_value
from inspectors.diagnosis.examples.memory import edge_engine, sglang_log, vllm_log
from inspectors.diagnosis.rule import CERTAIN, INFO, Alarm, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.topics.memory import MemoryKey, MemoryNotice
from inspectors.facts.units import GIB, format_bytes

SHARE = 0.15
_BEGIN = "Load weight begin. avail mem=78.50 GB"
_POOL = "max_total_num_tokens=90000, chunked_prefill_size=8192, context_len=8192, available_gpu_mem="


@rule(
    Scope.ENGINE,
    fires=[
        vllm_log("gpu_memory_utilization=0.8 caps this instance at 63.3 GiB, keeping 14.1 GiB of free device memory"),
        sglang_log(_BEGIN, _POOL + "30.10 GB"),
        "INFO ------- Reset num_blocks_local 61000 to 40000",
        {"config.json": edge_engine(8, 4096), "input.json": '{"batch_size": 1, "requests": [{"messages": [{}]}]}'},
    ],
    silent=[sglang_log(_BEGIN, _POOL + "7.10 GB")],
)
def check(subject: Subject) -> Iterator[Alarm]:
    facts, name = subject.facts, with_value(subject, Key.FRACTION)
    left, total = facts.count(MemoryKey.LEFT_FREE) or 0, facts.count(Key.TOTAL_MEMORY)
    if seen := subject.symptoms(MemoryNotice.FRACTION_WASTES):
        yield Alarm(
            INFO,
            CERTAIN,
            f"{name} keeps {seen[0].details['unused']} out of the KV cache",
            f"{subject.runtime} sizes its cache after the warm-up, and needs no headroom of its own.",
            f"Remove {subject.spell(Key.FRACTION)}, unless other programs need that memory.",
            [*seen, facts.stated(Key.FRACTION)],
        )
    elif seen := subject.symptoms(MemoryNotice.BLOCKS_CAPPED):
        yield Alarm(
            INFO,
            CERTAIN,
            "The KV cache is capped in blocks, and leaves part of its share unused",
            f"{subject.runtime} limits the block count to keep its kernels' offsets in range, so do not override it.",
            f"Lower {name} to give the rest to other programs, or use a larger {subject.spell(Key.BLOCK_SIZE)}.",
            seen,
        )
    elif total and left > max(SHARE * total, 8 * GIB) and Key.MAX_KV_TOKENS not in facts:
        yield Alarm(
            INFO,
            CERTAIN,
            f"{format_bytes(left)} of {format_bytes(total)} is still free after start-up",
            "Activations usually need 5 to 8 GiB of it. The rest could hold more requests.",
            f"Raise {name} in steps of 0.01, unless other programs need that memory.",
            [facts.get(MemoryKey.LEFT_FREE), facts.stated(Key.FRACTION)],
        )
    elif (sent := facts.count(MemoryKey.BATCH_SENT)) and (built := facts.count(Key.MAX_BATCH_SIZE) or 0) >= 4 * sent:
        kv = subject.engine and subject.engine.kv
        size = f" ({format_bytes(kv.kv_memory_bytes)})" if kv and kv.kv_memory_bytes else ""
        yield Alarm(
            INFO,
            CERTAIN,
            f"The KV cache{size} is built for a batch of {built}, and the requests run {sent} at a time",
            "The whole cache is allocated at start-up, whatever the batch.",
            f"Rebuild with {subject.spell(Key.MAX_BATCH_SIZE)} {sent}, unless larger batches will come.",
            facts.in_effect(Key.MAX_BATCH_SIZE, MemoryKey.BATCH_SENT),
        )
