"""A GPU has failed to replace a damaged row of its memory with a spare one.

The GPU remembers this, whereas its count of ECC errors starts again when the driver is loaded. The DCGM exporter gives
it by default. NVML does not tell it of a GPU that has MIG slices.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.watch import boards, called, quote_gpu
from inspectors.diagnosis.examples.live import machine
from inspectors.diagnosis.rule import CERTAIN, WARNING, Alarm, Scope, Subject, rule
from inspectors.facts.live.readings import GpuFault


@rule(
    Scope.MACHINE,
    fires=[machine({"faults": (GpuFault.REMAP_FAILED,)})],
    silent=[machine(), machine({"faults": (GpuFault.REPAIR_PENDING,)})],
)
def check(subject: Subject) -> Iterator[Alarm]:
    for gpu in boards(subject):
        if GpuFault.REMAP_FAILED in gpu.faults:
            yield Alarm(
                WARNING,
                CERTAIN,
                f"{called(subject, gpu)} has damaged memory that it could not repair",
                "A row could not be remapped to a spare one, so ECC errors can recur after a reset.",
                "Move the work off it, and give its supplier the output of nvidia-smi -q -d ROW_REMAPPER.",
                [quote_gpu(subject, gpu, GpuFault.REMAP_FAILED.value)],
                about=gpu.label,
            )
