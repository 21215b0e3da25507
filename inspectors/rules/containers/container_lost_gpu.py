"""A running container has lost its GPUs: NVML reports an unknown error inside it.

The toolkit's hook grants the devices behind systemd's back. With the systemd cgroup driver, a `systemctl
daemon-reload`, which package updates run too, rewrites the container's device rules without them.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.containers import container_of
from inspectors.diagnosis.context.failures import failures_matching
from inspectors.diagnosis.examples.containers import docker_run
from inspectors.diagnosis.rule import LIKELY, POSSIBLE, Example, Message, Problem, Scope, Subject, Wording, error, rule

SYSTEMD_RELOADED = Message(
    "systemctl daemon-reload",
    Wording("systemd[1]: Reloading", pattern=r"systemd\[1\]: Reloading(?:\.| requested)"),
    fails=False,
)
GPU_ACCESS_LOST = Message("Failed to initialize NVML: Unknown Error", "NVMLError_Unknown: Unknown Error")

_LOST = "Failed to initialize NVML: Unknown Error\n"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_LOST, expect="lost access to its GPUs"),
        Example(
            "gpu-1 systemd[1]: Reloading.\n" + _LOST,
            expect="The container has lost access to its GPUs after a systemd reload",
        ),
        Example("gpu-1 systemd[1]: Reloading.\n" + docker_run(), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if seen := subject.symptoms(GPU_ACCESS_LOST):
        reloads = subject.symptoms(SYSTEMD_RELOADED)
        title = "The container has lost access to its GPUs"
        if reloads:
            title += " after a systemd reload"
        yield error(
            certainty=LIKELY if reloads or container_of(subject) else POSSIBLE,
            title=title,
            explanation="A systemctl daemon-reload rewrites a running container's device cgroup and drops the GPUs. "
            "nvidia-smi still works on the host; if it does not, the fault is the driver's.",
            fix="Recreate the container. To prevent a repeat, request GPUs through CDI (--device nvidia.com/gpu=all), "
            "set Docker's native.cgroupdriver=cgroupfs, or create the /dev/char links with nvidia-ctk system "
            "create-dev-char-symlinks --create-all. If it fails from the very start, set no-cgroups = false in "
            "/etc/nvidia-container-runtime/config.toml.",
            evidence=[*seen, *(each.evidence for each in reloads[:2])],
            folds=failures_matching(subject, "No CUDA GPUs are|no CUDA-capable device|infer device type"),
        )
