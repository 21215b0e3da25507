"""The server's flags are written where the container's program belongs.

Kubernetes' `command` replaces the image's entrypoint, unlike Compose's. Flags for the image's own server go in `args`.
The entrypoint of NVIDIA's images runs whatever follows the image, so that has to begin with the server's name.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.containers import container_of
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.examples.containers import compose, pod
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.containers import PROGRAM_ABSENT
from inspectors.facts.topics.containers import Platform

PROGRAM_IS_A_FLAG = Message("exec: --: invalid option")


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(pod().replace("args:", "command:"), expect="The container's command begins with the flag --model"),
        Example(
            compose("gpus: all", "entrypoint: --model org/model"),
            expect="The container's entrypoint begins with the flag --model",
        ),
        Example(
            "/opt/entrypoint.sh: line 9: exec: --: invalid option",
            expect="The container's command begins with a flag, not with a program",
        ),
        Example(pod(), expect=None),
        Example(pod("command: [vllm, serve]"), expect=None),
        Example(compose("gpus: all", "command: --model org/model"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if (container := container_of(subject)) and (flag := container.flag_as_program):
        wrong, right = ("command", "args") if container.platform is Platform.KUBERNETES else ("entrypoint", "command")
        seen = subject.symptoms(PROGRAM_ABSENT)
        yield error(
            title=f"The container's {wrong} begins with the flag {flag.text}, not with a program",
            explanation=f"{wrong} replaces the image's entrypoint, so the flag is looked up as an executable and is "
            "not found.",
            fix=f"Move the flags from {wrong} to {right}.",
            evidence=[*seen, flag],
            patch=Edit(flag, rf"\b{wrong}:", f"{right}:", above=1),
            folds=seen,
        )
    elif seen := subject.symptoms(PROGRAM_IS_A_FLAG):
        yield error(
            title="The container's command begins with a flag, not with a program",
            explanation="This image's entrypoint starts no server of its own. It runs the words that follow the "
            "image's name.",
            fix="Write the server's program, such as tritonserver or trtllm-serve, between the image and its flags.",
            evidence=seen,
        )
