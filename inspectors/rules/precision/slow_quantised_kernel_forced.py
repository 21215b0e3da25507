"""A quantisation flag forces the plain AWQ or GPTQ kernels, where the faster Marlin kernels would run.

Without the flag, vLLM and SGLang choose Marlin whenever the GPU and the checkpoint allow it.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.dtypes import quantisation_flag
from inspectors.diagnosis.context.failures import failures
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule, warning

SLOW_KERNEL_FORCED = Message(
    Wording("_marlin, however you specified quantization=", pattern="quantization=(?P<method>awq|gptq) explicitly"),
    fails=False,
)

_SERVE = "vllm serve a/b --quantization awq\n"


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            _SERVE + "INFO The model can run with awq_marlin, however you specified quantization=awq explicitly",
            expect="--quantization awq forces the slow AWQ kernels, where Marlin would run",
        ),
        Example(_SERVE, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if (lines := subject.symptoms(SLOW_KERNEL_FORCED)) and not failures(subject):
        method = lines[0].details["method"]
        yield warning(
            title=f"--quantization {method} forces the slow {method.upper()} kernels, where Marlin would run",
            explanation="The Marlin kernels read the same checkpoint, and give more throughput, most of all in large "
            "batches.",
            fix=f"Remove --quantization, or set it to {method}_marlin.",
            evidence=[*lines, quantisation_flag(subject.facts)[0]],
        )
