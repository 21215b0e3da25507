"""The figures in the message of a failed allocation."""

import re
from contextlib import suppress
from typing import NamedTuple

from inspectors.diagnosis.rule import Subject
from inspectors.facts.errors import InputError
from inspectors.facts.symptom import Symptom
from inspectors.facts.units import GIB, format_bytes, parse_size
from inspectors.facts.versions import Span

ALLOCATES_THROUGH_PYTORCH = {"sglang": Span(), "vllm": Span()}

_OUTSIDE_PYTORCH = 2 * GIB
"""A generous allowance for a process's CUDA context, libraries and communication buffers."""


class Allocation(NamedTuple):
    """Sizes are in bytes."""

    tried: int | None
    capacity: int | None
    free: int | None
    others: int
    """What other processes are known to hold."""
    processes: int
    idle: int
    """Reserved by the allocator, and in pieces too small to use."""

    @property
    def crowded(self) -> bool:
        return bool(self.capacity) and self.others >= max(GIB, 0.12 * (self.capacity or 0))

    @property
    def fragmented(self) -> bool:
        return self.idle >= max(GIB, self.tried or 0)

    @property
    def sentence(self) -> str:
        """With a leading space, or nothing."""
        if not self.tried:
            return ""
        of = f" of {format_bytes(self.capacity)}" if self.capacity else ""
        free = f" with {format_bytes(self.free)}{of} free" if self.free is not None else ""
        return f" The failed allocation asked for {format_bytes(self.tried)}{free}."


def size_in(symptom: Symptom | None, *names: str) -> int | None:
    for name in names:
        if symptom and name in symptom.details:
            with suppress(InputError):
                return parse_size(symptom.details[name]).bytes
    return None


def allocation(subject: Subject, failures: list[Symptom]) -> Allocation:
    """From the first line that gives figures."""
    line = next((each for each in failures if {"capacity", "old_capacity", "in_use"} & each.details.keys()), None)
    line = line or next((each for each in failures if "tried" in each.details), failures[0])
    free, capacity = size_in(line, "free", "old_free"), size_in(line, "capacity", "old_capacity")
    if free is not None and (in_use := size_in(line, "in_use")):
        capacity = in_use + free
    allocated, reserved = size_in(line, "allocated", "old_allocated"), size_in(line, "reserved")
    idle = size_in(line, "idle") or (reserved - allocated if reserved and allocated else 0)
    sizes = re.findall(r"has (\d{1,20}(?:\.\d{1,12})? \w{1,2}B) memory", line.details.get("processes", ""))
    processes = sorted(parse_size(size).bytes for size in sizes)

    own = size_in(line, "own")
    if own is None and allocated is not None:
        # In a container the process does not know its own number, and is listed among the others.
        own = next((size for size in processes if size >= 0.99 * (allocated + idle)), None)
        if len(processes) > 1 and not subject.has(ALLOCATES_THROUGH_PYTORCH):
            own = processes[-1]
        elif own is None and subject.has(ALLOCATES_THROUGH_PYTORCH):
            own = allocated + idle + _OUTSIDE_PYTORCH
    others = max(capacity - free - own, 0) if capacity and free is not None and own is not None else 0
    return Allocation(size_in(line, "tried"), capacity, free, others, len(processes), idle)
