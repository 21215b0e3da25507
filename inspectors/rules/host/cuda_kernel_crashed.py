"""A GPU kernel crashed, and nothing in the inputs says why.

An illegal memory access or a device-side assert is reported by a later, unrelated call, so the traceback misleads. The
rule reports it only when no other line names a cause, and says how to find it.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import last_resort
from inspectors.diagnosis.rule import POSSIBLE, Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.diagnosis.symptoms.general import CUDA_ILLEGAL_ACCESS

DEVICE_ASSERT = Message("device-side assert triggered", last_resort=True)
KERNEL_CRASHED = Message(
    Wording("an illegal instruction was encountered", pattern="(?P<crash>illegal instruction) was encountered"),
    Wording("unspecified launch failure", pattern="(?P<crash>unspecified launch failure)", not_prose=True),
    Wording("misaligned address", pattern="(?P<crash>misaligned address)", not_prose=True),
    last_resort=True,
)

_ILLEGAL = "RuntimeError: CUDA error: an illegal memory access was encountered\n"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example("RuntimeError: CUDA error: misaligned address", expect="A CUDA kernel crashed (misaligned address)"),
        Example(_ILLEGAL, expect="A CUDA kernel crashed (illegal memory access)"),
        Example(
            "RuntimeError: CUDA error: device-side assert triggered",
            expect="A CUDA kernel crashed (device-side assert triggered)",
        ),
        Example("RuntimeError: CUDA error: uncorrectable ECC error encountered\n" + _ILLEGAL, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (seen := last_resort(subject, DEVICE_ASSERT, KERNEL_CRASHED) + last_resort(subject, CUDA_ILLEGAL_ACCESS)):
        return
    if seen[0].message is DEVICE_ASSERT:
        crash = "device-side assert triggered"
        cause = (
            "an index out of range: a token id beyond the vocabulary, or a sequence longer than the "
            "model's position embeddings"
        )
        fix = "Check that the tokenizer is the model's own, and keep the length limit within the trained context."
    else:
        crash = seen[0].details.get("crash", "illegal memory access")
        cause = "a bug in one kernel of this release, at a certain batch size or length"
        fix = "Upgrade the runtime, or avoid that kernel with another attention backend or a smaller batch."
    yield error(
        certainty=POSSIBLE,
        title=f"A CUDA kernel crashed ({crash}), and the log does not show why",
        explanation=f"The usual cause is {cause}. CUDA reports it late, so the traceback may point elsewhere. The "
        "server must be restarted.",
        fix=f"Run once with CUDA_LAUNCH_BLOCKING=1 and CUDA graphs off to find the kernel. {fix}",
        evidence=seen,
    )
