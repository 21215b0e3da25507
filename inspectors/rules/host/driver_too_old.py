"""The NVIDIA driver is older than the CUDA that the image or the wheels were built with.

CUDA 12 needs driver 525 or later, and CUDA 13 needs 580. Within one major version most code runs on an older driver,
but kernels that are shipped as PTX do not, and the container toolkit refuses an image whose `cuda>=` condition is not
met. CUDA also says that the driver is "insufficient" when a container has no driver at all.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.context.machine import DRIVERS, NO_GPU, Cuda, cuda, driver_cuda, fact, packages_decide, smi
from inspectors.diagnosis.rule import (
    CERTAIN,
    LIKELY,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    error,
    rule,
)
from inspectors.diagnosis.symptoms.containers import TOOLKIT_FAILED
from inspectors.diagnosis.symptoms.host import DRIVER_TOO_OLD_MESSAGE, NO_DRIVER
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.symptom import detail
from inspectors.facts.topics.containers import ContainerKey
from inspectors.facts.topics.host import HostKey

DRIVER_TOO_OLD = Message(
    Wording("was built for NVIDIA Driver Release ", then=r"(?P<release>[\d.]+) or later"), fails=False
)
PTX_TOO_NEW = Message(
    "compiled with an unsupported toolchain",
    "UnsupportedPtxVersion",
    "CUDA_ERROR_UNSUPPORTED_PTX_VERSION",
    "[CUDA]: device kernel image is invalid",
)

_PTX = "RuntimeError: CUDA error: the provided PTX was compiled with an unsupported toolchain.\n"
_IMAGE = "docker run --gpus all {}\n"
_INSUFFICIENT = "CUDA driver version is insufficient for CUDA runtime version"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "RuntimeError: The NVIDIA driver on your system is too old (found version 11040). Please update\n",
            expect="The NVIDIA driver, which supports CUDA 11.4",
        ),
        Example(
            "nvidia-container-cli: requirement error: unsatisfied condition: cuda>=12.8, please update your driver\n"
            + smi("NVIDIA L4"),
            expect="old for the CUDA 12.8 that this image or wheel was built with",
        ),
        Example(_PTX + smi("NVIDIA L4"), expect="too old for the CUDA version that this image or wheel was built with"),
        Example(
            f"OSError: (External) CUDA error(35), {_INSUFFICIENT}.",
            expect="The NVIDIA driver is too old for the CUDA version that this image or",
        ),
        Example(
            "ERROR: This container was built for NVIDIA Driver Release 560.35 or later, but\n"
            "       version 470.82.01 was detected and compatibility mode is UNAVAILABLE.\n",
            expect="NVIDIA driver 470.82.01, which supports CUDA 11.4",
        ),
        Example(
            smi("NVIDIA L4") + "torch==2.9.0+cu130\n",
            expect="too old for the CUDA 13.0 that this image or wheel was built with",
        ),
        Example(
            smi("NVIDIA GeForce RTX 4090") + _IMAGE.format("vllm/vllm-openai:v0.10.0 --model a/b"),
            expect="old for the CUDA 12.8 that this image or wheel was built with",
        ),
        Example(
            smi("NVIDIA GeForce RTX 4090")
            + _IMAGE.format("lmsysorg/sglang:v0.5.2-cu129 python3 -m sglang.launch_server"),
            expect="old for the CUDA 12.9 that this image or wheel was built with",
        ),
        Example(
            smi("NVIDIA GeForce RTX 4090") + _IMAGE.format("nvcr.io/nvidia/tritonserver:25.09-py3 tritonserver"),
            expect="too old for the CUDA 13.0 that this image or wheel was built with",
        ),
        Example(smi("NVIDIA L4") + "torch==2.8.0+cu128\n", expect=None),
        Example(smi("NVIDIA L4") + _IMAGE.format("vllm/vllm-openai:v0.10.0 --model a/b"), expect=None),
        Example(
            smi("NVIDIA GeForce RTX 4090") + _IMAGE.format("nvcr.io/nvidia/tritonserver:25.02-py3 tritonserver"),
            expect=None,
        ),
        Example(f"WARNING: The NVIDIA Driver was not detected.\nRuntimeError: {_INSUFFICIENT}\n", expect=None),
    ],
    sources=["https://github.com/vllm-project/vllm/pull/28305", "https://github.com/vllm-project/vllm/issues/31700"],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen = stopped_by(subject, DRIVER_TOO_OLD_MESSAGE, PTX_TOO_NEW)
    seen += [] if subject.started else subject.symptoms(DRIVER_TOO_OLD)
    found, branch = detail(seen, "found"), detail(seen, "release")
    has = (int(found) // 1000, int(found) % 1000 // 10) if found else driver_cuda(subject)
    driver, image = subject.facts.get(HostKey.DRIVER), fact(subject, HostKey.IMAGE_CUDA)
    built = image or subject.facts.get(HostKey.TORCH_CUDA)
    needs = cuda(str(built))
    if needs and has and needs <= has:
        needs = None
    refused = [each for each in subject.symptoms(TOOLKIT_FAILED) if "cuda>=" in each.evidence.text]
    refused = refused if needs and has else []
    seen += refused
    if not seen and not (needs and has and _will_fail(subject, needs, has)):
        return
    ptx = any(symptom.sign is PTX_TOO_NEW for symptom in seen)
    sure = bool(found or branch or refused or ptx)
    if not sure and not needs and (HostKey.DRIVER_VISIBLE in subject.facts or subject.symptoms(NO_DRIVER)):
        return
    least = branch or (needs and DRIVERS.get(needs))
    supports = f", which supports CUDA {has[0]}.{has[1]}," if has else ""
    wanted = f"the CUDA {needs[0]}.{needs[1]}" if needs else "the CUDA version"
    yield error(
        certainty=CERTAIN if sure else LIKELY,
        title=f"{f'NVIDIA driver {driver}' if driver else 'The NVIDIA driver'}{supports} is too old for {wanted} "
        "that this image or wheel was built with",
        explanation="Some kernels are shipped as PTX, which the driver compiles, and it cannot read PTX from a newer "
        "CUDA toolchain."
        if ptx
        else "The driver comes from the host, whatever CUDA toolkit the image or the environment holds."
        + ("" if sure or driver else " A container that was started without --gpus all gives the same error."),
        fix=f"Upgrade the host's driver{f' to {least} or later' if least else ''}, which needs a reboot. Or use an "
        "older image tag or wheels built for "
        f"{f'CUDA {has[0]}.{has[1]} or earlier' if has else 'the CUDA that nvidia-smi shows'}. On data-centre GPUs you "
        "can instead install cuda-compat and put /usr/local/cuda/compat first in LD_LIBRARY_PATH.",
        evidence=[*seen, driver, built],
        folds=[*subject.symptoms(*NO_GPU), *refused],
    )


def _will_fail(subject: Subject, needs: Cuda, has: Cuda) -> bool:
    if not fact(subject, HostKey.IMAGE_CUDA):
        return needs[0] > has[0] and packages_decide(subject)
    # On data-centre GPUs an image's compatibility library bridges the gap.
    if subject.started or "GeForce" not in str(fact(subject, Key.GPU_NAME)):
        return False
    # Images on NVIDIA's plain CUDA base state a minor version, and from 12.8 make no exception for GeForce.
    strict = needs >= (12, 8) and "nvidia/" not in str(fact(subject, ContainerKey.IMAGE) or "nvidia/")
    return needs[0] > has[0] or (strict and not subject.settings.get("NVIDIA_DISABLE_REQUIRE", Origin.ENVIRONMENT))
