"""The NVIDIA driver is older than the CUDA that the image or the wheels were built with.

CUDA 12 needs driver 525 or later, and CUDA 13 needs 580. Within one major version most code runs on an older driver,
but kernels that are shipped as PTX do not, and the container toolkit refuses an image whose `cuda>=` condition is not
met. CUDA also says that the driver is "insufficient" when a container has no driver at all.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import failures_matching, stopped_by
from inspectors.diagnosis.context.machine import MajorMinor, major_minor
from inspectors.diagnosis.context.packages import package_list_applies
from inspectors.diagnosis.examples.machine import smi
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.diagnosis.symptoms.host import DRIVER_INSUFFICIENT, NO_DRIVER, NO_GPU
from inspectors.facts.fact import Facts
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.symptom import detail
from inspectors.facts.topics.containers import ContainerKey
from inspectors.facts.topics.host import HostKey
from inspectors.facts.versions import release

TOOLKIT_REFUSED = Message(
    Wording("nvidia-container-cli: requirement error: ", then=r".{0,300}unsatisfied condition: cuda>=\d")
)
IMAGE_BANNER = Message(
    Wording("was built for NVIDIA Driver Release ", then=r"(?P<release>[\d.]+) or later"), fails=False
)
PTX_TOO_NEW = Message(
    "compiled with an unsupported toolchain",
    "UnsupportedPtxVersion",
    "CUDA_ERROR_UNSUPPORTED_PTX_VERSION",
    "[CUDA]: device kernel image is invalid",
)

_DRIVER_BRANCHES: dict[MajorMinor, int] = {
    (11, 0): 450,
    (11, 2): 460,
    (11, 4): 470,
    (11, 6): 510,
    (11, 7): 515,
    (11, 8): 520,
    (12, 0): 525,
    (12, 1): 530,
    (12, 2): 535,
    (12, 3): 545,
    (12, 4): 550,
    (12, 5): 555,
    (12, 6): 560,
    (12, 7): 565,
    (12, 8): 570,
    (12, 9): 575,
    (13, 0): 580,
    (13, 1): 590,
}
"""The driver branch that came with each CUDA release."""

_PTX = "RuntimeError: CUDA error: the provided PTX was compiled with an unsupported toolchain.\n"
_IMAGE = "docker run --gpus all {}\n"
_INSUFFICIENT = "CUDA driver version is insufficient for CUDA runtime version"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "docker: Error response from daemon: failed to create task for container\nnvidia-container-cli: "
            "requirement error: unsatisfied condition: cuda>=12.8, please update your driver",
            expect="NVIDIA_DISABLE_REQUIRE=1",
        ),
        Example(
            "RuntimeError: The NVIDIA driver on your system is too old (found version 11040). Please update\n",
            expect="The NVIDIA driver, which supports CUDA 11.4",
        ),
        Example(
            "nvidia-container-cli: requirement error: unsatisfied condition: cuda>=12.8, please update your driver\n"
            + smi("NVIDIA L4"),
            expect="too old for the CUDA 12.8 that this image or wheel was built with",
        ),
        Example(_PTX + smi("NVIDIA L4"), expect="too old for the CUDA version that this image or wheel was built with"),
        Example(
            f"OSError: (External) CUDA error(35), {_INSUFFICIENT}.",
            expect="The NVIDIA driver is too old for the CUDA version",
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
            expect="too old for the CUDA 12.8 that this image or wheel was built with",
        ),
        Example(
            smi("NVIDIA GeForce RTX 4090")
            + _IMAGE.format("lmsysorg/sglang:v0.5.2-cu129 python3 -m sglang.launch_server"),
            expect="too old for the CUDA 12.9 that this image or wheel was built with",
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
    facts = subject.with_only_engine().facts
    seen = stopped_by(subject, DRIVER_INSUFFICIENT, PTX_TOO_NEW)
    if not subject.started:
        seen += subject.symptoms(IMAGE_BANNER)
    refusals = subject.symptoms(TOOLKIT_REFUSED)
    seen += refusals
    logged_cuda, logged_branch = detail(seen, "found"), detail(seen, "release")
    # PyTorch writes CUDA 11.4 as 11040.
    has = (int(logged_cuda) // 1000, int(logged_cuda) % 1000 // 10) if logged_cuda else _driver_cuda(facts)
    driver, built = facts.get(HostKey.DRIVER), facts.get(HostKey.IMAGE_CUDA) or facts.get(HostKey.TORCH_CUDA)
    needs = major_minor(str(built))
    if needs and has and needs <= has:
        needs = None
    if not seen and not (needs and has and _will_fail(subject, needs, has)):
        return
    is_ptx = any(each.message is PTX_TOO_NEW for each in seen)
    is_sure = bool(logged_cuda or logged_branch or refusals or is_ptx)
    if not is_sure and not needs and (HostKey.DRIVER_VISIBLE in facts or subject.symptoms(NO_DRIVER)):
        return

    name, older_cuda = f"NVIDIA driver {driver}" if driver else "The NVIDIA driver", "the CUDA that nvidia-smi shows"
    if has:
        name += f", which supports CUDA {has[0]}.{has[1]},"
        older_cuda = f"CUDA {has[0]}.{has[1]} or earlier"
    wanted = f"the CUDA {needs[0]}.{needs[1]}" if needs else "the CUDA version"
    why = "The driver comes from the host, whatever CUDA toolkit the image or the environment holds."
    if is_ptx:
        why = (
            "Some kernels are shipped as PTX, which the driver compiles, and it cannot read PTX from a newer "
            "CUDA toolchain."
        )
    elif not is_sure and not driver:
        why += " A container that was started without --gpus all gives the same error."
    branch = logged_branch or (_DRIVER_BRANCHES.get(needs) if needs else None)
    upgrade = f"Upgrade the host's driver to {branch} or later" if branch else "Upgrade the host's driver"
    fix = (
        f"{upgrade}, which needs a reboot. Or use an older image tag or wheels built for {older_cuda}. On data-centre "
        "GPUs you can instead install cuda-compat and put /usr/local/cuda/compat first in LD_LIBRARY_PATH."
    )
    folds = subject.symptoms(*NO_GPU)
    if refusals:
        why += " The NVIDIA Container Toolkit checks it before the container starts, so the server never ran."
        fix += " NVIDIA_DISABLE_REQUIRE=1 skips the toolkit's check, and helps only within one major version of CUDA."
        folds += failures_matching(subject, "Error response from daemon|OCI runtime create failed")
    yield error(
        certainty=CERTAIN if is_sure else LIKELY,
        title=f"{name} is too old for {wanted} that this image or wheel was built with",
        explanation=why,
        fix=fix,
        evidence=[*seen, driver, built],
        folds=folds,
    )


def _driver_cuda(facts: Facts) -> MajorMinor | None:
    """The newest CUDA that the host's driver runs without a compatibility library."""
    if stated := major_minor(facts.text(HostKey.DRIVER_CUDA)):
        return stated
    driver = release(facts.text(HostKey.DRIVER))
    return max((cuda for cuda, branch in _DRIVER_BRANCHES.items() if driver and branch <= driver[0]), default=None)


def _will_fail(subject: Subject, needs: MajorMinor, has: MajorMinor) -> bool:
    facts = subject.with_only_engine().facts
    if not facts.get(HostKey.IMAGE_CUDA):
        return needs[0] > has[0] and package_list_applies(subject)
    # On data-centre GPUs an image's compatibility library bridges the gap.
    if subject.started or "GeForce" not in str(facts.get(Key.GPU_NAME)):
        return False
    if needs[0] > has[0]:
        return True
    # Images on NVIDIA's plain CUDA base state a minor version, and from 12.8 make no exception for GeForce.
    image = facts.text(ContainerKey.IMAGE)
    if needs < (12, 8) or not image or "nvidia/" in image:
        return False
    return not subject.settings.get("NVIDIA_DISABLE_REQUIRE", Origin.ENVIRONMENT)
