"""A process that is no model server shares a server's GPU.

It is reported from 1 GiB. Sharing can be meant, so it is a warning only when the GPU has less than 1 GiB free, or is
nearly full while the server is short of cache. A process whose name cannot be seen is not judged.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.watch import gpu_uses, has_stayed, quote_gpu
from inspectors.diagnosis.examples.live import machine, worker
from inspectors.diagnosis.rule import INFO, WARNING, Example, Problem, Scope, Subject, rule
from inspectors.facts.live.health import State
from inspectors.facts.live.readings import GpuProcess
from inspectors.facts.units import GIB, format_bytes

_NOTEBOOK = GpuProcess(77, "python ipykernel_launcher", 19 * GIB)


@rule(
    Scope.MACHINE,
    examples=[
        Example(
            machine({"processes": (worker(60.5), _NOTEBOOK)}),
            expect="python ipykernel_launcher (pid 77) holds 19 GiB of GPU 0, beside vLLM",
        ),
        Example(machine({}, {"processes": (_NOTEBOOK,)}), expect=None),
        Example(machine({"processes": (worker(60), GpuProcess(77, "Xorg", GIB // 4))}), expect=None),
        Example(machine({"processes": (worker(60), GpuProcess(77, None, 19 * GIB))}), expect=None),
        Example(machine({"processes": lambda t: (worker(60), _NOTEBOOK) if t > 56 else (worker(60),)}), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    for use in gpu_uses(subject):
        gpu = use.gpu
        if not (server := next((each for each in use.servers if gpu.identity in each.held), None)):
            continue
        short = server.health and server.health.state is State.DROWNING and (gpu.used_share or 0) > 0.8
        tight = gpu.free_bytes is not None and gpu.free_bytes < GIB
        explanation = "That memory is lost to the server's KV cache, and the two share the GPU's time."
        if tight:
            explanation += f" Only {format_bytes(gpu.free_bytes)} is free."
        for process in use.others:
            large = (process.used_bytes or 0) >= GIB
            if large and process.name and not process.orphan_of and has_stayed(subject, gpu, process):
                yield Problem(
                    severity=WARNING if short or tight else INFO,
                    title=f"{process.name} (pid {process.pid}) holds {format_bytes(process.used_bytes)} of "
                    f"{gpu.label}, beside {server.name}",
                    explanation=explanation,
                    fix="If it is not meant to be there, stop it or move it to another GPU. The server takes the freed "
                    "memory only at its next start.",
                    evidence=[
                        quote_gpu(subject, gpu, f"pid {process.pid} {process.name}, {format_bytes(process.used_bytes)}")
                    ],
                    about=f"{gpu.label} pid {process.pid}",
                )
