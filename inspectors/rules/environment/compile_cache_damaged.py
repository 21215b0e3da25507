"""The cache of compiled kernels is damaged, or several processes write to it at once.

An interrupted compilation leaves partial files. Servers that share the cache, above all over NFS, replace each other's.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule

COMPILE_CACHE_BAD = Message(
    "leading to a corrupted compilation artifact",
    "Bytes object is corrupted, checksum does not match",
    Wording("/torch_compile_cache/", pattern=r"Error: \[Errno (?:2|116)\]", not_warning=True),
    Wording("/.triton/cache/", pattern=r"Error: \[Errno (?:2|116)\]", not_warning=True),
)


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "RuntimeError: The most likely reason is a previous failure, leading to a corrupted compilation artifact.",
            expect="The cache of compiled kernels is corrupted",
        ),
        Example(
            "FileNotFoundError: [Errno 2] No such file or directory: '/root/.triton/cache/3f/kernel.cubin.tmp.pid_7'",
            expect="The cache of compiled kernels is corrupted",
        ),
        Example(
            "ValueError: x\nINFO Using cache directory: /root/.cache/vllm/torch_compile_cache/3f/rank_0_0\n",
            expect=None,
        ),
    ],
    sources=["https://github.com/vllm-project/vllm/issues/21858"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if seen := stopped_by(subject, COMPILE_CACHE_BAD):
        yield error(
            certainty=LIKELY,
            title="The cache of compiled kernels is corrupted, or is being written by several processes",
            explanation="An earlier compilation failed or was interrupted, or other servers share the folder.",
            fix="Delete the torch.compile and Triton caches (~/.cache/vllm/torch_compile_cache, ~/.triton/cache); the "
            "next start compiles again. Give each server its own VLLM_CACHE_ROOT and TRITON_CACHE_DIR on a local disk.",
            evidence=seen,
        )
