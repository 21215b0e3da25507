"""The build uses CPU instructions that this processor lacks.

Paddle's wheels need AVX, and CPU builds of the runtimes often need AVX-512. Virtual machines hide both by default.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.rule import ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.topics.host import HostSign


@rule(
    Scope.DEPLOYMENT,
    fires=["Illegal instruction (core dumped)", "CalledProcessError: Command 'x' died with <Signals.SIGILL: 4>."],
    silent=["RuntimeError: CUDA error: an illegal instruction was encountered"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if seen := stopped_by(subject, HostSign.ILLEGAL_INSTRUCTION):
        yield Alarm(
            ERROR,
            LIKELY,
            "The build uses CPU instructions that this processor lacks, such as AVX2 or AVX-512",
            "The process dies with SIGILL, an illegal instruction, as soon as it reaches one.",
            "Compare the flags in lscpu with what the wheel or image needs. In a virtual machine, set the CPU type to "
            "host. Otherwise build from source on this machine, or use a newer CPU.",
            seen,
        )
