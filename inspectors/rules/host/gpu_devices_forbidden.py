"""The process may not open the GPU's device files.

SELinux or the files' group is in the way, most often for a rootless container.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.context.machine import NO_GPU, smi
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule

GPU_FORBIDDEN = Message(Wording("Failed to initialize NVML: Insufficient Permissions", not_warning=True, generic=True))


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "Failed to initialize NVML: Insufficient Permissions",
            expect="The process has no permission to open /dev/nvidia*",
        ),
        Example(smi("NVIDIA L4"), expect=None),
    ],
    sources=[
        "https://github.com/NVIDIA/nvidia-container-toolkit/issues/33",
        "https://github.com/NVIDIA/nvidia-container-toolkit/issues/210",
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if seen := stopped_by(subject, GPU_FORBIDDEN):
        yield error(
            certainty=LIKELY,
            title="The process has no permission to open /dev/nvidia*",
            explanation="SELinux keeps containers from those files, and some distributions open them only to one "
            "group.",
            fix="Under SELinux, run setsebool -P container_use_devices on, or pass --security-opt label=disable, which "
            "lifts that container's confinement. Otherwise join the group that ls -l /dev/nvidiactl shows, and pass "
            "it on with --group-add (keep-groups for rootless Podman).",
            evidence=seen,
            folds=subject.symptoms(*NO_GPU),
        )
