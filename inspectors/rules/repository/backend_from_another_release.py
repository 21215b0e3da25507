"""A backend's library was built for another release of Triton, or of TensorRT-LLM.

It shows as an undefined symbol or a refused API version when the first model of that backend loads.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import refusal
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.repository import ServerSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        refusal("Unsupported: Triton backend API version does not support this backend"),
        refusal("Not found: unable to load shared library: libtriton_tensorrtllm.so: undefined symbol: _ZNK12tensorrt"),
    ],
    silent=[triton_log("Triton TRITONBACKEND API version: 1.19")],
    sources=[
        "https://github.com/triton-inference-server/tensorrtllm_backend/issues/618",
        "https://github.com/triton-inference-server/tensorrtllm_backend/issues/662",
        "https://github.com/triton-inference-server/server/issues/3450",
        "https://github.com/triton-inference-server/server/issues/3607",
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, ServerSign.BACKEND_OF_OTHER_RELEASE)
