"""Runs the calculators on a set of facts, as they are or with some of them changed."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from inspectors.calculators.geometry import Geometry, Unsizable, token_bytes
from inspectors.calculators.sharding import layout_problem, shard
from inspectors.facts.budget import KvBudget, Sharding
from inspectors.facts.deployment import Engine
from inspectors.facts.errors import InputError
from inspectors.facts.fact import Evidence, Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.units import ceil_div
from inspectors.runtimes import get_runtime

DEFAULT_RUNTIME = "tensorrt-llm"

_LOGGED_POOL = (Key.POOL_BLOCKS, Key.POOL_TOKENS, Key.POOL_BYTES)


def with_defaults(facts: Facts, runtime: str | None, host: str | None = None) -> Facts:
    """The host goes first: it may tell the runtime's version, on which the runtime's defaults depend."""
    if host and host != runtime:
        facts = Facts(facts, get_runtime(host).defaults(facts))
    return Facts(facts, get_runtime(runtime if get_runtime(runtime).serves_llm else None).defaults(facts))


def kv_budget(runtime_id: str | None, facts: Facts) -> KvBudget:
    runtime = get_runtime(runtime_id)
    with suppress(Unsizable):
        if facts.stated(Key.TP) and (problem := shard(facts).problem):
            return KvBudget(reason=f"{problem}, so there is no pool to size.")
    if runtime.kv_budget:
        return runtime.kv_budget(facts)
    budget = KvBudget(block_size=facts.count(Key.BLOCK_SIZE))
    if logged := facts.get(Key.POOL_BLOCKS, Standing.OBSERVED):
        budget.blocks = budget.logged_blocks = Facts([logged]).count(Key.POOL_BLOCKS)
    try:
        budget.bytes_per_token, budget.kv_heads_per_rank, budget.steps = token_bytes(facts)
        budget.reason = (
            f"Servescope computes block counts for TensorRT-LLM, and not for {runtime.title}."
            if runtime.serves_llm and not runtime.neutral
            else "The block count depends on the runtime, which the inputs do not show."
        )
    except Unsizable as missing:
        budget.reason = str(missing)
    return budget


def sharding(facts: Facts) -> Sharding | None:
    try:
        return shard(facts)
    except Unsizable:
        return None


def why_no_sharding(facts: Facts) -> str:
    try:
        shard(facts)
    except Unsizable as missing:
        return str(missing)
    return ""


def chosen(changes: Mapping[Key, object], source: str = "what-if") -> list[Fact]:
    """The user's own settings as facts. Raises InputError, naming the setting, for one that makes no sense."""
    facts = []
    for key, raw in changes.items():
        try:
            facts.append(Fact.read(key, raw, Standing.CHOSEN, Evidence(source, None, f"{key.label}: {raw}")))
        except InputError as error:
            raise InputError(f"{key.label}: {error}") from None
    return facts


def what_if(runtime: str | None, facts: Facts, actual: KvBudget | None, changes: Mapping[Key, object]) -> Engine:
    """The engine as it would be with `changes`. What the log printed of the pool no longer applies."""
    stale: tuple[Key, ...] = _LOGGED_POOL
    if changes.keys() & {Key.TP, Key.PP, Key.KV_DTYPE}:
        stale += (Key.TOKEN_BYTES,)
    if Key.MAX_SEQ_LEN in changes and facts.counts(Key.WINDOWS) == (facts.count(Key.MAX_SEQ_LEN),):
        stale += (Key.WINDOWS,)  # the window was only following the longest sequence
    if Key.FREE_MEMORY in changes:
        stale += (Key.KV_BUDGET, Key.TOTAL_MEMORY)
    assumed = runtime is None
    if assumed:
        runtime, facts = DEFAULT_RUNTIME, with_defaults(facts, DEFAULT_RUNTIME)
    used = (fact for step in (actual.steps if actual else ()) for fact in step.inputs)
    fitted = [fact for fact in used if fact.key is Key.FRACTION and fact.standing is Standing.DERIVED]
    changed = Facts(facts.without(*stale), fitted, chosen(changes))
    budget = kv_budget(runtime, changed)
    if changes.keys() & {Key.TP, Key.PP} and Key.FREE_MEMORY not in changes and budget.free_bytes:
        budget.estimated = True
        budget.notes.append(
            "Free memory is held as it was. Another layout changes the weights on each GPU, and so that too."
        )
    if assumed:
        budget.notes.append(f"The inputs do not show the runtime, so this is for {get_runtime(runtime).title}.")
    return Engine(None, changed, kv=budget, sharding=sharding(changed))


def concurrency_curve(budget: KvBudget) -> list[tuple[int, int]]:
    """For sequence lengths in powers of two, and the deployment's own: how many such sequences the pool holds."""
    if not (budget.blocks and budget.block_size and budget.tokens):
        return []
    longest = max(min(budget.tokens, 131072), budget.sequence_length or 0)
    lengths = {2**power for power in range(8, 25) if 2**power <= longest} | {budget.sequence_length or longest}
    return [(length, budget.blocks // ceil_div(length, budget.block_size)) for length in sorted(lengths)]


@dataclass(frozen=True)
class Layout:
    tp: int
    pp: int
    problem: str | None
    kv_copies: int
    even_layers: bool


def layouts(runtime: str | None, facts: Facts) -> list[Layout]:
    """The usual TP × PP layouts and this one, each valid or with the reason why not. Raises Unsizable."""
    geometry, stages = Geometry.of(facts), {1, 2, 4, 8} if get_runtime(runtime).has_pipeline_stages else {1}
    return [
        Layout(tp, pp, layout_problem(geometry, tp, pp), max(tp // geometry.kv_heads, 1), geometry.layers % pp == 0)
        for pp in sorted({*stages, facts.count(Key.PP) or 1})
        for tp in sorted({1, 2, 3, 4, 6, 8, 16, facts.count(Key.TP) or 1})
    ]
