"""Much of the GPU's memory is left unused.

This is advice: the room may be meant for other programs. It rests on what the log prints: vLLM's notice from 0.34,
the memory that SGLang has left after graph capture (over 15% of the GPU), and FastDeploy's cap on blocks. An
Edge-LLM engine is judged by its batch against that of the requests.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.memory.budget import with_value
from inspectors.diagnosis.examples.memory import edge_engine, sglang_log, vllm_log
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, info, rule
from inspectors.facts.keys import Key
from inspectors.facts.topics.memory import MemoryKey
from inspectors.facts.units import GIB, format_bytes
from inspectors.runtimes.signature import SIZE

FRACTION_WASTES = Message(
    Wording(" caps this instance at ", then=f"{SIZE}, keeping (?P<unused>{SIZE}) of"), runtime="vllm", fails=False
)
BLOCKS_CAPPED = Message("Reset num_blocks_local", runtime="fastdeploy", fails=False)

SHARE = 0.15
_BEGIN = "Load weight begin. avail mem=78.50 GB"
_POOL = "max_total_num_tokens=90000, chunked_prefill_size=8192, context_len=8192, available_gpu_mem="


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            vllm_log(
                "gpu_memory_utilization=0.8 caps this instance at 63.3 GiB, keeping 14.1 GiB of free device memory"
            ),
            expect="--gpu-memory-utilization keeps 14.1 GiB out of the KV cache",
        ),
        Example(sglang_log(_BEGIN, _POOL + "30.10 GB"), expect="30.10 GiB of 78.50 GiB is still free after start-up"),
        Example(
            "INFO ------- Reset num_blocks_local 61000 to 40000",
            expect="The KV cache is capped in blocks, and leaves part of its share unused",
        ),
        Example(
            {"config.json": edge_engine(8, 4096), "input.json": '{"batch_size": 1, "requests": [{"messages": [{}]}]}'},
            expect="The KV cache (4 GiB) is built for a batch of 8",
        ),
        Example(sglang_log(_BEGIN, _POOL + "7.10 GB"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts, name = subject.facts, with_value(subject, Key.FRACTION)
    left, total = facts.count(MemoryKey.LEFT_FREE) or 0, facts.count(Key.TOTAL_MEMORY)
    if seen := subject.symptoms(FRACTION_WASTES):
        yield info(
            title=f"{name} keeps {seen[0].details['unused']} out of the KV cache",
            explanation=f"{subject.runtime} sizes its cache after the warm-up, and needs no headroom of its own.",
            fix=f"Remove {subject.spell(Key.FRACTION)}, unless other programs need that memory.",
            evidence=[*seen, facts.stated(Key.FRACTION)],
        )
    elif seen := subject.symptoms(BLOCKS_CAPPED):
        yield info(
            title="The KV cache is capped in blocks, and leaves part of its share unused",
            explanation=f"{subject.runtime} limits the block count to keep its kernels' offsets in range, so do not "
            "override it.",
            fix=f"Lower {name} to give the rest to other programs, or use a larger {subject.spell(Key.BLOCK_SIZE)}.",
            evidence=seen,
        )
    elif total and left > max(SHARE * total, 8 * GIB) and Key.MAX_KV_TOKENS not in facts:
        yield info(
            title=f"{format_bytes(left)} of {format_bytes(total)} is still free after start-up",
            explanation="Activations usually need 5 to 8 GiB of it. The rest could hold more requests.",
            fix=f"Raise {name} in steps of 0.01, unless other programs need that memory.",
            evidence=[facts.get(MemoryKey.LEFT_FREE), facts.stated(Key.FRACTION)],
        )
    elif (sent := facts.count(MemoryKey.BATCH_SENT)) and (built := facts.count(Key.MAX_BATCH_SIZE) or 0) >= 4 * sent:
        kv = subject.engine and subject.engine.kv
        size = f" ({format_bytes(kv.kv_memory_bytes)})" if kv and kv.kv_memory_bytes else ""
        yield info(
            title=f"The KV cache{size} is built for a batch of {built}, and the requests run {sent} at a time",
            explanation="The whole cache is allocated at start-up, whatever the batch.",
            fix=f"Rebuild with {subject.spell(Key.MAX_BATCH_SIZE)} {sent}, unless larger batches will come.",
            evidence=facts.in_effect(Key.MAX_BATCH_SIZE, MemoryKey.BATCH_SENT),
        )
