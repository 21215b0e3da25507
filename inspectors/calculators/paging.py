"""From bytes to blocks. Each runtime refines this."""

from collections.abc import Sequence
from typing import NamedTuple

from inspectors.calculators.geometry import Unsizable
from inspectors.calculators.job import Job
from inspectors.facts.fact import Fact
from inspectors.facts.keys import Key
from inspectors.facts.results.budget import Pool, Step
from inspectors.facts.units import ceil_div, plural


class Rounded(NamedTuple):
    """A figure that a log printed with few digits."""

    value: int
    slack: int = 0


class Limit(NamedTuple):
    """Something other than memory that sets the pool."""

    name: str
    blocks: int
    forced: bool
    """It holds even where memory does not."""
    reason: str
    formula: str
    inputs: tuple[Fact, ...] = ()


class Paging:
    """One pool whose blocks hold the same tokens of every layer. `memory` has a figure for each pipeline stage."""

    limit: Limit | None = None
    state_bytes: int | None = None
    estimated = False

    def __init__(self, job: Job, token_bytes: Sequence[int]) -> None:
        if not (block_size := job.facts.count(Key.BLOCK_SIZE)):
            raise Unsizable("The inputs do not give the block size.")
        if block_size % job.sizing.smallest_block:
            raise Unsizable(
                f"The block size must be a multiple of {job.sizing.smallest_block}, and {block_size} is not."
            )
        self.job, self.block_size = job, block_size
        self.block_bytes = [size * block_size for size in token_bytes]
        self.notes: list[str] = []

    def fit(self, memory: Sequence[int], side: int = 0) -> int:
        """Every rank takes the count of the tightest."""
        return min(size // block for size, block in zip(memory, self.block_bytes, strict=True) if block)

    def blocks(self, memory: Sequence[int], side: int = 0) -> int:
        if self.limit and self.limit.forced:
            return self.limit.blocks
        fitting = self.fit(memory, side)
        return min(fitting, self.limit.blocks) if self.limit else fitting

    def tightest(self, memory: Sequence[int]) -> int:
        stages = (stage for stage, block in enumerate(self.block_bytes) if block)
        return min(stages, key=lambda stage: memory[stage] / self.block_bytes[stage])

    def bytes(self, blocks: int) -> int:
        """On the fullest rank."""
        return blocks * max(self.block_bytes)

    def needs(self, blocks: int) -> int:
        """The memory that gives so many blocks. More than `bytes` where other pools take a part of it."""
        return self.bytes(blocks)

    def tokens(self, blocks: int) -> int | None:
        """As the runtime prints them."""
        return blocks * self.block_size

    def blocks_of(self, tokens: int) -> int | None:
        return ceil_div(tokens, self.block_size)

    def concurrency(self, blocks: int, length: int, memory: int) -> float:
        return blocks / ceil_div(ceil_div(length, self.job.layout.token_split), self.block_size)

    def printed_concurrency(self, blocks: int, length: int, memory: int) -> float:
        return self.concurrency(blocks, length, memory)

    def holds_one(self, blocks: int, length: int, memory: int) -> bool:
        """The runtime's own test of whether a sequence fits."""
        return self.concurrency(blocks, length, memory) >= 1

    def pools(self, blocks: int, memory: int) -> list[Pool]:
        """Where there are several."""
        return []

    def steps(self, memory: Sequence[int]) -> list[Step]:
        """From the memory to the blocks that fit."""
        stage = self.tightest(memory)
        block, inputs = self.block_bytes[stage], self.job.facts.in_effect(Key.BLOCK_SIZE)
        formula = f"{block // self.block_size:,} bytes × {plural(self.block_size, 'token')}"
        return [Step("Bytes per block", formula, f"{block:,} bytes", inputs), self.division(memory)]

    def division(self, memory: Sequence[int]) -> Step:
        stage = self.tightest(memory)
        formula = f"{memory[stage]:,} bytes ÷ {self.block_bytes[stage]:,}, rounded down"
        return Step("Blocks", formula, plural(self.fit(memory), "block"), self.job.facts.in_effect(Key.KV_BUDGET))

    def last_steps(self, blocks: int) -> list[Step]:
        """From the blocks to what else the runtime prints."""
        return []

    def host_pool(self) -> list[Pool]:
        size = self.job.facts.count(Key.HOST_CACHE)
        blocks = (size or 0) // max(self.block_bytes)
        return [Pool("Host memory", blocks, "block", self.bytes(blocks))] if size else []


def forced_blocks(job: Job) -> Limit | None:
    if not (blocks := job.facts.count(Key.FORCED_BLOCKS)):
        return None
    reason = f"The block count is set to {blocks:,}, and the runtime does not check that against memory."
    return Limit("setting", blocks, True, reason, "as set", job.facts.in_effect(Key.FORCED_BLOCKS))
