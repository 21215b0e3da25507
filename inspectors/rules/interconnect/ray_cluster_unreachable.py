"""The server cannot join a Ray cluster.

None is running at the address, or its Ray or Python version differs from this process's.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.cluster import variable
from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.rule import CERTAIN, ERROR, Alarm, Scope, Subject, rule
from inspectors.facts.symptom import detail
from inspectors.facts.topics.interconnect import LinkSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "ConnectionError: Could not find any running Ray instance. Please specify the one to connect to",
        "RuntimeError: Version mismatch: The cluster was started with:\n    Ray: 2.9.0\n",
    ],
    silent=["INFO worker.py:1841 -- Started a local Ray instance.\nValueError: x\n"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if not (seen := stopped_by(subject, LinkSign.RAY_UNREACHABLE)):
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
    yield Alarm(ERROR, CERTAIN, title, why, fix, [*seen, variable(subject, "RAY_ADDRESS")])
