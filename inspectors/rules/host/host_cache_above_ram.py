"""The swap space or host KV cache is larger than the host's RAM allows.

It is pinned memory, and every GPU's process takes its own. vLLM refuses more than 70% of RAM, and SGLang more than is
free.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.context.machine import fact, number
from inspectors.diagnosis.rule import CERTAIN, ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.symptom import detail
from inspectors.facts.topics.host import HostKey, HostSign, HostTrait
from inspectors.facts.units import GIB, format_bytes, parse_size

_MOST = 0.7
_RAM = "MemTotal: 33554432 kB\nvllm==0.9.1\n"


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "ValueError: Too large swap space. 16.00 GiB out of the 15.35 GiB total CPU memory is allocated for the swap",
        "ValueError: Not enough host memory available. Requesting 210.00 GB but only have 90.12 GB free.",
        "[TensorRT-LLM][ERROR] CUDA runtime error in ::cudaHostAlloc(ptr, n, cudaHostAllocDefault): out of memory",
        _RAM + "vllm serve a/b -tp 2 --swap-space 16\n",
    ],
    silent=[_RAM + "vllm serve a/b -tp 2 --swap-space 8\n"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    seen = stopped_by(subject, HostSign.HOST_CACHE_REFUSED, HostSign.PINNING_FAILED)
    ram, ranks = subject.facts.count(HostKey.RAM), int(number(subject, Key.TP) or 1)
    swap, asked = subject.facts.number(HostKey.SWAP_SPACE), detail(seen, "asked")
    foretold = swap and ram and swap * GIB * ranks > _MOST * ram and subject.has(HostTrait.CAPS_SWAP_SPACE)
    if ram and (detail(seen, "host_ram") or (foretold and not subject.started)):
        if asked and not fact(subject, Key.TP):
            ranks = max(round(parse_size(asked).bytes / GIB / (swap or 4)), 1)
        fitting = min(int(0.4 * ram / GIB / ranks), 4)
        yield Alarm(
            ERROR,
            CERTAIN,
            f"{asked or format_bytes((swap or 0) * GIB * ranks)} of swap space is more than 70% of the host's "
            f"{format_bytes(ram)} of RAM",
            "Swap space is CPU memory, and is reserved once for each GPU. It is 4 GiB a GPU unless it is set.",
            f"Set {subject.spell(HostKey.SWAP_SPACE)} to {fitting} or less. 0 is fine for most servers.",
            [*seen, subject.facts.get(HostKey.SWAP_SPACE), subject.facts.get(HostKey.RAM)],
            subject.set(HostKey.SWAP_SPACE, fitting),
        )
    elif asked:
        yield Alarm(
            ERROR,
            CERTAIN,
            f"The hierarchical cache asks for {asked} of host RAM, and {detail(seen, 'left')} is free",
            "Every rank allocates its own host cache, as a multiple of its KV pool on the GPU.",
            "Lower --hicache-ratio, or set --hicache-size so that it fits "
            f"{'in RAM once for each rank' if ranks == 1 else f'{ranks} times in RAM'}.",
            seen,
        )
    elif seen:
        cache = fact(subject, Key.HOST_CACHE)
        yield Alarm(
            ERROR,
            LIKELY,
            "Pinned host memory could not be allocated: this is the host's RAM, not the GPU's",
            "Host KV caches and transfer buffers are page-locked, once for each rank. WSL allows very little of that.",
            f"Lower {subject.spell(Key.HOST_CACHE)}{f' from {cache}' if cache else ''}, or give the host or container "
            "more RAM, and start it with --ulimit memlock=-1.",
            [*seen, cache],
        )
