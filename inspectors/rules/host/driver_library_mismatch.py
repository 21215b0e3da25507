"""The loaded NVIDIA kernel module and the driver's libraries are different versions.

A package upgrade replaces the libraries at once, while the old module stays loaded until a reboot. Running servers go
on, and no new process or container can use the GPUs.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.diagnosis.symptoms.host import NO_GPU
from inspectors.facts.fact import Evidence
from inspectors.facts.live.readings import DriverState, Machine
from inspectors.facts.symptom import Sign
from inspectors.facts.topics.host import HostKey

DRIVER_MISMATCH = Message(
    Wording("Driver/library version mismatch", not_prose=True),
    Wording("driver/library version mismatch", not_prose=True),
    "NVRM: API mismatch",
    "NVMLError_LibRmVersionMismatch",
    "RM has detected an NVML/RM version mismatch",
)


@rule(
    Scope.DEPLOYMENT | Scope.MACHINE,
    supersedes=["cuda-compat-library-loaded"],
    examples=[
        Example(
            Machine(0, DriverState.MISMATCH, "NVML: Driver/library version mismatch"),
            expect="The NVIDIA kernel module and the driver's libraries are different versions",
        ),
        Example(
            "Failed to initialize NVML: Driver/library version mismatch\nNVML library version: 550.54\n",
            expect="The NVIDIA kernel module and the driver's libraries are different versions",
        ),
        Example(
            "nvidia-container-cli: initialization error: nvml error: driver/library version mismatch: unknown.",
            expect="The NVIDIA kernel module and the driver's libraries are different versions",
        ),
        Example(Machine(0, DriverState.ABSENT), expect=None),
        Example("NVRM version: NVIDIA UNIX x86_64 Kernel Module  535.161.07  Sat Feb 17", expect=None),
    ],
    sources=["https://github.com/NVIDIA/nvidia-container-toolkit/issues/394"],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen, machine = stopped_by(subject, DRIVER_MISMATCH), subject.machine
    live = Evidence("NVML", None, machine.message or "") if machine and machine.state is DriverState.MISMATCH else None
    if not (seen or live):
        return
    module, library = subject.facts.get(HostKey.KERNEL_MODULE), subject.facts.get(HostKey.NVML_LIBRARY)
    versions = f": {module} is loaded and {library} is installed" if module and library else ""
    yield error(
        title=f"The NVIDIA kernel module and the driver's libraries are different versions{versions}",
        explanation="This driver/library version mismatch follows a driver upgrade, often an unattended one, without a "
        "reboot. No new process or container can use the GPUs.",
        fix="Reboot the host. Or stop every GPU process and reload the modules: rmmod nvidia_uvm nvidia_drm "
        "nvidia_modeset nvidia, then modprobe nvidia. If it persists, two drivers are installed: purge both and "
        "install one.",
        evidence=[*seen, live, module, library],
        folds=subject.symptoms(*NO_GPU, Sign.ERROR),
    )
