"""The results of the calculators."""

from dataclasses import dataclass, field

from inspectors.facts.fact import Fact
from inspectors.facts.finding import Finding


@dataclass(frozen=True)
class Step:
    """One line of arithmetic that a user could check by hand."""

    name: str
    formula: str
    result: str
    inputs: tuple[Fact, ...] = ()


@dataclass(frozen=True)
class MemoryPart:
    name: str
    bytes: int


@dataclass
class KvBudget:
    """One GPU's KV pool. `blocks` is the logged count where there is one, and the expected count otherwise."""

    bytes_per_token: int | None = None
    bytes_per_token_range: tuple[int, int] | None = None
    contradicted_bytes_per_token: int | None = None
    """What the model's shape gives, where the logged pool rules that out."""
    kv_heads_per_rank: int | None = None
    block_size: int | None = None
    blocks: int | None = None
    blocks_range: tuple[int, int] | None = None
    tokens: int | None = None
    sequence_length: int | None = None
    """The most tokens that one sequence keeps in the pool."""
    max_concurrency: float | None = None
    """How many sequences of that length fit."""
    kv_memory_bytes: int | None = None
    weights_bytes: int | None = None
    estimated: bool = False

    logged_blocks: int | None = None
    expected_blocks: int | None = None
    expected_range: tuple[int, int] | None = None
    uncapped_blocks: int | None = None
    """What memory alone would allow, where a token cap is lower."""
    fraction: float | None = None
    implied_fraction: float | None = None
    limit: str | None = None
    """What set the pool: `fraction`, `token cap` or `memory`. None when the inputs do not show it."""
    reason: str = ""
    """The same in a sentence, or else what is missing."""
    candidates: list[str] = field(default_factory=list)
    """When the logged count is not the expected one: what would each explain it."""

    total_bytes: int | None = None
    free_bytes: int | None = None
    taken: list[MemoryPart] = field(default_factory=list)
    """What stands between `total_bytes` and `free_bytes`."""
    steps: list[Step] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)


@dataclass(frozen=True)
class Rank:
    rank: int
    tp_rank: int
    pp_rank: int
    query_heads: int
    first_query_head: int
    kv_heads: int
    first_kv_head: int
    layers: int
    first_layer: int
    copy: bool
    """A lower rank already holds these KV heads."""
    kv_bytes_per_token: int | None
    weights_bytes: int | None = None


@dataclass
class Sharding:
    valid: bool
    tp: int
    pp: int
    heads: int
    kv_heads: int
    layers: int
    attention: str
    """MHA, GQA or MQA."""
    kv_copies: int | None = None
    ranks: list[Rank] = field(default_factory=list)
    problem: str | None = None
    steps: list[Step] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
