"""A GPU's used memory keeps growing.

An LLM server's memory is flat once it has warmed up. It is reported when use has risen in each quarter of at least two
minutes, or of a shorter watch, by 64 MiB in all, with the same processes on the GPU. One step is no growth, and neither
is a process in its first ten minutes. After two minutes it is a warning, if the GPU would be full within six hours.

On GH200, GB200 and GB300 the operating system manages the GPU's memory, and may use it too. There, growth does not
count if the listed processes have no part in it.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from statistics import linear_regression
from typing import Any

from inspectors.diagnosis.context.watch import gpu_in, gpu_name, gpu_uses, quote_gpu
from inspectors.diagnosis.examples.live import machine, worker
from inspectors.diagnosis.rule import INFO, LIKELY, POSSIBLE, WARNING, Example, Problem, Scope, Subject, rule
from inspectors.facts.live.readings import Gpu, GpuProcess, Machine
from inspectors.facts.live.window import Window
from inspectors.facts.units import MIB, format_bytes, format_seconds

MIN_SECONDS, WARM_UP, SOON = 120.0, 600.0, 6 * 3600.0
SPANS = (6 * 3600.0, 3600.0, 600.0, MIN_SECONDS)
MIN_GROWTH = 64 * MIB
LOADING = 100 * MIB
"""Bytes a second from which it is weights being loaded."""
_NUMA_NODE = re.compile(r"\b(?:GH200|GB200|GB300)\b")

Series = Sequence[tuple[float, Gpu]]


def _settled(window: Window[Machine], gpu: Gpu) -> Series:
    """Since its processes last changed, and the youngest had warmed up."""
    pids = {process.pid for process in gpu.processes}
    warm = max((process.started or 0 for process in gpu.processes), default=0) + WARM_UP
    series = ((reading.time, gpu_in(reading, gpu)) for reading in reversed(window.readings) if reading.time >= warm)
    measured = (item for item in series if item[1].used_bytes is not None)
    return list(takewhile(lambda item: {process.pid for process in item[1].processes} == pids, measured))[::-1]


def _growth(series: Series) -> float | None:
    """Bytes a second, if the least use of each fifth is above that of the one before."""
    times, used = [time for time, _ in series], [gpu.used_bytes or 0 for _, gpu in series]
    fifths: dict[int, int] = {}
    for time, size in zip(times, used, strict=True):
        fifth = min(int(5 * (time - times[0]) / (times[-1] - times[0])), 4)
        fifths[fifth] = min(size, fifths.get(fifth, size))
    if len(fifths) < 5 or fifths[4] - fifths[0] < MIN_GROWTH or any(b <= a for a, b in pairwise(fifths.values())):
        return None
    slope = linear_regression(times, used).slope
    return slope if 0 < slope < LOADING else None


def _grower(first: Gpu, last: Gpu) -> GpuProcess | None:
    """The process that grew most, if any did."""
    before = {process.pid: process.used_bytes or 0 for process in first.processes}
    gains = {process: (process.used_bytes or 0) - before[process.pid] for process in last.processes}
    return max((process for process, gain in gains.items() if gain > 0), key=gains.__getitem__, default=None)


def _holding(gib: Any) -> dict[str, Any]:
    return {"processes": lambda t: (worker(gib(t)),)}


@rule(
    Scope.MACHINE,
    examples=[
        Example(
            machine(_holding(lambda t: 70 + t / 500), seconds=600),
            expect="grows by 122.88 MiB a minute, and at that rate the GPU is full in 73 min",
        ),
        Example(machine(_holding(lambda t: 73 if t > 300 else 70), seconds=600), expect=None),
        Example(machine(_holding(lambda t: 70 + t % 100 / 50), seconds=600), expect=None),
        Example(machine(_holding(lambda t: 70 + t / 500), seconds=60), expect=None),
        Example(machine(_holding(lambda t: t / 2), seconds=140), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    for gpu in (use.gpu for use in gpu_uses(subject) if use.gpu.free_bytes is not None and not use.gpu.unified):
        assert subject.host
        window = subject.host.window
        settled = _settled(window, gpu)
        for series in ([item for item in settled if item[0] >= window.latest.time - span - 5] for span in SPANS):
            if not series or (seconds := series[-1][0] - series[0][0]) < window.needs(MIN_SECONDS):
                continue
            if not (slope := _growth(series)):
                continue
            first, left = series[0][1], (gpu.free_bytes or 0) / slope
            grower = _grower(first, gpu)
            if not grower and _NUMA_NODE.search(gpu.name or "") and any(each.used_bytes for each in gpu.processes):
                continue
            who = f"{grower.name or 'Process'} (pid {grower.pid})" if grower else None
            change = f"from {format_bytes(first.used_bytes)} to {format_bytes(gpu.used_bytes)}"
            yield Problem(
                severity=WARNING if left < SOON and seconds >= MIN_SECONDS else INFO,
                certainty=LIKELY if seconds >= WARM_UP - 5 else POSSIBLE,
                title=f"Memory use on {gpu_name(subject, gpu)} grows by {format_bytes(slope * 60)} a minute, and at "
                f"that rate the GPU is full in {format_seconds(max(left, 1))}",
                explanation=f"Used memory rose {change} in {format_seconds(seconds)}."
                + (f" {who} grew most." if who else ""),
                fix="Plan a restart before then. PyTorch's allocator also grows as larger batches arrive, and then "
                "levels off; a lower memory fraction leaves it room.",
                evidence=[quote_gpu(subject, gpu, f"used memory {change} over {len(series)} readings")],
                about=gpu.label,
            )
            break
