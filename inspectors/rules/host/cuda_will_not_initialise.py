"""CUDA fails to start, although the driver is installed.

CUDA needs the `nvidia_uvm` module, which `nvidia-smi` does not. It is left broken by a suspend or a crash, and may not
be loaded at all when a container is the first to use the GPU. The error is then "unknown". Errors 2, 101, 304 and 500
can also come while CUDA lists the GPUs, before any setting of the server plays a part.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.context.machine import NO_GPU
from inspectors.diagnosis.rule import (
    LIKELY,
    POSSIBLE,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    error,
    rule,
)
from inspectors.facts.symptom import detail

CUDA_WILL_NOT_START = Message(
    " (error 999) ]]",
    "unable to get number of CUDA devices: unknown error",
    "CUDA unknown error - this may be due to",
    "CUDA driver initialization failed",
    Wording("CUDA initialization failure with error", pattern=r"with error:? 999\b"),
    Wording("Error 500: named symbol not found", pattern="(?P<old_toolkit>500)"),
    Wording("Error 101: invalid device ordinal", pattern="(?P<bad_list>101)"),
    Wording("Error 2: out of memory", pattern="cudaGetDeviceCount.*Error (?P<no_room>2):"),
    Wording(
        "OS call failed or operation not supported",
        pattern="^(?=.*(?:DeviceCount|cuInit|cudaSetDevice|number of CUDA devices)).*(?P<os_call>OS call) failed",
    ),
    Wording(" (error 304) ]]", pattern="(?P<os_call>304)"),
    Wording("CUDA initialization failure with error", pattern=r"error:? (?P<os_call>304)\b"),
)

_COUNTING = "RuntimeError: Unexpected error from cudaGetDeviceCount(). Error "
_BY_DETAIL = {
    "old_toolkit": (
        LIKELY,
        "under WSL, the container engine is too old for the Windows driver",
        "Error 500 is reported with drivers from 555 on. nvidia-smi still works in the container.",
        "Update Docker Desktop, or nvidia-container-toolkit where Docker runs inside WSL, and restart Docker.",
    ),
    "os_call": (
        POSSIBLE,
        "a system call of the driver fails (error 304), as when a sandbox forbids it",
        "The error does not name the call. In a container, the seccomp profile is one known cause.",
        "Start the container once with --security-opt seccomp=unconfined, which weakens its isolation. If that "
        "works, update the container engine or allow the call in its profile; strace -f shows which call fails.",
    ),
    "bad_list": (
        POSSIBLE,
        "the driver fails to list the GPUs (error 101)",
        "No GPU had been chosen yet, so the parallel sizes are not the cause. The error does not say what is.",
        "On the host, check that nvidia-smi -L lists every GPU, and look for NVRM lines in dmesg. Then reboot, or "
        "install the driver again.",
    ),
    "no_room": (
        POSSIBLE,
        "it reports no memory while it only lists the GPUs (error 2)",
        "Nothing of the model had been loaded, so its memory settings are not the cause. This is reported under WSL "
        "with four GPUs.",
        "Try fewer GPUs in CUDA_VISIBLE_DEVICES. Under WSL, calling torch.cuda.device_count() first has also helped.",
    ),
}
_UNKNOWN = (
    LIKELY,
    "the driver's nvidia_uvm module is not loaded or is in a bad state",
    "This follows a suspend, a GPU crash or a driver change. nvidia-smi does not use that module, so it may work.",
    "On the host, stop the GPU processes and run rmmod nvidia_uvm, then modprobe nvidia_uvm, or reboot; then "
    "restart the container. Set CUDA_VISIBLE_DEVICES before the program starts, not inside it.",
)


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "RuntimeError: CUDA unknown error - this may be due to an incorrectly set up environment",
            expect="CUDA cannot initialise: the driver's nvidia_uvm module is not loaded",
        ),
        Example(_COUNTING + "500: named symbol not found", expect="CUDA cannot initialise: under WSL"),
        Example(
            _COUNTING + "304: OS call failed or operation not supported on this OS",
            expect="CUDA cannot initialise: a system call of the driver fails (error 304)",
        ),
        Example(
            _COUNTING + "101: invalid device ordinal",
            expect="CUDA cannot initialise: the driver fails to list the GPUs (error 101)",
        ),
        Example(
            _COUNTING + "2: out of memory",
            expect="CUDA cannot initialise: it reports no memory while it only lists the",
        ),
        Example("RuntimeError: unknown error", expect=None),
        Example("RuntimeError: CUDA error: invalid device ordinal", expect=None),
        Example(
            "RuntimeError: cudaHostRegister failed: OS call failed or operation not supported on this OS", expect=None
        ),
    ],
    sources=[
        "https://github.com/jhj0517/Whisper-WebUI/issues/279",
        "https://github.com/abetlen/llama-cpp-python/issues/645",
        "https://github.com/pytorch/pytorch/issues/104152",
        "https://github.com/microsoft/WSL/issues/10269",
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if seen := stopped_by(subject, CUDA_WILL_NOT_START):
        certainty, cause, why, fix = next((row for name, row in _BY_DETAIL.items() if detail(seen, name)), _UNKNOWN)
        title = f"CUDA cannot initialise: {cause}"
        yield error(
            certainty=certainty, title=title, explanation=why, fix=fix, evidence=seen, folds=subject.symptoms(*NO_GPU)
        )
