"""A GPU's clocks are held down by heat or by the hardware.

Running at the power limit is normal under load, and is not reported.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.watch import gpu_in, gpu_name, physical_gpus, quote_gpu
from inspectors.diagnosis.examples.live import machine
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule, warning
from inspectors.facts.live.readings import Gpu
from inspectors.facts.units import format_seconds, listed


def _reasons(gpu: Gpu) -> list[str]:
    return [reason for reason in gpu.throttled or () if reason != "power cap"]


def _judge(subject: Subject, gpu: Gpu) -> Iterator[Problem]:
    if not (subject.host and (stretch := subject.host.window.stretch(lambda then: _reasons(gpu_in(then, gpu))))):
        return
    gpu = gpu_in(stretch.last, gpu)
    reasons, heat = listed(_reasons(gpu)), f", at {gpu.temperature_c} °C" if gpu.temperature_c else ""
    yield warning(
        title=f"{gpu_name(subject, gpu)} has been slowed by {reasons} for {format_seconds(stretch.seconds)}{heat}",
        explanation="Generation slows down, also on every rank that works in step with this GPU.",
        fix=f"Check its {'airflow and fans' if 'heat' in reasons else 'power supply, cables and cooling'}. "
        "nvidia-smi -q -d PERFORMANCE shows the reasons.",
        evidence=[quote_gpu(subject, gpu, f"throttled by {reasons}{heat}")],
        about=gpu.label,
        ongoing=stretch.ongoing,
    )


@rule(
    Scope.MACHINE,
    examples=[
        Example(
            machine({"throttled": ("power cap", "heat"), "temperature_c": 88}),
            expect="GPU 0 has been slowed by heat for 60 s, at 88 °C",
        ),
        Example(machine({"throttled": ("power cap",)}), expect=None),
        Example(machine({"throttled": lambda t: ("heat",) if t == 60 else ()}), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    for gpu in physical_gpus(subject):
        yield from _judge(subject, gpu)
