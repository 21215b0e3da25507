"""A list of GPUs is given to --gpus without its inner quotes.

Docker reads the value as comma-separated fields, so in `device=0,1` the 1 becomes a count of GPUs. The list needs
double quotes that reach Docker, inside the shell's own.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.containers import container_of
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.examples.containers import docker_run
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, error, rule

GPU_LIST_UNQUOTED = Message("cannot set both Count and DeviceIDs")


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(docker_run("--gpus device=0,1"), expect="Docker reads the list of GPUs as both device IDs and a count"),
        Example(
            docker_run('--gpus "device=0,1"'), expect="Docker reads the list of GPUs as both device IDs and a count"
        ),
        Example(
            "docker: Error response from daemon: cannot set both Count and DeviceIDs on device request.",
            expect="Docker reads the list of GPUs as both device IDs and a count",
        ),
        Example(docker_run("--gpus '\"device=0,1\"'"), expect=None),
        Example(docker_run('--gpus \\"device=0,1\\"'), expect=None),
        Example(docker_run("--gpus device=1"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    container, seen = container_of(subject), subject.symptoms(GPU_LIST_UNQUOTED)
    # If anything was logged, Docker took the command: the quotes were lost in pasting.
    written = container.unquoted_gpus if container and (seen or "log" not in subject.deployment.kinds) else None
    if seen or written:
        found = re.search(r"device=[\d,]+", written.text) if written else None
        yield error(
            title="Docker reads the list of GPUs as both device IDs and a count",
            explanation="The value of --gpus is split at commas, unless it is in double quotes that the shell leaves "
            "in place.",
            fix=f"Write --gpus '\"{found[0] if found else 'device=0,1'}\"'. In Compose, set count or device_ids, not "
            "both.",
            evidence=[*seen, written],
            patch=Edit(written, r"""["']?(device=[\d,]+)["']?""", r"""'"\1"'""") if written else None,
        )
