"""The NVIDIA Container Toolkit refused to start the container.

Its hook, nvidia-container-cli, runs on the host before the container does. Its message says whether the host's driver,
the GPU asked for or the image is at fault.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.containers import failures
from inspectors.diagnosis.examples.containers import docker_run
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.containers import TOOLKIT_FAILED

HOOK_REFUSED = Message("invoking the NVIDIA Container Runtime Hook directly")

# What the message holds, the cause, and the fix.
_CAUSES = (
    (
        r"unsatisfied condition: cuda>=(?P<detail>[\d.]*\d)",
        "The image needs a driver that supports CUDA {}, and the host's driver is older",
        "Upgrade the host's NVIDIA driver, which takes a reboot, or use an image built for an older CUDA. "
        "NVIDIA_DISABLE_REQUIRE=1 skips the check, and helps only within one major version of CUDA.",
    ),
    (
        r"(?P<detail>[\w-]+): unknown device|unknown device id: (?P<id>[\w-]+)",
        "The container asks for GPU {}, which the host does not have",
        "Choose from the GPUs that nvidia-smi -L lists on the host, in --gpus, device_ids or NVIDIA_VISIBLE_DEVICES.",
    ),
    (
        r"libnvidia-ml\.so|cannot open shared object",
        "The container engine cannot find the host's NVIDIA driver libraries",
        "Install the NVIDIA driver on the host, so that nvidia-smi works there. If it does, use Docker Engine: Docker "
        "Desktop for Linux and the snap package cannot see the driver (docker context use default).",
    ),
    (
        r"driver not loaded|driver error|driver rpc error",
        "The host's NVIDIA driver is not loaded or does not answer",
        "Make nvidia-smi work on the host: reboot, or reinstall the driver for the running kernel, signed if Secure "
        "Boot is on. If it is only slow, turn persistence mode on with nvidia-smi -pm 1.",
    ),
    (
        r"no adapters were found",
        "WSL has no GPU to give to the container",
        "Install the NVIDIA driver in Windows, not inside WSL, then run wsl --update and wsl --shutdown.",
    ),
    (
        r"device rules|BPF_CGROUP_DEVICE|devices\.allow|cgroup",
        "The toolkit may not change the container's device cgroup, as under rootless Docker or LXC",
        "Run sudo nvidia-ctk config --set nvidia-container-cli.no-cgroups --in-place, or request the GPUs through CDI.",
    ),
    (
        r"file exists",
        "The image holds driver libraries of its own, where the toolkit mounts the host's",
        "Rebuild the image without the NVIDIA driver: delete its libnvidia-* and libcuda.so* under /usr/lib.",
    ),
    (
        r"nvml error: (?:unknown error|gpu is lost|gpu requires reset)",
        "One of the host's GPUs does not answer",
        "Look for Xid lines in dmesg, and reboot the host.",
    ),
)
_HOOK = "nvidia-container-cli: "


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            _HOOK + "requirement error: unsatisfied condition: cuda>=12.8, please update your driver",
            expect="The image needs a driver that supports CUDA 12.8",
        ),
        Example(
            _HOOK + "device error: 4: unknown device: unknown.",
            expect="The container asks for GPU 4, which the host does not have",
        ),
        Example(
            _HOOK + "initialization error: load library failed: libnvidia-ml.so.1: cannot open shared object file",
            expect="The container engine cannot find the host's NVIDIA driver libraries",
        ),
        Example(
            _HOOK + "initialization error: nvml error: driver not loaded: unknown",
            expect="The host's NVIDIA driver is not loaded or does not answer",
        ),
        Example(
            _HOOK + "mount error: mount operation failed",
            expect="The NVIDIA Container Toolkit stopped with this mount error",
        ),
        Example(
            "invoking the NVIDIA Container Runtime Hook directly (e.g. specifying the docker --gpus flag) is not "
            "supported",
            expect="This host's NVIDIA Container Toolkit takes GPUs through --runtime",
        ),
        Example(
            docker_run() + _HOOK + "initialization error: nvml error: driver/library version mismatch: unknown.",
            expect=None,
        ),
    ],
    sources=[
        "https://github.com/NVIDIA/nvidia-docker/issues/1688",
        "https://github.com/NVIDIA/nvidia-container-toolkit/issues/678",
        "https://github.com/NVIDIA/TensorRT-LLM/issues/799",
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    wrappers = failures(subject, "Error response from daemon|OCI runtime create failed")
    if seen := subject.symptoms(HOOK_REFUSED):
        yield error(
            title="This host's NVIDIA Container Toolkit takes GPUs through --runtime nvidia, not --gpus",
            explanation="In CDI mode, and on a Jetson, the toolkit refuses the hook that --gpus calls.",
            fix="Replace --gpus with --runtime nvidia -e NVIDIA_VISIBLE_DEVICES=all (in Compose, runtime: nvidia).",
            evidence=seen,
            folds=[each for each in wrappers if each not in seen],
        )
    if not (seen := subject.symptoms(TOOLKIT_FAILED)):
        return
    reason = seen[0].details["reason"]
    title = f"The NVIDIA Container Toolkit stopped with this {seen[0].details['stage']} error: {reason[:150]}"
    fix = "Check that nvidia-smi works on the host, then upgrade nvidia-container-toolkit and restart Docker."
    for pattern, cause, remedy in _CAUSES:
        if found := re.search(pattern, reason):
            title, fix = cause.format(*filter(None, found.groups())), remedy
            break
    why = "The toolkit checks the host's driver and GPUs before the container starts, so the server never ran."
    yield error(title=title, explanation=why, fix=fix, evidence=seen, folds=wrappers)
