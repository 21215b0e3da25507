"""The server may not start another thread.

Each worker starts a thread for every CPU core, several times over, which can reach a container's pids limit (2,048 by
default in Podman) or the user's process limit. Docker before 20.10.10 also blocks the system call that newer images
use for threads.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.containers import container_of
from inspectors.diagnosis.examples.containers import docker_run
from inspectors.diagnosis.rule import (
    ERROR,
    LIKELY,
    WARNING,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    rule,
)
from inspectors.facts.symptom import detail

THREAD_REFUSED = Message(
    Wording("pthread_create", then=r"[^\n]{0,60}(?P<reason>Resource temporarily unavailable|Operation not permitted)"),
    "RuntimeError: can't start new thread",
    "libgomp: Thread creation failed",
    "ThreadPoolBuildError {{ kind: IOError(Os {{ code: 11,",
)

_BLAS = "OpenBLAS blas_thread_init: pthread_create failed for thread 1 of 48: "


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            docker_run("--gpus all --pids-limit 512") + "RuntimeError: can't start new thread",
            expect="The server has reached the container's limit of 512 pids",
        ),
        Example(
            _BLAS + "Resource temporarily unavailable",
            expect="The server has reached its limit on processes and threads",
        ),
        Example(_BLAS + "Operation not permitted", expect="The container's seccomp profile forbids starting threads"),
        Example(docker_run("--gpus all --pids-limit 8192"), expect=None),
    ],
    sources=["https://github.com/vllm-project/vllm/issues/6295"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (seen := subject.symptoms(THREAD_REFUSED)):
        return
    container = container_of(subject)
    limit = container.pids if container and container.pids and container.pids.value else None
    title = "The server has reached " + (
        f"the container's limit of {limit.value} pids" if limit else "its limit on processes and threads"
    )
    why = "Every worker starts several threads for each CPU core, and all of them count."
    fix = (
        "Raise the limit: --pids-limit=-1, the kubelet's podPidsLimit, or ulimit -u outside a container. Or start "
        "fewer, with OMP_NUM_THREADS=4, OPENBLAS_NUM_THREADS=4 and RAYON_NUM_THREADS=4."
    )
    if detail(seen, "reason") == "Operation not permitted":
        title = "The container's seccomp profile forbids starting threads"
        why = "Images from Ubuntu 22.04 on use the clone3 system call, which old Docker releases block."
        fix = "Upgrade Docker to 20.10.10 or later. --security-opt seccomp=unconfined works too, with less isolation."
    severity = WARNING if all(each.survived for each in seen) else ERROR
    yield Problem(
        severity=severity,
        certainty=LIKELY,
        title=title,
        explanation=why,
        fix=fix,
        evidence=[*seen, limit and limit.evidence],
    )
