"""vLLM: GPU memory and the KV pool."""

from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.topics.memory import MemoryKey
from inspectors.runtimes.signature import SIZE, after
from inspectors.runtimes.topic import Topic

_POOL = (
    after(
        "can use total_gpu_memory (",
        rf"(?P<logged_gpu_memory>{SIZE})\) x gpu_memory_utilization \((?P<fraction>[\d.]+)",
    ),
    after(
        "results: total_gpu_memory=",
        rf"(?P<logged_gpu_memory>{SIZE})(?:.{{0,300}}?utilization=(?P<fraction>[\d.]*\d))?",
    ),
)


TOPIC = Topic(
    signatures=_POOL,
    settings={
        Origin.LAUNCH: {
            MemoryKey.OFFLOAD: "cpu_offload_gb offload_group_size",
            MemoryKey.LOADER: "load_format",
            MemoryKey.POOL_GROWS: "enable_extensible_kv_cache",
        },
        Origin.LOGGED: {Key.FRACTION: "gpu_memory_utilization"},
    },
    spellings={
        MemoryKey.OFFLOAD: "--cpu-offload-gb",
        MemoryKey.WORKSPACE: "VLLM_FLASHINFER_WORKSPACE_BUFFER_SIZE",
    },
)
