"""A GPU needs a reset.

It is an error when the driver says that the GPU cannot be used without one. Its memory and processes may still read as
usual. It is a note when only the repair of damaged memory, by row remapping or page retirement, waits for the reset.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.watch import gpu_name, physical_gpus, quote_gpu
from inspectors.diagnosis.examples.live import machine
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, error, info, rule
from inspectors.facts.live.readings import GpuFault


@rule(
    Scope.MACHINE,
    examples=[
        Example(machine({"faults": (GpuFault.NEEDS_RESET,)}), expect="GPU 0 cannot be used until it is reset"),
        Example(
            machine({"faults": (GpuFault.REPAIR_PENDING,)}), expect="GPU 0 has a memory repair that waits for a reset"
        ),
        Example(machine(), expect=None),
        Example(machine({"faults": lambda t: (GpuFault.NEEDS_RESET,) if t < 30 else ()}), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    for gpu in physical_gpus(subject):
        # The number inside a container need not be the host's.
        command = f"nvidia-smi -r -i {gpu.uuid or gpu.index}"
        how = f"every process on the GPU, including monitors, and run {command} as root, or reboot."
        if GpuFault.NEEDS_RESET in gpu.faults:
            yield error(
                title=f"{gpu_name(subject, gpu)} cannot be used until it is reset",
                explanation="The driver reports that the GPU needs a reset. Processes that use it fail or hang.",
                fix=f"Note the Xid lines in dmesg. Then stop {how}",
                evidence=[quote_gpu(subject, gpu, GpuFault.NEEDS_RESET.value)],
                about=gpu.label,
            )
        elif GpuFault.REPAIR_PENDING in gpu.faults:
            yield info(
                title=f"{gpu_name(subject, gpu)} has a memory repair that waits for a reset",
                explanation="The GPU has found damaged memory, and retires it at its next reset.",
                fix=f"When the GPU can be spared, stop {how}",
                evidence=[quote_gpu(subject, gpu, GpuFault.REPAIR_PENDING.value)],
                about=gpu.label,
            )
