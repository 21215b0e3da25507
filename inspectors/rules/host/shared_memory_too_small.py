"""The container's shared memory is too small for its Python models.

Each instance of a Python model talks to Triton through a region in /dev/shm, and Docker gives a container 64 MB.
"""

from collections.abc import Iterator

from inspectors.facts.symptom import Sign
from inspectors.rules.examples import triton_log
from inspectors.rules.rule import ERROR, LIKELY, Alarm, Scope, Subject, rule


@rule(
    Scope.DEPLOYMENT,
    fires=[triton_log("Failed to increase the shared memory pool size for key 'region_1' to 134217728 bytes.")],
    silent=[triton_log("Started HTTPService at 0.0.0.0:8000", level="I")],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if seen := subject.symptoms(Sign.SHARED_MEMORY_FULL):
        yield Alarm(
            ERROR,
            LIKELY,
            "A Python model could not get shared memory",
            "Each instance of a Python model needs its own region in /dev/shm, and Docker's default is 64 MB in all.",
            "Start the container with --shm-size=2g or more. On Kubernetes, mount an emptyDir with medium: Memory "
            "at /dev/shm.",
            seen,
        )
