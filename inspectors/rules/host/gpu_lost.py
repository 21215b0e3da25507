"""The driver has lost contact with a GPU.

NVML reports this when a GPU has fallen off the bus or is otherwise unreachable. Every process that uses it fails.
"""

from collections.abc import Iterator

from inspectors.facts.fact import Evidence
from inspectors.facts.readings import DriverState, Gpu, Machine
from inspectors.rules.rule import CERTAIN, ERROR, Alarm, Scope, Subject, rule


@rule(
    Scope.MACHINE,
    fires=[Machine(0, DriverState.OK, gpus=(Gpu(0, "ok"), Gpu(1, "lost", message="NVML: GPU is lost")))],
    silent=[Machine(0, DriverState.OK, gpus=(Gpu(0, "ok"), Gpu(1, "partial")))],
)
def check(subject: Subject) -> Iterator[Alarm]:
    for gpu in subject.machine.gpus if subject.machine else ():
        if gpu.status == "lost":
            yield Alarm(
                ERROR,
                CERTAIN,
                f"GPU {gpu.index} is lost",
                "The driver can no longer reach it, so every process that uses it fails or hangs.",
                "Look for an Xid line in dmesg, move the work off this machine, and reboot it.",
                [Evidence(f"GPU {gpu.index}", None, gpu.message or "")],
            )
