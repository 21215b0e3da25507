"""A backend's library was built for another release of Triton, or of TensorRT-LLM.

It shows as an undefined symbol or a refused API version when the first model of that backend loads.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import refusal
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.repository import ServerSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            refusal("Unsupported: Triton backend API version does not support this backend"),
            expect="A backend was built for another release of Triton than the server",
        ),
        Example(
            refusal(
                "Not found: unable to load shared library: libtriton_tensorrtllm.so: undefined symbol: _ZNK12tensorrt"
            ),
            expect="The TensorRT-LLM backend was built against another tensorrt_llm than",
        ),
        Example(triton_log("Triton TRITONBACKEND API version: 1.19"), expect=None),
    ],
    sources=[
        "https://github.com/triton-inference-server/tensorrtllm_backend/issues/618",
        "https://github.com/triton-inference-server/tensorrtllm_backend/issues/662",
        "https://github.com/triton-inference-server/server/issues/3450",
        "https://github.com/triton-inference-server/server/issues/3607",
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, ServerSign.BACKEND_OF_OTHER_RELEASE)
