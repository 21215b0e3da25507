"""The server cannot join a Ray cluster.

None is running at the address, or its Ray or Python version differs from this process's.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.cluster import variable
from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.facts.symptom import detail

RAY_UNREACHABLE = Message(
    "Could not find any running Ray instance",
    "Failed to connect to GCS within",
    "Unable to connect to GCS (ray head)",
    Wording("Version mismatch: The cluster was started with", pattern="(?P<differs>Version)"),
)


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "ConnectionError: Could not find any running Ray instance. Please specify the one to connect to",
            expect="No Ray cluster answers at the configured address",
        ),
        Example(
            "RuntimeError: Version mismatch: The cluster was started with:\n    Ray: 2.9.0\n",
            expect="This node's Ray or Python version differs from the cluster's",
        ),
        Example("INFO worker.py:1841 -- Started a local Ray instance.\nValueError: x\n", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (seen := stopped_by(subject, RAY_UNREACHABLE)):
        return
    if detail(seen, "differs"):
        title = "This node's Ray or Python version differs from the cluster's"
        why, fix = "Ray needs both to be the same on every node.", "Use one image or environment on all nodes."
    else:
        title, why = (
            "No Ray cluster answers at the configured address",
            "The head is not running, or cannot be reached.",
        )
        fix = (
            "Run ray start --head first, and ray start --address=HEAD:6379 on the workers, with host networking and "
            "that "
            "port open. On one machine, unset RAY_ADDRESS or use the multiprocessing backend."
        )
    yield error(title=title, explanation=why, fix=fix, evidence=[*seen, variable(subject, "RAY_ADDRESS")])
