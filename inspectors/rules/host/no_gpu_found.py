"""The process finds no NVIDIA driver or no GPU.

The container was started without GPUs, `CUDA_VISIBLE_DEVICES` hides them, or the driver's kernel module is not loaded.
A server that needs no GPU prints the same warnings and then serves, which is not reported.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.context.machine import listed_gpus
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.machine import smi
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.host import DRIVER_INSUFFICIENT, NO_DEVICE, NO_DRIVER, NO_GPU_WARNING
from inspectors.facts.settings import Origin
from inspectors.facts.topics.host import HostKey

_BANNER = "WARNING: The NVIDIA Driver was not detected.  GPU functionality will not be available.\n"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example("RuntimeError: No CUDA GPUs are available", expect="The server cannot see any GPU or NVIDIA driver"),
        Example(
            "RuntimeError: Failed to infer device type, please set the environment variable",
            expect="The server cannot see any GPU or NVIDIA driver",
        ),
        Example(
            "RuntimeError: No accelerator (CUDA, XPU, HPU) is available.",
            expect="The server cannot see any GPU or NVIDIA driver",
        ),
        Example(
            "NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver.",
            expect="The NVIDIA driver is not loaded on the host",
        ),
        Example(
            f"docker run --gpus all a/b\n{_BANNER}RuntimeError: CUDA driver version is insufficient for CUDA runtime\n",
            expect="The server cannot see any GPU or NVIDIA driver",
        ),
        Example(
            "CUDA_VISIBLE_DEVICES=4 vllm serve a/b\nRuntimeError: No CUDA GPUs are available\n" + smi("NVIDIA L4"),
            expect="CUDA_VISIBLE_DEVICES=4 hides every GPU from the server",
        ),
        Example(_BANNER + triton_log("Started HTTPService at 0.0.0.0:8000", level="I"), expect=None),
        Example(_BANNER + "KeyError: 'x'\n", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    no_driver_banner = subject.facts.get(HostKey.DRIVER_VISIBLE)
    seen = stopped_by(subject, NO_DRIVER, NO_DEVICE)
    if no_driver_banner:
        seen += stopped_by(subject, DRIVER_INSUFFICIENT)
    if not seen:
        return
    gpus, visible = listed_gpus(subject), subject.settings.get("CUDA_VISIBLE_DEVICES", Origin.ENVIRONMENT)
    if visible and _hides_all(visible.text, len(gpus)):
        title = f"CUDA_VISIBLE_DEVICES={visible.text} hides every GPU from the server"
        why = "GPUs are numbered from 0, and inside a container only those that it was given are counted."
        fix = "Set CUDA_VISIBLE_DEVICES=0, or unset it."
    elif any("NVIDIA-SMI" in each.evidence.text or "not loaded" in each.evidence.text.lower() for each in seen):
        title = "The NVIDIA driver is not loaded on the host"
        why = "Its kernel module is missing after a kernel upgrade, was never installed, or is blocked by Secure Boot."
        fix = (
            "Run modprobe nvidia. If that fails, install the running kernel's headers, reinstall the driver (dkms "
            "autoinstall), sign the module or turn Secure Boot off, and reboot."
        )
    else:
        title = "The server cannot see any GPU or NVIDIA driver"
        why = (
            "nvidia-smi lists a GPU, so it is not being passed to this process."
            if gpus
            else "Either no GPU was passed to its container, or the machine has no working NVIDIA driver."
        )
        fix = (
            "Start the container with --gpus all (it needs the NVIDIA Container Toolkit); on Kubernetes, request "
            "nvidia.com/gpu. Check that nvidia-smi works where the server runs and that CUDA_VISIBLE_DEVICES is not "
            "empty. On a machine with no GPU, use the runtime's CPU build."
        )
    yield error(
        certainty=LIKELY,
        title=title,
        explanation=why,
        fix=fix,
        evidence=[*seen, no_driver_banner, visible],
        folds=subject.symptoms(NO_GPU_WARNING),
    )


def _hides_all(visible_devices: str, listed_count: int) -> bool:
    """CUDA stops reading the list at the first number that does not exist."""
    first = visible_devices.partition(",")[0].strip()
    if first in ("", "-1"):
        return True
    return first.isdecimal() and len(first) < 4 and 0 < listed_count <= int(first)
