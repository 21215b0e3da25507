"""The server's flags are written where the container's program belongs.

Kubernetes' `command` replaces the image's entrypoint, unlike Compose's. Flags for the image's own server go in `args`.
The entrypoint of NVIDIA's images runs whatever follows the image, so that has to begin with the server's name.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.containers import container_of
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.examples.containers import compose, pod
from inspectors.diagnosis.rule import CERTAIN, ERROR, Alarm, Scope, Subject, rule
from inspectors.facts.topics.containers import (
    ContainerSign,
    Platform,
)


@rule(
    Scope.DEPLOYMENT,
    fires=[
        pod().replace("args:", "command:"),
        compose("gpus: all", "entrypoint: --model org/model"),
        "/opt/entrypoint.sh: line 9: exec: --: invalid option",
    ],
    silent=[pod(), pod("command: [vllm, serve]"), compose("gpus: all", "command: --model org/model")],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if (container := container_of(subject)) and (flag := container.flag_as_program):
        wrong, right = ("command", "args") if container.platform is Platform.KUBERNETES else ("entrypoint", "command")
        seen = subject.symptoms(ContainerSign.PROGRAM_ABSENT)
        yield Alarm(
            ERROR,
            CERTAIN,
            f"The container's {wrong} begins with the flag {flag.text}, not with a program",
            f"{wrong} replaces the image's entrypoint, so the flag is looked up as an executable and is not found.",
            f"Move the flags from {wrong} to {right}.",
            [*seen, flag],
            Edit(flag, rf"\b{wrong}:", f"{right}:", above=1),
            folds=seen,
        )
    elif seen := subject.symptoms(ContainerSign.PROGRAM_IS_A_FLAG):
        yield Alarm(
            ERROR,
            CERTAIN,
            "The container's command begins with a flag, not with a program",
            "This image's entrypoint starts no server of its own. It runs the words that follow the image's name.",
            "Write the server's program, such as tritonserver or trtllm-serve, between the image and its flags.",
            seen,
        )
