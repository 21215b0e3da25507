"""NVIDIA GPUs by name. Usable memory is the total that CUDA reports on Linux, which is a little below NVML's."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from inspectors.facts.errors import InputError
from inspectors.facts.fact import Evidence, Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.tables import read_table
from inspectors.facts.units import GIB, MIB, listed

_FILLER = {"nvidia", "geforce", "tesla", "generation", "edition", "dgx", "gpu", "gb", "gib", "g"}
_USUAL_RESERVE = 0.99
"""Of NVML's total, for a GPU whose CUDA total was not found in any log."""


@dataclass(frozen=True)
class KnownGpu:
    name: str
    aliases: tuple[str, ...]
    usable_bytes: int
    nvml_bytes: int | None
    capability: float
    unified: bool
    """The CPU uses the same memory."""
    nvlink: bool

    def facts(self) -> list[Fact]:
        evidence = Evidence("built-in table", None, self.name)
        # Drivers differ in what they reserve.
        total = Fact(Key.TOTAL_MEMORY, self.usable_bytes, Standing.DERIVED, evidence, slack=100 * MIB)
        return [total, Fact(Key.CAPABILITY, self.capability, Standing.DERIVED, evidence)]


@cache
def known_gpus() -> tuple[KnownGpu, ...]:
    return tuple(
        KnownGpu(
            row["name"],
            tuple(row["aliases"]),
            round(row["usable_gib"] * GIB if row["usable_gib"] else row["nvml_mib"] * MIB * _USUAL_RESERVE),
            row["nvml_mib"] and row["nvml_mib"] * MIB,
            float(row["capability"]),
            row["unified"],
            row["nvlink"],
        )
        for row in read_table(__file__, "gpus.json")
    )


def _words(name: str) -> tuple[str, ...]:
    """`NVIDIA A100-SXM4-80GB` is a100, sxm4, 80."""
    spaced = re.sub(r"(?<=\d)gi?b?\b(?<!a10g)", "", name.lower().replace("_", " ")).replace("rtx", "rtx ")
    return tuple(word for word in re.split(r"[^a-z0-9]+", spaced) if word and word not in _FILLER)


@lru_cache(maxsize=64)
def _matches(name: str) -> list[KnownGpu]:
    """The GPUs with exactly this name; failing that, those whose names have all its words."""
    if exact := [gpu for gpu in known_gpus() if gpu.name.lower() == name.lower()]:
        return exact
    words = _words(name)
    names = [(gpu, [_words(text) for text in (gpu.name, *gpu.aliases)]) for gpu in known_gpus() if words]
    same = [gpu for gpu, spellings in names if any("".join(words) == "".join(own) for own in spellings)]

    def has(gpu: KnownGpu, spellings: list[tuple[str, ...]]) -> bool:
        own = {word for spelling in spellings for word in spelling}
        size = gpu.usable_bytes / GIB
        return bool(own & set(words)) and all(
            word in own or (word.isdecimal() and len(word) < 4 and size <= int(word) <= size * 1.12) for word in words
        )

    return same or [gpu for gpu, spellings in names if has(gpu, spellings)]


def find_gpu(name: str) -> KnownGpu | None:
    found = _matches(name) if name else []
    return found[0] if len(found) == 1 else None


def named_gpu(name: str) -> KnownGpu:
    """Raises InputError."""
    if gpu := find_gpu(name):
        return gpu
    if several := _matches(name):
        raise InputError(f"{name!r} could be {listed([gpu.name for gpu in several], 'or')}")
    names = ", ".join(gpu.name for gpu in known_gpus())
    raise InputError(
        f"{name!r} is not in the built-in table; give its memory with --gpu-memory, or name one of {names}"
    )


def has_nvlink(facts: Facts) -> bool:
    """A GPU that is known only by its size is taken for the nearest in the table."""
    name, total = facts.text(Key.GPU_NAME) or "", facts.count(Key.TOTAL_MEMORY) or facts.count(Key.FREE_MEMORY) or 0
    gpu = find_gpu(name) or min(
        known_gpus(), key=lambda gpu: (round(abs(gpu.usable_bytes - total) / GIB), not gpu.nvlink)
    )
    return gpu.nvlink and "pcie" not in name.lower()
