"""CUDA refuses to open a GPU that is busy or unavailable.

In the compute mode `EXCLUSIVE_PROCESS`, which clusters often set, only one process may use a GPU. Servers run several.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.context.machine import listed_gpus
from inspectors.diagnosis.examples.machine import smi
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.host import DEVICE_BUSY

_BUSY = "RuntimeError: CUDA error: CUDA-capable device(s) is/are busy or unavailable\n"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_BUSY + smi("NVIDIA A10"), expect="although its compute mode lets processes share it"),
        Example(_BUSY, expect="The GPU is busy or unavailable"),
        Example(
            _BUSY + smi("NVIDIA A10", mode="E. Process"),
            expect="GPU 0 is in exclusive compute mode, so this process cannot open it",
        ),
        Example(
            smi("NVIDIA A10", mode="Prohibited"),
            expect="GPU 0 is in prohibited compute mode, so this process cannot open it",
        ),
        Example(smi("NVIDIA A10", mode="E. Process"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen, gpus = stopped_by(subject, DEVICE_BUSY), listed_gpus(subject)
    closed = [gpu for gpu in gpus if gpu.mode in ("exclusive", "prohibited")]
    if not seen and not (gpus and all(gpu.mode == "prohibited" for gpu in gpus)):
        return
    if closed:
        title = f"GPU {closed[0].number} is in {closed[0].mode} compute mode, so this process cannot open it"
        why = "Exclusive mode admits one process to a GPU, and prohibited mode none. A server runs several processes."
        fix = "Run nvidia-smi -c DEFAULT as root, or stop the process that holds the GPU."
    elif gpus and all(gpu.mode == "default" for gpu in gpus):
        title = "The GPU is unavailable, although its compute mode lets processes share it"
        why = "A crashed process has left it in a bad state, or a virtual GPU has no licence."
        fix = "Stop leftover processes (fuser -v /dev/nvidia*), then reset the GPU with nvidia-smi -r, or reboot."
    else:
        title = "The GPU is busy or unavailable: another process probably holds it in exclusive compute mode"
        why = "In that mode only one process may use a GPU. A GPU that a crash left in a bad state fails the same way."
        fix = (
            'If nvidia-smi shows "E. Process", run nvidia-smi -c DEFAULT as root or stop the other process. Otherwise '
            "reset the GPU with nvidia-smi -r, or reboot."
        )
    yield error(
        certainty=CERTAIN if closed else LIKELY,
        title=title,
        explanation=why,
        fix=fix,
        evidence=[*seen, *(gpu.evidence for gpu in closed[:2])],
    )
