"""Another process freed GPU memory while the server measured its own.

vLLM sizes its KV cache from the free memory before and after a trial run, and stops if there is more afterwards.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.memory import vllm_log
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, error, rule

CHANGED_WHILE_PROFILING = Message("Error in memory profiling.", runtime="vllm")


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            vllm_log(
                "AssertionError: Error in memory profiling. Initial free memory 9.1 GiB, current free memory 12 GiB"
            ),
            expect="Another process on the same GPU released memory during the server's",
        ),
        Example(vllm_log("Memory profiling takes 1.20 seconds"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if seen := subject.symptoms(CHANGED_WHILE_PROFILING):
        yield error(
            title="Another process on the same GPU released memory during the server's memory profiling",
            explanation=f"{subject.runtime} compares the free memory before and after a trial run. A server that "
            "starts or stops beside it, or an earlier engine that is still being cleaned up, spoils the measurement.",
            fix="Start the instances one at a time, each after the last is ready, and wait for an old one to exit. Or "
            "give this one a GPU of its own with CUDA_VISIBLE_DEVICES.",
            evidence=seen,
        )
