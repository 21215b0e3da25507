"""TensorRT-LLM's fused attention (context FMHA) is turned on in a form that this GPU has no kernels for.

Context FMHA needs Ampere in early releases. Paged context FMHA has no Volta kernels. FP8 context FMHA needs Hopper, or
Ada from 0.12.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.gpu_generation import describe_gpu
from inspectors.diagnosis.context.gpu_limits import PAGED_FMHA, GpuLimit, GpuMismatch, gpu_mismatch
from inspectors.diagnosis.context.tracebacks import earlier_errors
from inspectors.diagnosis.examples.common import trt_log
from inspectors.diagnosis.examples.gpus import on_gpu
from inspectors.diagnosis.rule import Example, Message, Problem, Subject, Wording, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.topics.precision import PrecisionKey
from inspectors.facts.versions import Span
from inspectors.facts.vocabulary import AnyKey

NO_FUSED_ATTENTION = Message(
    Wording(
        "Assertion failed: Unsupported architecture",
        pattern="Unsupported architecture.{0,300}(?:fmhaRunner|FusedMultiHead)",
    ),
    "Assertion failed: FMHA kernels are not found",
    runtime="tensorrt-llm",
)
NO_PAGED_ATTENTION = Message("Context FMHA is not supported on Volta", runtime="tensorrt-llm")
NO_FP8_ATTENTION = Message("FP8 FMHA cannot be enabled", runtime="tensorrt-llm")
_BUILD = "trtllm-build --checkpoint_dir c "

CONTEXT_FMHA = (
    GpuLimit("tensorrt-llm", PrecisionKey.FUSED_ATTENTION, "^on$", below=8.0, releases=Span(before="0.7")),
    GpuLimit(
        "tensorrt-llm",
        PrecisionKey.FUSED_ATTENTION,
        "^on$",
        lowest=7.5,
        below=8.0,
        releases=Span(before="0.8"),
        warns_without_version=True,
    ),
)
FP8_FMHA = (GpuLimit("tensorrt-llm", PrecisionKey.FP8_ATTENTION, "^on$", below=9.0, releases=Span(before="0.12")),)


def _problem(subject: Subject, found: GpuMismatch, key: AnyKey, kernel: str, explanation: str, fix: str) -> Problem:
    flag = subject.facts.get(key, Standing.CONFIGURED, Standing.REQUESTED)
    takes_value = flag and flag.evidence.text.endswith("enable")
    return Problem(
        severity=found.severity,
        certainty=found.certainty,
        title=f"{kernel} does not run on {describe_gpu(subject)}",
        explanation=explanation,
        fix=fix,
        evidence=[*found.evidence, flag],
        patch=edits.change(flag, "disable") if takes_value else edits.remove(flag),
        folds=earlier_errors(subject, subject.confirmed),
    )


@rule(
    confirmed_by=[NO_FUSED_ATTENTION, NO_PAGED_ATTENTION, NO_FP8_ATTENTION],
    examples=[
        Example(
            on_gpu("Tesla V100-SXM2-32GB") + _BUILD + "--use_paged_context_fmha enable",
            expect="Paged context FMHA does not run on the Tesla V100",
        ),
        Example(
            on_gpu("Tesla T4") + _BUILD + "--context_fmha enable",
            expect="Context FMHA (fused attention) does not run on the Tesla T4",
        ),
        Example(
            on_gpu("NVIDIA L40") + "pip install tensorrt_llm==0.11.0\n" + _BUILD + "--use_fp8_context_fmha enable",
            expect="FP8 context FMHA does not run on the NVIDIA L40",
        ),
        Example(
            trt_log("Assertion failed: Unsupported architecture (kernels/fmhaRunner.cpp:87)", level="ERROR"),
            expect="Context FMHA (fused attention) does not run on this GPU",
        ),
        Example(
            trt_log("Assertion failed: FP8 FMHA cannot be enabled on pre-Hopper Arch.", level="ERROR"),
            expect="FP8 context FMHA does not run on this GPU",
        ),
        Example(on_gpu("NVIDIA A10") + _BUILD + "--use_paged_context_fmha enable", expect=None),
        Example(on_gpu("Tesla T4") + _BUILD + "--context_fmha disable", expect=None),
    ],
    sources=[f"https://github.com/NVIDIA/TensorRT-LLM/issues/{number}" for number in (320, 1671, 1864, 2855)],
)
def check(subject: Subject) -> Iterator[Problem]:
    if found := gpu_mismatch(subject, CONTEXT_FMHA, NO_FUSED_ATTENTION):
        yield _problem(
            subject,
            found,
            key=PrecisionKey.FUSED_ATTENTION,
            kernel="Context FMHA (fused attention)",
            explanation="Its kernels exist for Ampere and newer GPUs, in float16 and bfloat16, and for the usual head "
            "sizes.",
            fix="Rebuild with --context_fmha disable (for build.py, leave out --enable_context_fmha). Long prompts "
            "then take more memory, and KV cache reuse and chunked context are lost.",
        )
    if found := gpu_mismatch(subject, PAGED_FMHA, NO_PAGED_ATTENTION):
        yield _problem(
            subject,
            found,
            key=Key.PAGED_FMHA,
            kernel="Paged context FMHA",
            explanation="It has no kernels for Volta, so the build or the engine's load stops with an assertion.",
            fix=f"Rebuild with {subject.spell(Key.PAGED_FMHA)} disable, and do without KV cache reuse and chunked "
            "context. To keep them, use an Ampere or newer GPU.",
        )
    if found := gpu_mismatch(subject, FP8_FMHA, NO_FP8_ATTENTION):
        yield _problem(
            subject,
            found,
            key=PrecisionKey.FP8_ATTENTION,
            kernel="FP8 context FMHA",
            explanation="It needs Hopper. Ada has it from release 0.12, and the RTX 50 series from 0.20.",
            fix=f"Rebuild with {subject.spell(PrecisionKey.FP8_ATTENTION)} disable; the weights stay FP8. Or upgrade, "
            "on a GPU that a later release supports.",
        )
