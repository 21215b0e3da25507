"""A worker still holds GPU memory after its server has gone.

When a server is killed, its workers can live on. They serve nothing, and the next start finds the GPU full.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.watch import gpu_uses, has_stayed, quote_gpu
from inspectors.diagnosis.examples.live import machine
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Scope, Subject, rule, warning
from inspectors.facts.live.readings import GpuProcess
from inspectors.facts.units import GIB, format_bytes, listed
from inspectors.runtimes import get_runtime

_ORPHAN = GpuProcess(77, "VLLM::Worker_TP0", 70 * GIB, orphan_of="vllm")


@rule(
    Scope.MACHINE,
    examples=[
        Example(machine({"processes": (_ORPHAN,)}), expect="A vLLM worker whose server has gone holds 70 GiB on GPU 0"),
        Example(machine(), expect=None),
        Example(machine({"processes": lambda t: (_ORPHAN,) if t > 56 else ()}), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    found = [
        (use.gpu, process)
        for use in gpu_uses(subject)
        for process in use.others
        if process.orphan_of and has_stayed(subject, use.gpu, process)
    ]
    if not found:
        return
    pids = list(dict.fromkeys(str(process.pid) for _, process in found))
    held = sum(process.used_bytes or 0 for _, process in found)
    runtimes = listed(sorted({get_runtime(process.orphan_of).title for _, process in found}))
    who = f"A {runtimes} worker whose server has gone holds"
    if len(pids) > 1:
        who = f"{len(pids)} {runtimes} workers whose server has gone hold"
    where = listed(list(dict.fromkeys(gpu.label for gpu, _ in found)))
    yield warning(
        certainty=LIKELY,
        title=f"{who} {format_bytes(held) if held else 'memory'} on {where}",
        explanation="An orphaned worker serves no requests, and a new server will not find that memory free.",
        fix=f"End it with kill {' '.join(pids)}, and with kill -9 if it stays.",
        evidence=[quote_gpu(subject, gpu, f"pid {p.pid} {p.name}, {format_bytes(p.used_bytes)}") for gpu, p in found],
    )
