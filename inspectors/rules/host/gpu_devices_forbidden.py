"""The process may not open the GPU's device files.

SELinux or the files' group is in the way, most often for a rootless container.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.context.machine import NO_GPU, smi
from inspectors.diagnosis.rule import ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.topics.host import HostSign


@rule(
    Scope.DEPLOYMENT,
    fires=["Failed to initialize NVML: Insufficient Permissions"],
    silent=[smi("NVIDIA L4")],
    sources=[
        "https://github.com/NVIDIA/nvidia-container-toolkit/issues/33",
        "https://github.com/NVIDIA/nvidia-container-toolkit/issues/210",
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if seen := stopped_by(subject, HostSign.GPU_FORBIDDEN):
        yield Alarm(
            ERROR,
            LIKELY,
            "The process has no permission to open /dev/nvidia*",
            "SELinux keeps containers from those files, and some distributions open them only to one group.",
            "Under SELinux, run setsebool -P container_use_devices on, or pass --security-opt label=disable, which "
            "lifts that container's confinement. Otherwise join the group that ls -l /dev/nvidiactl shows, and pass "
            "it on with --group-add (keep-groups for rootless Podman).",
            seen,
            folds=subject.symptoms(*NO_GPU),
        )
