"""The limit on locked memory is too low for InfiniBand.

NCCL and UCX pin the buffers that they register for RDMA. A container inherits a limit of 64 KB or 8 MB.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.containers import advise, container_of, failures
from inspectors.diagnosis.examples.containers import docker_run
from inspectors.diagnosis.rule import ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.topics.containers import (
    ContainerSign,
)


@rule(
    Scope.DEPLOYMENT,
    fires=["NCCL WARN Call to ibv_reg_mr failed with error Cannot allocate memory"],
    silent=[docker_run("--gpus all --ulimit memlock=-1")],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if seen := subject.symptoms(ContainerSign.LOCKED_MEMORY):
        container, vague = container_of(subject), failures(subject, "unhandled system error|ncclSystemError")
        yield Alarm(
            ERROR,
            LIKELY,
            "RDMA cannot pin its buffers: the limit on locked memory (memlock) is too low",
            "InfiniBand and RoCE need their buffers locked in RAM, and ulimit -l allows too little.",
            advise(
                container,
                "Start the container with --ulimit memlock=-1, or set ulimit -l unlimited on a plain host.",
                "Set ulimits: {memlock: -1}.",
                "Add the capability IPC_LOCK to the container's securityContext.",
            ),
            seen,
            folds=vague,
        )
