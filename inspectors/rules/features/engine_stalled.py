"""A step, or a message between the server's processes, took longer than its timeout.

The timeout is seldom the cause: a kernel was being compiled, a prompt was very long, or a rank hung. This is reported
only when the log names no other cause.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "TimeoutError: RPC call to sample_tokens timed out.",
            expect="A worker did not finish one step in time, so the engine stopped",
        ),
        Example(
            "ERROR 10-30 11:47:32 async_llm_engine.py:656] Engine iteration timed out. This should never happen!",
            expect="One engine iteration took longer than its timeout",
        ),
        Example(
            "Health check failed. Server couldn't get a response from detokenizer for last 20 seconds.",
            expect="The scheduler produced no token for 20 seconds",
        ),
        Example(
            "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB\n"
            "TimeoutError: RPC call to execute_model timed out.",
            expect=None,
        ),
    ],
    sources=[
        "https://github.com/vllm-project/vllm/issues/37250",
        "https://github.com/vllm-project/vllm/issues/5901",
        "https://github.com/sgl-project/sglang/issues/22511",
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, FeatureSign.STALLED)
