"""Triton's compiler fails on a kernel, and the GPU is older than Ampere.

Recent releases of Triton support Volta and Turing only in part, and kernels that were written for newer GPUs then fail
to compile. On a newer or an unknown GPU the error stays unrecognised.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.gpu_generation import describe_gpu, gpu_capability
from inspectors.diagnosis.context.tracebacks import earlier_errors
from inspectors.diagnosis.examples.gpus import on_gpu
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.keys import Key

KERNEL_NOT_COMPILED = Message(
    "Error: PassManager::run failed",
    "Failed to compute parent layout for slice layout",
    "Unsupported conversion from f16 to f16",
    certainty=LIKELY,
)

_FAILED = "vllm serve a/b --dtype half\nRuntimeError: PassManager::run failed"


@rule(
    confirmed_by=[KERNEL_NOT_COMPILED],
    examples=[
        Example(on_gpu("Tesla T4") + _FAILED, expect="A Triton kernel does not compile for the Tesla T4 (Turing"),
        Example(on_gpu("NVIDIA H200") + _FAILED, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    capability = gpu_capability(subject)
    if subject.confirmed and capability and capability < 8.0:
        yield error(
            title=f"A Triton kernel does not compile for {describe_gpu(subject)}",
            explanation="Triton's compiler supports GPUs older than Ampere only in part. Prefix caching, chunked "
            "prefill, LoRA and mixtures of experts all use such kernels.",
            fix="Turn off prefix caching and chunked prefill. If it still fails, use an earlier release that came with "
            "Triton 3.2 or older, or an Ampere or newer GPU.",
            evidence=[subject.facts.get(Key.GPU_NAME)],
            folds=earlier_errors(subject, subject.confirmed),
        )
