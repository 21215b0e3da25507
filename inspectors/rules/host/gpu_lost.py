"""The driver has lost contact with a GPU.

NVML reports this when a GPU has fallen off the bus or is otherwise unreachable. Every process that uses it fails.
A GPU that is counted but cannot be opened is reported too, unless it is only a permission that is lacking.
"""

from collections.abc import Iterator

from inspectors.diagnosis.rule import LIKELY, Example, Problem, Scope, Subject, error, rule
from inspectors.facts.fact import Evidence
from inspectors.facts.live.readings import DriverState, Gpu, GpuFault, Machine


@rule(
    Scope.MACHINE,
    examples=[
        Example(
            Machine(0, DriverState.OK, gpus=(Gpu(0, "ok"), Gpu(1, "lost", message="NVML: GPU is lost"))),
            expect="GPU 1 is lost",
        ),
        Example(
            Machine(0, DriverState.OK, gpus=(Gpu(0, "failed", message="Unknown Error", faults=(GpuFault.NO_HANDLE,)),)),
            expect="The driver cannot open GPU 0",
        ),
        Example(Machine(0, DriverState.OK, gpus=(Gpu(0, "ok"), Gpu(1, "partial"), Gpu(2, "failed"))), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not subject.machine:
        return
    for gpu in subject.machine.gpus:
        if gpu.status == "lost":
            yield error(
                title=f"GPU {gpu.index} is lost",
                explanation="The driver can no longer reach it, so every process that uses it fails or hangs.",
                fix="Look for an Xid line in dmesg, move the work off this machine, and reboot it.",
                evidence=[Evidence(f"GPU {gpu.index}", None, gpu.message or "")],
            )
        elif GpuFault.NO_HANDLE in gpu.faults:
            yield error(
                certainty=LIKELY,
                title=f"The driver cannot open GPU {gpu.index}",
                explanation="It counts the GPU and cannot talk to it, as when one has fallen off the bus or lacks "
                "power.",
                fix="Run nvidia-smi on the host. If it fails there too, look for an Xid line in dmesg, check the GPU's "
                "power cables, and reboot. If it fails only in a container, recreate that.",
                evidence=[Evidence(f"GPU {gpu.index}", None, gpu.message or "")],
            )
