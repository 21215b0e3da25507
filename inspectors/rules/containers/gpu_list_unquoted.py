"""A list of GPUs is given to --gpus without its inner quotes.

Docker reads the value as comma-separated fields, so in `device=0,1` the 1 becomes a count of GPUs. The list needs
double quotes that reach Docker, inside the shell's own.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.containers import container_of
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.examples.containers import docker_run
from inspectors.diagnosis.rule import CERTAIN, ERROR, Alarm, Scope, Subject, rule
from inspectors.facts.topics.containers import (
    ContainerSign,
)


@rule(
    Scope.DEPLOYMENT,
    fires=[
        docker_run("--gpus device=0,1"),
        docker_run('--gpus "device=0,1"'),
        "docker: Error response from daemon: cannot set both Count and DeviceIDs on device request.",
    ],
    silent=[
        docker_run("--gpus '\"device=0,1\"'"),
        docker_run('--gpus \\"device=0,1\\"'),
        docker_run("--gpus device=1"),
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    container, seen = container_of(subject), subject.symptoms(ContainerSign.GPU_LIST_UNQUOTED)
    # If anything was logged, Docker took the command: the quotes were lost in pasting.
    written = container.unquoted_gpus if container and (seen or "log" not in subject.deployment.kinds) else None
    if seen or written:
        found = re.search(r"device=[\d,]+", written.text) if written else None
        yield Alarm(
            ERROR,
            CERTAIN,
            "Docker reads the list of GPUs as both device IDs and a count",
            "The value of --gpus is split at commas, unless it is in double quotes that the shell leaves in place.",
            f"Write --gpus '\"{found[0] if found else 'device=0,1'}\"'. In Compose, set count or device_ids, not both.",
            [*seen, written],
            Edit(written, r"""["']?(device=[\d,]+)["']?""", r"""'"\1"'""") if written else None,
        )
