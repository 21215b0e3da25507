"""The container is given no GPU.

Without --gpus, a device reservation or nvidia.com/gpu, neither the GPUs nor the driver's libraries appear inside. A
host whose default runtime is NVIDIA's hides the omission, so before launch this is a warning. On Kubernetes the same
errors come from a pod that has its GPU but does not run under the NVIDIA runtime class.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.containers import NEEDS_A_GPU, add_setting, container_of, platform_advice
from inspectors.diagnosis.context.failures import failures_matching
from inspectors.diagnosis.examples.containers import compose, docker_run, pod
from inspectors.diagnosis.rule import (
    CERTAIN,
    ERROR,
    LIKELY,
    WARNING,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    error,
    rule,
)
from inspectors.facts.topics.containers import Platform

NO_DRIVER_INSIDE = Message("The NVIDIA Driver was not detected", fails=False)

_NO_GPU_ERRORS = (
    r"infer device type|No CUDA GPUs are|no NVIDIA driver|no CUDA-capable device|libcuda\.so(?:\.1)?: cannot open"
    r"|libnvidia-ml\.so\S*: cannot open|NVML Shared Library Not Found|No accelerator \(|no GPUs are available"
    r"|driver version is insufficient|Device string must not be empty"
)
_OTHER_HARDWARE = re.compile(r"cpu|rocm|tpu|xpu|npu|gaudi|neuron|ascend")
_FAILED = "RuntimeError: Failed to infer device type\n"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(docker_run("--ipc=host"), expect="--gpus all to docker run"),
        Example(
            compose("command: --model org/model"),
            expect="Set gpus: all (Compose 2.30 or later), or reserve a device with driver",
        ),
        Example(
            docker_run("--ipc=host") + _FAILED,
            expect="--gpus all to docker run",
        ),
        Example(pod(gpus=0), expect="Set nvidia.com/gpu under resources.limits"),
        Example(pod() + "---\n" + _FAILED, expect="Set runtimeClassName: nvidia"),
        Example(
            "WARNING: The NVIDIA Driver was not detected.  GPU functionality will not be available.\n"
            "ImportError: libcuda.so.1: cannot open shared object file: No such file or directory",
            expect="Add --gpus all to docker run. In Compose: set gpus",
        ),
        Example(docker_run(), expect=None),
        Example(docker_run("--runtime nvidia"), expect=None),
        Example(docker_run("--rm", image="vllm/vllm-openai-cpu:v0.15.0"), expect=None),
        Example(
            docker_run("--rm", "tritonserver --model-repository=/m", "nvcr.io/nvidia/tritonserver:24.08-py3"),
            expect=None,
        ),
        Example(pod(), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    container, seen = container_of(subject), failures_matching(subject, _NO_GPU_ERRORS)
    image = container.image.value if container and container.image else None
    if subject.started or _OTHER_HARDWARE.search(image or ""):
        return
    banner = subject.symptoms(NO_DRIVER_INSIDE)
    request = container.gpus if container else None
    has_none = request.value == 0 if request else bool(container and container.whole)
    needs_one = container and container.launches and container.stock and subject.has(NEEDS_A_GPU)
    if (has_none and (seen or needs_one)) or (seen and banner and not request):
        why = "The GPUs and the driver's libraries (libcuda.so.1) appear only in a container that asks for them"
        fix = platform_advice(
            container,
            docker="Add --gpus all to docker run.",
            compose="Set gpus: all (Compose 2.30 or later), or reserve a device with driver: nvidia and capabilities: "
            "[gpu].",
            kubernetes="Set nvidia.com/gpu under resources.limits.",
        )
        yield Problem(
            severity=ERROR if seen else WARNING,
            certainty=CERTAIN if seen and has_none else LIKELY,
            title="The container is given no GPU",
            explanation=f"{why}." if seen else f"{why}, unless the host's default runtime is NVIDIA's.",
            fix=f"{fix} The host needs the NVIDIA Container Toolkit.",
            evidence=[*seen, *banner, container.evidence if container else None],
            patch=None if request else add_setting(container, "--gpus all", "gpus: all"),
            folds=seen,
        )
    elif seen and request and container and container.platform is Platform.KUBERNETES and not container.runtime_class:
        yield error(
            certainty=LIKELY,
            title="The pod asks for a GPU, but the driver is not visible inside its container",
            explanation="Unless NVIDIA's runtime is the node's default, a pod gets the driver's libraries only through "
            "its runtime class.",
            fix="Set runtimeClassName: nvidia in the pod's spec. On GKE, which mounts the driver itself, add "
            "/usr/local/nvidia/lib64 to LD_LIBRARY_PATH.",
            evidence=[*seen, request.evidence],
            folds=seen,
        )
