"""The loaded NVIDIA kernel module and the installed libraries are from different driver versions.

This usually follows a driver upgrade without a reboot. Running servers go on, and no new process can use the GPUs.
"""

from collections.abc import Iterator

from inspectors.facts.fact import Evidence
from inspectors.facts.readings import DriverState, Machine
from inspectors.rules.rule import CERTAIN, ERROR, Alarm, Scope, Subject, rule


@rule(
    Scope.MACHINE,
    fires=[Machine(0, DriverState.MISMATCH, "NVML: Driver/library version mismatch")],
    silent=[Machine(0, DriverState.ABSENT)],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if subject.machine and subject.machine.state is DriverState.MISMATCH:
        yield Alarm(
            ERROR,
            CERTAIN,
            "The NVIDIA kernel module and libraries are from different driver versions",
            "This usually follows a driver upgrade without a reboot. No new process can use the GPUs.",
            "Reboot, or stop all GPU processes and reload the nvidia kernel modules.",
            [Evidence("NVML", None, subject.machine.message or "")],
        )
