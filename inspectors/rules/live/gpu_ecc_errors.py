"""A GPU has had memory errors that ECC could not correct.

The count runs from when the driver was loaded. It is an error while it rises. Corrected errors harm no result, and are
not reported.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.watch import gpu_in, gpu_name, physical_gpus, quote_gpu
from inspectors.diagnosis.examples.live import machine
from inspectors.diagnosis.rule import ERROR, WARNING, Example, Problem, Scope, Subject, rule
from inspectors.facts.units import plural


@rule(
    Scope.MACHINE,
    examples=[
        Example(machine({"ecc_uncorrected": 2}), expect="GPU 0 has had 2 uncorrected ECC errors"),
        Example(
            machine({"ecc_uncorrected": lambda t: t // 20}), expect="GPU 0 has had 3 uncorrected ECC errors, and rising"
        ),
        Example(machine({"ecc_uncorrected": 0, "ecc_corrected": 40}), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    for gpu in physical_gpus(subject):
        if subject.host and (count := gpu.ecc_uncorrected):
            before = gpu_in(subject.host.window.recent[0], gpu).ecc_uncorrected
            rising = before is not None and before < count
            trend = ", and rising" if rising else ""
            yield Problem(
                severity=ERROR if rising else WARNING,
                title=f"{gpu_name(subject, gpu)} has had {plural(count, 'uncorrected ECC error')}{trend}",
                explanation="A process that touches the damaged memory is ended, and the GPU needs a reset to set it "
                "aside.",
                fix="Stop every process on the GPU, including monitors, and reset it or reboot. If errors recur, have "
                "it replaced.",
                evidence=[quote_gpu(subject, gpu, f"{count:,} uncorrected errors since the driver was loaded")],
                about=gpu.label,
            )
