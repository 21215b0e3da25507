"""A GPU kernel crashed, and nothing in the inputs says why.

An illegal memory access or a device-side assert is reported by a later, unrelated call, so the traceback misleads. The
rule speaks only when no other line names a cause, and says how to find it.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import last_resort, other_cause, stopped_by
from inspectors.diagnosis.rule import POSSIBLE, Example, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.general import CUDA_ILLEGAL_ACCESS

_ILLEGAL = "RuntimeError: CUDA error: an illegal memory access was encountered\n"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_ILLEGAL, expect="A CUDA kernel crashed (illegal memory access)"),
        Example(
            "RuntimeError: CUDA error: device-side assert triggered",
            expect="A CUDA kernel crashed (device-side assert triggered)",
        ),
        Example("RuntimeError: CUDA error: uncorrectable ECC error encountered\n" + _ILLEGAL, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen = [*last_resort(subject, "crash"), *stopped_by(subject, CUDA_ILLEGAL_ACCESS)]
    if not seen or other_cause(subject, CUDA_ILLEGAL_ACCESS):
        return
    crash = seen[0].details.get("crash", "illegal memory access")
    yield error(
        certainty=POSSIBLE,
        title=f"A CUDA kernel crashed ({crash}), and the log does not show why",
        explanation=(
            "The usual cause is an index out of range: a token id beyond the vocabulary, or a sequence longer than the "
            "model's position embeddings."
            if "assert" in crash
            else "The usual cause is a bug in one kernel of this release, at a certain batch size or length."
        )
        + " CUDA reports it late, so the traceback may point elsewhere. The server must be restarted.",
        fix="Run once with CUDA_LAUNCH_BLOCKING=1 and CUDA graphs off to find the kernel. "
        + (
            "Check that the tokenizer is the model's own, and keep the length limit within the trained context."
            if "assert" in crash
            else "Upgrade the runtime, or avoid that kernel with another attention backend or a smaller batch."
        ),
        evidence=seen,
    )
