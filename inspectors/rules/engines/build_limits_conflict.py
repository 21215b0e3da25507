"""The limits of a build contradict each other.

The longest input must fit in the longest sequence, or in Edge-LLM's KV cache capacity. Edge-LLM's page pool must hold
a full batch. A TensorRT-LLM engine with packed input needs a token limit of at least one block.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.gpu_faults import fault
from inspectors.diagnosis.examples.common import trt_log
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.engines import EngineSign

_EDGE = "./llm_build --onnxDir o --engineDir e --maxBatchSize 2 --maxKVCacheCapacity 1024 "


@rule(
    Scope.DEPLOYMENT,
    fires=[
        _EDGE + "--maxInputLen 2048",
        _EDGE + "--maxKVPoolPages 8",
        "trtllm-build --checkpoint_dir c --max_input_len 4096 --max_seq_len 2048",
        "python examples/llama/build.py --use_gemm_plugin float16 --world_size 2",
        trt_log("Assertion failed: Padding removal requires max_num_tokens to be set", level="ERROR"),
    ],
    silent=[
        _EDGE + "--maxInputLen 1024 --maxKVPoolPages 16",
        "trtllm-build --checkpoint_dir c --max_input_len 2048 --max_seq_len 2048",
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if not (found := fault(subject, EngineSign.LIMITS_CONFLICT)):
        return
    advice = found.detail("advice") or (
        "Set --max_num_tokens to the longest input or more, such as 8192"
        if "max_num_tokens" in found.seen[0].evidence.text
        else "Raise the limit that is too small, or lower the other"
    )
    yield Alarm(
        *found.grade,
        found.detail("what") or f"The build's limits conflict: {found.detail('message')[:160]}",
        "An engine's limits are fixed when it is built, and are checked against each other then or when it loads.",
        f"{advice}, and rebuild the engine.",
        found.seen,
    )
