"""A kernel that was compiled at run time cannot be loaded, because its folder is mounted noexec.

Docker mounts a --tmpfs that way unless told otherwise, and hardened hosts do so with /tmp.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.rule import ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.symptom import detail
from inspectors.facts.topics.environment import EnvSign

_FAILED = "ImportError: {}: failed to map segment from shared object"


@rule(
    Scope.DEPLOYMENT,
    fires=[_FAILED.format("/tmp/torchinductor_a/triton/0/cuda_utils.so"), _FAILED.format("/a/.triton/cache/b.so")],
    silent=[_FAILED.format("/usr/lib/libtorch_cuda.so")],
    sources=["https://github.com/pytorch/pytorch/issues/123054"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if seen := stopped_by(subject, EnvSign.NOT_EXECUTABLE):
        yield Alarm(
            ERROR,
            LIKELY,
            "A compiled kernel cannot be loaded: its folder is mounted noexec",
            f"The loader may not map {detail(seen, 'mapped')} as code.",
            "Mount the folder with exec (--tmpfs /tmp:exec), or point TMPDIR, TRITON_CACHE_DIR and "
            "TORCHINDUCTOR_CACHE_DIR at a file system that allows it.",
            seen,
        )
