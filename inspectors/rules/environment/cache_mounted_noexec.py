"""A kernel that was compiled at run time cannot be loaded, because its folder is mounted noexec.

Docker mounts a --tmpfs that way unless told otherwise, and hardened hosts do so with /tmp.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.facts.symptom import detail

NOT_EXECUTABLE = Message(
    Wording(
        "failed to map segment from shared object",
        pattern=r"(?<!\S)(?P<mapped>/(?:tmp/|\S{0,200}cache)\S{0,300}): failed to map",
        not_warning=True,
    )
)

_FAILED = "ImportError: {}: failed to map segment from shared object"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            _FAILED.format("/tmp/torchinductor_a/triton/0/cuda_utils.so"),
            expect="A compiled kernel cannot be loaded: its folder is mounted noexec",
        ),
        Example(
            _FAILED.format("/a/.triton/cache/b.so"),
            expect="A compiled kernel cannot be loaded: its folder is mounted noexec",
        ),
        Example(_FAILED.format("/usr/lib/libtorch_cuda.so"), expect=None),
    ],
    sources=["https://github.com/pytorch/pytorch/issues/123054"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if seen := stopped_by(subject, NOT_EXECUTABLE):
        yield error(
            certainty=LIKELY,
            title="A compiled kernel cannot be loaded: its folder is mounted noexec",
            explanation=f"The loader may not map {detail(seen, 'mapped')} as code.",
            fix="Mount the folder with exec (--tmpfs /tmp:exec), or point TMPDIR, TRITON_CACHE_DIR and "
            "TORCHINDUCTOR_CACHE_DIR at a file system that allows it.",
            evidence=seen,
        )
