"""The cache of compiled kernels is damaged, or several processes write to it at once.

An interrupted compilation leaves partial files. Servers that share the cache, above all over NFS, replace each other's.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.rule import ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.topics.environment import EnvSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "RuntimeError: The most likely reason is a previous failure, leading to a corrupted compilation artifact.",
        "FileNotFoundError: [Errno 2] No such file or directory: '/root/.triton/cache/3f/kernel.cubin.tmp.pid_7'",
    ],
    silent=["ValueError: x\nINFO Using cache directory: /root/.cache/vllm/torch_compile_cache/3f/rank_0_0\n"],
    sources=["https://github.com/vllm-project/vllm/issues/21858"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if seen := stopped_by(subject, EnvSign.COMPILE_CACHE_BAD):
        yield Alarm(
            ERROR,
            LIKELY,
            "The cache of compiled kernels is corrupted, or is being written by several processes",
            "An earlier compilation failed or was interrupted, or other servers share the folder.",
            "Delete the torch.compile and Triton caches (~/.cache/vllm/torch_compile_cache, ~/.triton/cache); the next "
            "start compiles again. Give each server its own VLLM_CACHE_ROOT and TRITON_CACHE_DIR on a local disk.",
            seen,
        )
