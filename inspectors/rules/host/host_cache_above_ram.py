"""The swap space or host KV cache is larger than the host's RAM allows.

It is pinned memory, and every GPU's process takes its own. vLLM refuses more than 70% of RAM, and SGLang more than is
free.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.facts.keys import Key
from inspectors.facts.symptom import detail
from inspectors.facts.topics.host import HostKey
from inspectors.facts.units import GIB, format_bytes, parse_size
from inspectors.facts.versions import Span

PINNING_FAILED = Message(
    Wording("cudaHostAlloc", then=".{0,200}(?:out of memory|OS call failed)"),
    Wording("cudaMallocHost", then=".{0,200}(?:out of memory|OS call failed)"),
    Wording("cudaHostRegister", then=".{0,200}(?:out of memory|OS call failed)"),
)
HOST_CACHE_REFUSED = Message(
    Wording(
        "Not enough host memory available. Requesting ",
        then=r"(?P<asked>\d+(?:\.\d+)? ?(?:[KMG]i?)?B) but only have (?P<left>-?\d+(?:\.\d+)? ?(?:[KMG]i?)?B)",
        runtime="sglang",
    ),
    Wording(
        "Too large swap space. ",
        then=r"(?P<asked>\d+(?:\.\d+)? ?(?:[KMG]i?)?B) out of the (?P<host_ram>\d+(?:\.\d+)? ?(?:[KMG]i?)?B)",
        runtime="vllm",
    ),
)
CAPS_SWAP_SPACE = {"vllm": Span(before="0.18")}
"""These releases refuse swap space above 70% of RAM."""

_MAX_SHARE_OF_RAM = 0.7
_DEFAULT_SWAP_GIB = 4
_RAM = "MemTotal: 33554432 kB\nvllm==0.9.1\n"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "ValueError: Too large swap space. 16.00 GiB out of the 15.35 GiB total CPU memory is allocated for the "
            "swap",
            expect="16.00 GiB of swap space is more than 70% of the host's 15.35 GiB of RAM",
        ),
        Example(
            "ValueError: Not enough host memory available. Requesting 210.00 GB but only have 90.12 GB free.",
            expect="The hierarchical cache asks for 210.00 GB of host RAM",
        ),
        Example(
            "[TensorRT-LLM][ERROR] CUDA runtime error in ::cudaHostAlloc(ptr, n, cudaHostAllocDefault): out of memory",
            expect="Pinned host memory could not be allocated: this is the host's RAM",
        ),
        Example(
            _RAM + "vllm serve a/b -tp 2 --swap-space 16\n",
            expect="32 GiB of swap space is more than 70% of the host's 32 GiB of RAM",
        ),
        Example(_RAM + "vllm serve a/b -tp 2 --swap-space 8\n", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts = subject.with_only_engine().facts
    seen = stopped_by(subject, HOST_CACHE_REFUSED, PINNING_FAILED)
    ram, ranks = facts.count(HostKey.RAM), facts.count(Key.TP) or 1
    swap_gib, asked = subject.facts.number(HostKey.SWAP_SPACE), detail(seen, "asked")
    swap_bytes = (swap_gib or 0) * GIB * ranks
    is_predicted = ram and swap_bytes > _MAX_SHARE_OF_RAM * ram and subject.has(CAPS_SWAP_SPACE) and not subject.started
    if ram and (detail(seen, "host_ram") or is_predicted):
        if asked and not facts.get(Key.TP):
            ranks = max(round(parse_size(asked).bytes / GIB / (swap_gib or _DEFAULT_SWAP_GIB)), 1)
        fitting = min(int(0.4 * ram / GIB / ranks), _DEFAULT_SWAP_GIB)
        yield error(
            title=f"{asked or format_bytes(swap_bytes)} of swap space is more than 70% of the host's "
            f"{format_bytes(ram)} of RAM",
            explanation="Swap space is CPU memory, and is reserved once for each GPU. It is 4 GiB a GPU unless it is "
            "set.",
            fix=f"Set {subject.spell(HostKey.SWAP_SPACE)} to {fitting} or less. 0 is fine for most servers.",
            evidence=[*seen, subject.facts.get(HostKey.SWAP_SPACE), subject.facts.get(HostKey.RAM)],
            patch=subject.set(HostKey.SWAP_SPACE, fitting),
        )
    elif asked:
        room = "in RAM once for each rank" if ranks == 1 else f"{ranks} times in RAM"
        yield error(
            title=f"The hierarchical cache asks for {asked} of host RAM, and {detail(seen, 'left')} is free",
            explanation="Every rank allocates its own host cache, as a multiple of its KV pool on the GPU.",
            fix=f"Lower --hicache-ratio, or set --hicache-size so that it fits {room}.",
            evidence=seen,
        )
    elif seen:
        cache, setting = facts.get(Key.HOST_CACHE), subject.spell(Key.HOST_CACHE)
        lower = f"Lower {setting} from {cache}" if cache else f"Lower {setting}"
        yield error(
            certainty=LIKELY,
            title="Pinned host memory could not be allocated: this is the host's RAM, not the GPU's",
            explanation="Host KV caches and transfer buffers are page-locked, once for each rank. WSL allows very "
            "little of that.",
            fix=f"{lower}, or give the host or container more RAM, and start it with --ulimit memlock=-1.",
            evidence=[*seen, cache],
        )
