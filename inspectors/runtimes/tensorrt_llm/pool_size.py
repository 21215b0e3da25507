"""TensorRT-LLM's arithmetic from memory to KV blocks. docs/formulas.md derives it."""

import struct
from dataclasses import dataclass

from inspectors.facts.units import ceil_div


@dataclass(frozen=True)
class Rounded:
    """A figure that a log printed with few digits."""

    value: int
    slack: int = 0

    @property
    def low(self) -> int:
        return max(self.value - self.slack, 0)

    @property
    def high(self) -> int:
        return self.value + self.slack


@dataclass(frozen=True)
class Pool:
    budget: Rounded
    """Bytes that the pool may take."""
    token: Rounded
    block_size: int
    cap: int | None = None
    cap_alone_decides: bool = False

    @property
    def fitting_tokens(self) -> int:
        return self.budget.value // self.token.value

    @property
    def capped(self) -> bool:
        return self.cap is not None and (self.cap_alone_decides or self.cap < self.fitting_tokens)

    def _blocks(self, budget: int, token: int) -> int:
        tokens = budget // max(token, 1)
        if self.cap is not None:
            tokens = self.cap if self.cap_alone_decides else min(tokens, self.cap)
        return ceil_div(tokens, self.block_size)

    @property
    def blocks(self) -> int:
        return self._blocks(self.budget.value, self.token.value)

    @property
    def blocks_range(self) -> tuple[int, int]:
        return self._blocks(self.budget.low, self.token.high), self._blocks(self.budget.high, self.token.low)

    def gives(self, blocks: int) -> bool:
        low, high = self.blocks_range
        return low <= blocks <= high


def share_of(free: Rounded, fraction: float, transfer_bytes: int = 0) -> Rounded:
    """The runtime keeps the fraction as a 32-bit float, so 0.9 is a little less than 0.9."""
    (narrowed,) = struct.unpack("f", struct.pack("f", fraction))
    return Rounded(max(int(free.value * narrowed) - transfer_bytes, 0), round(free.slack * narrowed))
