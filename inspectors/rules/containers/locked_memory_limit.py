"""The limit on locked memory is too low for InfiniBand.

NCCL and UCX pin the buffers that they register for RDMA. A container inherits a limit of 64 KB or 8 MB.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.containers import container_of, platform_advice
from inspectors.diagnosis.context.failures import failures_matching
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule

LOCKED_MEMORY = Message(
    Wording(
        "Cannot allocate memory",
        pattern=r"ibv_(?:reg_mr|create_cq|create_qp)\w* failed[^\n]{0,40}Cannot allocate memory",
    ),
    "Please set max locked memory (ulimit -l)",
)


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "NCCL WARN Call to ibv_reg_mr failed with error Cannot allocate memory",
            expect="RDMA cannot pin its buffers",
        ),
        Example("NCCL WARN Call to ibv_reg_mr failed with error Invalid argument", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if seen := subject.symptoms(LOCKED_MEMORY):
        yield error(
            certainty=LIKELY,
            title="RDMA cannot pin its buffers: the limit on locked memory (memlock) is too low",
            explanation="InfiniBand and RoCE need their buffers locked in RAM, and ulimit -l allows too little.",
            fix=platform_advice(
                container_of(subject),
                "Start the container with --ulimit memlock=-1, or set ulimit -l unlimited on a plain host.",
                "Set ulimits: {memlock: -1}.",
                "Add the capability IPC_LOCK to the container's securityContext.",
            ),
            evidence=seen,
            folds=failures_matching(subject, "unhandled system error|ncclSystemError"),
        )
