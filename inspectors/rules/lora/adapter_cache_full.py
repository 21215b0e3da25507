"""There is no room for another adapter.

Runtimes keep adapters in a host cache, and copy those of the current batch to slots on the GPU. The host cache must
hold at least what the GPU does, and each name is loaded once.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.common import trt_log
from inspectors.diagnosis.examples.features import sglang, vllm
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.lora import LoraSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        vllm("--enable-lora --max-loras 4 --max-cpu-loras 2"),
        sglang("--lora-paths a=/a --max-loras-per-batch 4 --max-loaded-loras 2"),
        trt_log("Error storing task=1 in PEFT cache -- Cache is full.", level="ERROR"),
    ],
    silent=[
        vllm("--enable-lora --max-loras 4 --max-cpu-loras 4"),
    ],
    sources=["https://github.com/triton-inference-server/tensorrtllm_backend/issues/559"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, LoraSign.CACHE_FULL)
