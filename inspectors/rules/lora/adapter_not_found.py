"""The adapter that a launch or a request names is not there.

Its path is wrong, or it was never loaded under that name. TensorRT-LLM's cache starts empty: the first request for a
task id must carry the adapter's weights.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.features import failed, vllm
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.lora import LoraSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        failed("LoRA task 0 not found in cache. Please send LoRA weights with request"),
        "ValueError: Loading lora a failed: No adapter found for /adapters/a",
        "ValueError: The following requested LoRA adapters are not loaded: ['a']",
        '{"requests": [{"messages": [1], "lora_name": "a"}]}',
    ],
    silent=[
        '{"requests": [{"messages": [1], "lora_name": "optional_adapter"}]}',
        '{"requests": [{"messages": [1], "lora_name": "<adapter name>"}]}',
        vllm("--enable-lora") + '\n    f"No adapter found for {request.path}"',
        vllm("--enable-lora --lora-modules a=/adapters/a"),
        '{"available_lora_weights": {"a": "/a"}, "requests": [{"messages": [1], "lora_name": "a"}]}',
    ],
    sources=[
        "https://github.com/NVIDIA/TensorRT-LLM/issues/1552",
        "https://github.com/triton-inference-server/tensorrtllm_backend/issues/641",
        "https://github.com/vllm-project/vllm/issues/30690",
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, LoraSign.NOT_FOUND)
