"""Triton's compiler fails on a kernel, and the GPU is older than Ampere.

Recent releases of Triton support Volta and Turing only in part, and kernels that were written for newer GPUs then fail
to compile. On a newer or an unknown GPU the error stays unrecognised.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.gpu_faults import fault, on
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, error, rule
from inspectors.facts.topics.precision import PrecisionSign

KERNEL_NOT_COMPILED = Message(
    "Error: PassManager::run failed",
    "Failed to compute parent layout for slice layout",
    "Unsupported conversion from f16 to f16",
    sign=PrecisionSign.KERNEL_NOT_COMPILED,
)

_FAILED = "vllm serve a/b --dtype half\nRuntimeError: PassManager::run failed"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(on("Tesla T4") + _FAILED, expect="A Triton kernel does not compile for the Tesla T4 (Turing"),
        Example(on("NVIDIA H200") + _FAILED, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    found = fault(subject, PrecisionSign.KERNEL_NOT_COMPILED)
    if found and (found.capability or 8) < 8:
        yield error(
            certainty=LIKELY,
            title=f"A Triton kernel does not compile for {found.gpu}",
            explanation="Triton's compiler supports GPUs older than Ampere only in part. Prefix caching, chunked "
            "prefill, LoRA and mixtures of experts all use such kernels.",
            fix="Turn off prefix caching and chunked prefill. If it still fails, use an earlier release that came with "
            "Triton 3.2 or older, or an Ampere or newer GPU.",
            evidence=found.evidence,
            folds=found.lead_up,
        )
