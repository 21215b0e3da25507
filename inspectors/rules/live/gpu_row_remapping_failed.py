"""A GPU has failed to replace a damaged row of its memory with a spare one.

The GPU remembers this, whereas its count of ECC errors starts again when the driver is loaded. The DCGM exporter gives
it by default. NVML does not tell it of a GPU that has MIG slices.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.watch import gpu_name, physical_gpus, quote_gpu
from inspectors.diagnosis.examples.live import machine
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule, warning
from inspectors.facts.live.readings import GpuFault


@rule(
    Scope.MACHINE,
    examples=[
        Example(
            machine({"faults": (GpuFault.REMAP_FAILED,)}), expect="GPU 0 has damaged memory that it could not repair"
        ),
        Example(machine(), expect=None),
        Example(machine({"faults": (GpuFault.REPAIR_PENDING,)}), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    for gpu in physical_gpus(subject):
        if GpuFault.REMAP_FAILED in gpu.faults:
            yield warning(
                title=f"{gpu_name(subject, gpu)} has damaged memory that it could not repair",
                explanation="A row could not be remapped to a spare one, so ECC errors can recur after a reset.",
                fix="Move the workload off this GPU, and give its supplier the output of nvidia-smi -q -d "
                "ROW_REMAPPER.",
                evidence=[quote_gpu(subject, gpu, GpuFault.REMAP_FAILED.value)],
                about=gpu.label,
            )
