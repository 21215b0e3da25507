"""This release of the runtime does not support the GPU's generation.

TensorRT-LLM dropped Volta in 0.15, and has Blackwell from 0.17. vLLM needs Volta, its early V1 engine needs Ampere,
and it has Blackwell from 0.8. SGLang needs Turing. FastDeploy's packages are built for Ampere, Ada and Hopper.
A GPU that is only named in the text counts when something has failed, and no other generation is named.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.gpu_faults import capability_in, fault, generation, on
from inspectors.diagnosis.rule import ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.symptom import Symptom
from inspectors.facts.topics.environment import EnvSign
from inspectors.facts.topics.host import HostSign
from inspectors.facts.topics.precision import PrecisionSign

_V100, _BUILD = on("Tesla V100-SXM2-32GB"), "\ntrtllm-build --checkpoint_dir c"
_FASTDEPLOY = "\npython -m fastdeploy.entrypoints.openai.api_server --model m\n"
_UNDEFINED = "ImportError: /v/site-packages/fastdeploy/ops.so: undefined symbol: _Z8FusedMoeRKN6paddle6TensorE"
_OF_A_LIBRARY = r"_ZNK?(?:3c10|2at|5torch|6paddle|3phi|6common|St)|(?!_Z)"


def _kernels_not_loaded(subject: Subject) -> list[Symptom]:
    """A build for an old GPU leaves kernels out. A symbol that another library should supply is another fault."""
    symbols = subject.symptoms(EnvSign.SYMBOL_MISSING)
    own = [each for each in symbols if not re.match(_OF_A_LIBRARY, each.details.get("symbol", ""))]
    return [each for each in (*own, *subject.symptoms(HostSign.NO_KERNEL_IMAGE)) if not each.survived]


@rule(
    Scope.DEPLOYMENT,
    fires=[
        _V100 + "pip install tensorrt_llm==0.16.0" + _BUILD,
        on("NVIDIA GeForce RTX 5090") + "pip install tensorrt_llm==0.16.0" + _BUILD,
        _V100 + "python -m sglang.launch_server --model m",
        on("Tesla P40") + "vllm serve ./m --port 80",
        _V100 + "python -m fastdeploy.entrypoints.openai.api_server --model m",
        on("NVIDIA GeForce RTX 5090") + "python -m fastdeploy.entrypoints.openai.api_server --model m",
        "我的显卡是2080ti，启动失败" + _FASTDEPLOY + _UNDEFINED,
        "We have 2xT4." + _FASTDEPLOY + _UNDEFINED,
        "On a P40:\nvllm serve ./m --port 80\nRuntimeError: CUDA error: no kernel image is available for execution",
        "RuntimeError: SGLang only supports sm75 and above.",
        "NotImplementedError: VLLM_USE_V1=1 is not supported with Compute Capability < 8.0.",
        "[TRT] [E] Error Code 9: API Usage Error (Target GPU SM 70 is not supported by this TensorRT release.)",
    ],
    silent=[
        "It ran on a V100, and now fails on an A100." + _FASTDEPLOY + _UNDEFINED,
        "Our old V100 is gone." + _FASTDEPLOY,
        on("NVIDIA A100-SXM4-80GB") + "Our old V100 is gone." + _FASTDEPLOY + _UNDEFINED,
        _V100 + "pip install tensorrt_llm==0.12.0" + _BUILD,
        _V100 + _BUILD,
        _V100 + "vllm serve ./m --port 80",
    ],
    sources=["https://docs.nvidia.com/deeplearning/tensorrt/latest/getting-started/release-notes-10/10.4.0.html"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if not (found := fault(subject, PrecisionSign.GPU_TOO_OLD, PrecisionSign.GPU_TOO_NEW)):
        return
    least, since, before = capability_in(found.detail("least")), found.detail("since"), found.detail("before")
    needs = f"compute capability {least:.1f} ({generation(least)}) or more" if least else "a newer generation"
    what, why = found.subject.runtime, f"Its kernels are built for {needs}."
    if found.sign is PrecisionSign.GPU_TOO_NEW and since and not before:
        why = "Its packages hold kernels for compute capability 8.0 to 9.0 (Ampere, Ada and Hopper) only."
        fix = "Build it from source for this GPU, with CUDA 12.8 or later, if you have not. Or use one of those GPUs."
    elif found.sign is PrecisionSign.GPU_TOO_NEW:
        why = "The release is older than the GPU, and has no kernels for it."
        fix = f"Upgrade to {f'{before} or later' if before else 'a current release'}, built with CUDA 12.8 or later."
    elif setting := found.detail("setting"):
        what, fix = f"{setting}=1", f"Unset {setting}, or set it to 0, so that the older engine runs."
    elif found.capability == 7.0 and least != 8.0 and (since or not least):
        fix = (
            "Use an older release: Volta was removed in TensorRT-LLM 0.15 (Triton image 24.11) and TensorRT 10.5. "
            "Or move to a newer GPU."
        )
    else:
        fix = f"Move to a GPU with {needs}, or to a runtime that still supports this one."
    kernels = _kernels_not_loaded(subject) if found.sign is PrecisionSign.GPU_TOO_OLD else []
    severity, certainty = (ERROR, LIKELY) if kernels and found.doubted else found.grade
    yield Alarm(
        severity,
        certainty,
        f"{found.gpu[0].upper()}{found.gpu[1:]} is not supported by {what}",
        why,
        fix,
        [*kernels, *found.evidence, found.subject.facts.version_fact],
        folds=[*found.lead_up, *kernels],
    )
