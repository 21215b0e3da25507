"""The build uses CPU instructions that this processor lacks.

Paddle's wheels need AVX, and CPU builds of the runtimes often need AVX-512. Virtual machines hide both by default.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule

ILLEGAL_INSTRUCTION = Message(
    Wording(
        "Illegal instruction",
        pattern=r'^(?!.*(?:Xid|CUDA))^(?:(?>.*?(?:[:\]="]|\s\s|\t|\d/\d |\w\()).*|\W*)Illegal instruction(?! (?:is|'
        r"means|or)\b)",
    ),
    "Signals.SIGILL",
    "Signal (4) received",
)


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "Illegal instruction (core dumped)", expect="The build uses CPU instructions that this processor lacks"
        ),
        Example(
            "CalledProcessError: Command 'x' died with <Signals.SIGILL: 4>.",
            expect="The build uses CPU instructions that this processor lacks",
        ),
        Example("RuntimeError: CUDA error: an illegal instruction was encountered", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if seen := stopped_by(subject, ILLEGAL_INSTRUCTION):
        yield error(
            certainty=LIKELY,
            title="The build uses CPU instructions that this processor lacks, such as AVX2 or AVX-512",
            explanation="The process dies with SIGILL, an illegal instruction, as soon as it reaches one.",
            fix="Compare the flags in lscpu with what the wheel or image needs. In a virtual machine, set the CPU type "
            "to host. Otherwise build from source on this machine, or use a newer CPU.",
            evidence=seen,
        )
