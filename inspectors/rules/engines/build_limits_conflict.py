"""The limits of a build contradict each other.

The longest input must fit in the longest sequence, or in Edge-LLM's KV cache capacity. Edge-LLM's page pool must hold
a full batch. A TensorRT-LLM engine with packed input needs a token limit of at least one block.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.gpu_faults import fault
from inspectors.diagnosis.examples.common import trt_log
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.topics.engines import EngineSign

LIMITS_CONFLICT = Message(
    Wording(") cannot be greater than max_kv_cache_capacity", runtime="edge-llm"),
    Wording(" the minimum active pages (", runtime="edge-llm"),
    Wording("minImageTokens and maxImageTokens must be divisible by", runtime="edge-llm"),
    Wording("Condition min <= opt <= max violated", runtime="edge-llm"),
    Wording("Error: max_input_len should not be larger than max_seq_len", runtime="tensorrt-llm"),
    Wording("Padding removal requires max_num_tokens to be set", runtime="tensorrt-llm"),
    sign=EngineSign.LIMITS_CONFLICT,
)

_EDGE = "./llm_build --onnxDir o --engineDir e --maxBatchSize 2 --maxKVCacheCapacity 1024 "


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_EDGE + "--maxInputLen 2048", expect="The longest input, 2,048 tokens"),
        Example(
            _EDGE + "--maxKVPoolPages 8", expect="The KV pool has 8 pages, and 2 sequences of 1,024 tokens need 16"
        ),
        Example(
            "trtllm-build --checkpoint_dir c --max_input_len 4096 --max_seq_len 2048",
            expect="--max_input_len is 4,096, above --max_seq_len of 2,048 (input plus",
        ),
        Example(
            "python examples/llama/build.py --use_gemm_plugin float16 --world_size 2",
            expect="--world_size is 2, and --tp_size times --pp_size is 1",
        ),
        Example(
            trt_log("Assertion failed: Padding removal requires max_num_tokens to be set", level="ERROR"),
            expect="The build's limits conflict: Assertion failed",
        ),
        Example(_EDGE + "--maxInputLen 1024 --maxKVPoolPages 16", expect=None),
        Example("trtllm-build --checkpoint_dir c --max_input_len 2048 --max_seq_len 2048", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (found := fault(subject, EngineSign.LIMITS_CONFLICT)):
        return
    advice = found.detail("advice") or (
        "Set --max_num_tokens to the longest input or more, such as 8192"
        if "max_num_tokens" in found.seen[0].evidence.text
        else "Raise the limit that is too small, or lower the other"
    )
    yield Problem(
        severity=found.severity,
        certainty=found.certainty,
        title=found.detail("what") or f"The build's limits conflict: {found.detail('message')[:160]}",
        explanation="An engine's limits are fixed when it is built, and are checked against each other then or when it "
        "loads.",
        fix=f"{advice}, and rebuild the engine.",
        evidence=found.seen,
    )
