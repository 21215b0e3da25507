"""Docker or containerd does not know the NVIDIA Container Toolkit.

The driver alone does not let a container use a GPU. The toolkit has to be installed and registered with the container
engine, and for CDI it has to have written its list of devices.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.containers import docker_run
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, error, rule

TOOLKIT_ABSENT = Message(
    "could not select device driver",
    "nknown or invalid runtime name: nvidia",
    "Unknown runtime specified nvidia",
    'no runtime for "nvidia" is configured',
    'RuntimeClass "nvidia" not found',
    "unresolvable CDI devices nvidia.com/gpu",
    "failed to discover GPU vendor from CDI",
    '"nvidia-container-runtime-hook": executable file not found',
    '"nvidia-container-runtime": executable file not found',
)

_DAEMON = "docker: Error response from daemon: "


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            _DAEMON + 'could not select device driver "" with capabilities: [[gpu]].', expect="stops its containers"
        ),
        Example(
            _DAEMON + "unknown or invalid runtime name: nvidia.",
            expect="stops its containers. If --gpus all works already",
        ),
        Example(
            "Error: setting up CDI devices: unresolvable CDI devices nvidia.com/gpu=all",
            expect="run sudo nvidia-ctk cdi generate --output=/etc/cdi/nvidia.yaml",
        ),
        Example(
            'Failed to create pod sandbox: no runtime for "nvidia" is configured',
            expect="configure --runtime=containerd, and restart containerd",
        ),
        Example(docker_run("--runtime nvidia --gpus all"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (seen := subject.symptoms(TOOLKIT_ABSENT)):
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
    yield error(
        title="The NVIDIA Container Toolkit is not installed, or not registered with the container engine",
        explanation="The container asks for a GPU, and the engine has no runtime or device list that can provide one.",
        fix=f"Install nvidia-container-toolkit on the host, {step}",
        evidence=seen,
    )
