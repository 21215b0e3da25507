"""A quantisation flag forces the plain AWQ or GPTQ kernels, where the faster Marlin kernels would run.

Without the flag, vLLM and SGLang choose Marlin whenever the GPU and the checkpoint allow it.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.dtypes import quantisation_flag
from inspectors.diagnosis.rule import CERTAIN, WARNING, Alarm, Scope, Subject, rule
from inspectors.facts.topics.precision import PrecisionNotice

_SERVE = "vllm serve a/b --quantization awq\n"


@rule(
    Scope.ENGINE,
    fires=[_SERVE + "INFO The model can run with awq_marlin, however you specified quantization=awq explicitly"],
    silent=[_SERVE],
)
def check(subject: Subject) -> Iterator[Alarm]:
    failed = any(symptom.sign.fails and not symptom.survived for symptom in subject.deployment.symptoms)
    if (seen := subject.symptoms(PrecisionNotice.SLOW_KERNEL_FORCED)) and not failed:
        method = seen[0].details["method"]
        yield Alarm(
            WARNING,
            CERTAIN,
            f"--quantization {method} forces the slow {method.upper()} kernels, where Marlin would run",
            "The Marlin kernels read the same checkpoint, and give more throughput, most of all in large batches.",
            f"Remove --quantization, or set it to {method}_marlin.",
            [*seen, quantisation_flag(subject.facts)[0]],
        )
