"""FastDeploy: GPU memory and the KV pool."""

from inspectors.facts.symptom import Sign
from inspectors.facts.topics.memory import MemoryKey, MemoryNotice, MemoryTrait
from inspectors.facts.versions import Span
from inspectors.runtimes.signature import SIZE, Signature, after
from inspectors.runtimes.topic import Topic

TOPIC = Topic(
    signatures=(
        Signature("The total number of blocks cannot be less than zero", sign=Sign.NO_MEMORY_FOR_POOL),
        after("available_kv_cache_memory:-", rf"(?P<short>{SIZE})", sign=MemoryNotice.NEGATIVE_BUDGET),
        Signature(", please reduce the max_model_len", sign=Sign.POOL_TOO_SMALL),
        after("urrent block number :", r"\d+ should be greater than or equal to", sign=Sign.POOL_TOO_SMALL),
        # The refused fraction tells whose log this is, where one file starts several servers.
        Signature(
            "GPU memory utilization must be less than 1.0",
            r"less than 1\.0(?:\. Got (?P<fraction>\d{1,9}(?:\.\d+)?))?",
            Sign.FRACTION_REFUSED,
            proves=False,
        ),
        after("KV cache ratio must be less than 1.0", "(?P<ratio>)", sign=Sign.FRACTION_REFUSED),
        Signature("Reset num_blocks_local", sign=MemoryNotice.BLOCKS_CAPPED),
        Signature("_run_meminfo = pynvml.nvmlDeviceGetMemoryInfo(", sign=MemoryNotice.ASKING_NVML),
        Signature("Preemption is triggered!", sign=MemoryNotice.PREEMPTED),
    ),
    spellings={MemoryKey.QUANTISE_ON_LOAD: "--quantization wint4"},
    traits={
        MemoryTrait.SHARE_OF_WHOLE_GPU: Span(),
        MemoryTrait.MEASURES_THROUGH_NVML: Span(),
        MemoryTrait.NEEDS_HEADROOM: Span(),
        MemoryTrait.RESERVES_DECODE_BLOCKS: Span(before="2.2"),
    },
)
