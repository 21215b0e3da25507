"""This release of the runtime does not support the GPU's generation.

TensorRT-LLM dropped Volta in 0.15, and has Blackwell from 0.17. vLLM needs Volta, its early V1 engine needs Ampere,
and it has Blackwell from 0.8. SGLang needs Turing. FastDeploy's packages are built for Ampere, Ada and Hopper.
A GPU that is only named in the text counts when something has failed, and no other generation is named.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.failures import logged_failures
from inspectors.diagnosis.context.gpu_generation import (
    describe_gpu,
    generation,
    gpu_capability,
    on_mentioned_gpu,
    parse_capability,
)
from inspectors.diagnosis.context.gpu_limits import GpuLimit, GpuMismatch, gpu_mismatch
from inspectors.diagnosis.context.tracebacks import earlier_errors
from inspectors.diagnosis.examples.gpus import on_gpu
from inspectors.diagnosis.rule import (
    ERROR,
    LIKELY,
    POSSIBLE,
    WARNING,
    Example,
    Message,
    Problem,
    Subject,
    Wording,
    rule,
)
from inspectors.diagnosis.symptoms.environment import SYMBOL_MISSING_MESSAGE
from inspectors.diagnosis.symptoms.host import NO_KERNEL_IMAGE
from inspectors.facts.symptom import Symptom
from inspectors.facts.versions import Span

GPU_TOO_OLD = Message(
    Wording("SGLang only supports sm75 and above", pattern="sm(?P<least>75)", runtime="sglang"),
    Wording("Target GPU SM ", then=r"(?P<has>[3-7]\d) is not supported by this TensorRT"),
    Wording(
        " which is too old to be supported by the triton GPU compiler",
        pattern=r"Found (?P<gpu>.{1,60}?) which is too old(?:.*?Capability >= (?P<least>\d\.\d).*?capability "
        r"(?P<has>\d\.\d))?",
    ),
    Wording("FlashInfer requires GPUs with sm75 or higher", pattern="sm(?P<least>75)"),
)
TOO_OLD_FOR_V1 = Message(
    Wording("VLLM_USE_V1=1 is not supported with Compute Capability < ", then=r"(?P<least>\d\.\d)"), runtime="vllm"
)
GPU_TOO_NEW = Message(Wording("Target GPU SM ", then=r"(?P<has>1\d\d) is not supported by this TensorRT"))

_V100, _BUILD = on_gpu("Tesla V100-SXM2-32GB"), "\ntrtllm-build --checkpoint_dir c"
_FASTDEPLOY = "\npython -m fastdeploy.entrypoints.openai.api_server --model m\n"
_UNDEFINED = "ImportError: /v/site-packages/fastdeploy/ops.so: undefined symbol: _Z8FusedMoeRKN6paddle6TensorE"
_OF_A_LIBRARY = r"_ZNK?(?:3c10|2at|5torch|6paddle|3phi|6common|St)|(?!_Z)"

TOO_OLD = (
    GpuLimit("vllm", below=7.0),
    GpuLimit("sglang", below=7.5),
    GpuLimit("tensorrt-llm", below=7.0),
    GpuLimit("tensorrt-llm", below=7.5, releases=Span(since="0.15")),
    GpuLimit("fastdeploy", below=8.0, releases=Span(since="2.0"), warns_without_version=True),
)
TOO_NEW = (
    GpuLimit("vllm", lowest=10.0, releases=Span(before="0.8")),
    GpuLimit("tensorrt-llm", lowest=10.0, releases=Span(before="0.17")),
    GpuLimit("fastdeploy", lowest=10.0, releases=Span(since="2.0"), warns_without_version=True),
)


def _kernels_not_loaded(subject: Subject) -> list[Symptom]:
    """A build for an old GPU leaves kernels out. A symbol that another library should supply is another fault."""
    symbols = subject.symptoms(SYMBOL_MISSING_MESSAGE)
    own = [each for each in symbols if not re.match(_OF_A_LIBRARY, each.details.get("symbol", ""))]
    return [each for each in (*own, *subject.symptoms(NO_KERNEL_IMAGE)) if not each.survived]


def _too_old(subject: Subject, found: GpuMismatch, is_gpu_only_mentioned: bool = False) -> Problem:
    limit = found.limit
    least = parse_capability(subject.field("least")) or (limit.below if limit else None)
    needs = f"compute capability {least:.1f} ({generation(least)}) or more" if least else "a newer generation"
    was_dropped = not least or (least < 8.0 and limit and limit.releases.since)
    what = subject.runtime
    if subject.symptoms(TOO_OLD_FOR_V1):
        what, fix = "VLLM_USE_V1=1", "Unset VLLM_USE_V1, or set it to 0, so that the older engine runs."
    elif gpu_capability(subject) == 7.0 and was_dropped:
        fix = (
            "Use an older release: Volta was removed in TensorRT-LLM 0.15 (Triton image 24.11) and TensorRT 10.5. "
            "Or move to a newer GPU."
        )
    else:
        fix = f"Move to a GPU with {needs}, or to a runtime that still supports this one."
    kernels = _kernels_not_loaded(subject)
    severity, certainty = found.severity, found.certainty
    if is_gpu_only_mentioned or found.depends_on_version:
        severity, certainty = (ERROR, LIKELY) if kernels else (WARNING, POSSIBLE)
    return Problem(
        severity=severity,
        certainty=certainty,
        title=_title(subject, what),
        explanation=f"Its kernels are built for {needs}.",
        fix=fix,
        evidence=[*kernels, *found.evidence, subject.facts.version_fact],
        folds=[*earlier_errors(subject, subject.confirmed), *kernels],
    )


def _too_new(subject: Subject, found: GpuMismatch) -> Problem:
    fixed_in = found.limit.releases.before if found.limit else None
    if found.limit and not fixed_in:
        explanation = "Its packages hold kernels for compute capability 8.0 to 9.0 (Ampere, Ada and Hopper) only."
        fix = "Build it from source for this GPU, with CUDA 12.8 or later, if you have not. Or use one of those GPUs."
    else:
        target = f"{fixed_in} or later" if fixed_in else "a current release"
        explanation = "The release is older than the GPU, and has no kernels for it."
        fix = f"Upgrade to {target}, built with CUDA 12.8 or later."
    return Problem(
        severity=found.severity,
        certainty=found.certainty,
        title=_title(subject, subject.runtime),
        explanation=explanation,
        fix=fix,
        evidence=[*found.evidence, subject.facts.version_fact],
        folds=earlier_errors(subject, subject.confirmed),
    )


def _title(subject: Subject, software: str) -> str:
    gpu = describe_gpu(subject)
    return f"{gpu[0].upper()}{gpu[1:]} is not supported by {software}"


@rule(
    confirmed_by=[GPU_TOO_OLD, TOO_OLD_FOR_V1, GPU_TOO_NEW],
    examples=[
        Example(_V100 + "pip install tensorrt_llm==0.16.0" + _BUILD, expect="Volta was removed in TensorRT-LLM 0.15"),
        Example(
            on_gpu("NVIDIA GeForce RTX 5090") + "pip install tensorrt_llm==0.16.0" + _BUILD,
            expect="Upgrade to 0.17 or later",
        ),
        Example(_V100 + "python -m sglang.launch_server --model m", expect="is not supported by SGLang"),
        Example(
            on_gpu("Tesla P40") + "vllm serve ./m --port 80",
            expect="The Tesla P40 (Pascal, compute capability 6.1) is not supported by",
        ),
        Example(
            _V100 + "python -m fastdeploy.entrypoints.openai.api_server --model m",
            expect="is not supported by FastDeploy",
        ),
        Example(
            on_gpu("NVIDIA GeForce RTX 5090") + "python -m fastdeploy.entrypoints.openai.api_server --model m",
            expect="Build it from source for this GPU",
        ),
        Example(
            "我的显卡是2080ti，启动失败" + _FASTDEPLOY + _UNDEFINED,
            expect="The RTX 2080TI (Turing, compute capability 7.5) is not supported by",
        ),
        Example(
            "We have 2xT4." + _FASTDEPLOY + _UNDEFINED,
            expect="The T4 (Turing, compute capability 7.5) is not supported by FastDeploy",
        ),
        Example(
            "On a P40:\nvllm serve ./m --port 80\nRuntimeError: CUDA error: no kernel image is available for execution",
            expect="The P40 (Pascal, compute capability 6.1) is not supported by vLLM",
        ),
        Example("RuntimeError: SGLang only supports sm75 and above.", expect="This GPU is not supported by SGLang"),
        Example(
            "NotImplementedError: VLLM_USE_V1=1 is not supported with Compute Capability < 8.0.",
            expect="This GPU is not supported by VLLM_USE_V1=1",
        ),
        Example(
            "[TRT] [E] Error Code 9: API Usage Error (Target GPU SM 70 is not supported by this TensorRT release.)",
            expect="This GPU (Volta, compute capability 7.0) is not supported by the",
        ),
        Example("It ran on a V100, and now fails on an A100." + _FASTDEPLOY + _UNDEFINED, expect=None),
        Example("Our old V100 is gone." + _FASTDEPLOY, expect=None),
        Example(on_gpu("NVIDIA A100-SXM4-80GB") + "Our old V100 is gone." + _FASTDEPLOY + _UNDEFINED, expect=None),
        Example(_V100 + "pip install tensorrt_llm==0.12.0" + _BUILD, expect=None),
        Example(_V100 + _BUILD, expect=None),
        Example(_V100 + "vllm serve ./m --port 80", expect=None),
    ],
    sources=["https://docs.nvidia.com/deeplearning/tensorrt/latest/getting-started/release-notes-10/10.4.0.html"],
)
def check(subject: Subject) -> Iterator[Problem]:
    mentioned = on_mentioned_gpu(subject) if logged_failures(subject) else None
    if mentioned and (found := gpu_mismatch(mentioned, TOO_OLD, GPU_TOO_OLD, TOO_OLD_FOR_V1)) and found.limit:
        yield _too_old(mentioned, found, is_gpu_only_mentioned=True)
    elif found := gpu_mismatch(subject, TOO_OLD, GPU_TOO_OLD, TOO_OLD_FOR_V1):
        yield _too_old(subject, found)
    elif found := gpu_mismatch(subject, TOO_NEW, GPU_TOO_NEW):
        yield _too_new(subject, found)
