"""Docker or containerd does not know the NVIDIA Container Toolkit.

The driver alone does not let a container use a GPU. The toolkit has to be installed and registered with the container
engine, and for CDI it has to have written its list of devices.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.containers import docker_run
from inspectors.diagnosis.rule import CERTAIN, ERROR, Alarm, Scope, Subject, rule
from inspectors.facts.topics.containers import (
    ContainerSign,
)

_DAEMON = "docker: Error response from daemon: "


@rule(
    Scope.DEPLOYMENT,
    fires=[
        _DAEMON + 'could not select device driver "" with capabilities: [[gpu]].',
        _DAEMON + "unknown or invalid runtime name: nvidia.",
        "Error: setting up CDI devices: unresolvable CDI devices nvidia.com/gpu=all",
        'Failed to create pod sandbox: no runtime for "nvidia" is configured',
    ],
    silent=[docker_run("--runtime nvidia --gpus all")],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if not (seen := subject.symptoms(ContainerSign.TOOLKIT_ABSENT)):
        return
    text = seen[0].evidence.text
    engine = "containerd" if "no runtime for" in text or "RuntimeClass" in text else "docker"
    step = (
        f"run sudo nvidia-ctk runtime configure --runtime={engine}, and restart {engine}, which stops its containers."
    )
    if "CDI" in text:
        step = "run sudo nvidia-ctk cdi generate --output=/etc/cdi/nvidia.yaml, again after each driver update."
    elif "runtime name" in text:
        step += " If --gpus all works already, just drop --runtime nvidia."
    elif "RuntimeClass" in text:
        step += " Then create the RuntimeClass nvidia, or remove runtimeClassName where NVIDIA's is the default."
    yield Alarm(
        ERROR,
        CERTAIN,
        "The NVIDIA Container Toolkit is not installed, or not registered with the container engine",
        "The container asks for a GPU, and the engine has no runtime or device list that can provide one.",
        f"Install nvidia-container-toolkit on the host, {step}",
        seen,
    )
