"""What a log says of the pool, and the way back from its count to the settings."""

from inspectors.calculators.allowance import Allowance
from inspectors.calculators.cache_bytes import token_bytes
from inspectors.calculators.geometry import Unsizable
from inspectors.calculators.job import Job, Paging, Rounded
from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.results.budget import KvBudget, MemoryPart, Step
from inspectors.facts.units import ceil_div, format_bytes

CHANCE = 0.05
"""A fraction is read back from a block count only when a chance match is less likely than this."""


def logged_pool(facts: Facts, budget: KvBudget, paging: Paging | None = None) -> None:
    """An engine's block size is chosen at its build, so a default does not turn its tokens into blocks."""
    blocks, tokens = facts.count(Key.POOL_BLOCKS), facts.count(Key.POOL_TOKENS)
    if blocks and tokens and tokens % blocks == 0 and Key.BACKEND in facts:
        budget.block_size = tokens // blocks
    is_engine = facts.text(Key.BACKEND) == "engine"
    size_known = facts.stated(Key.BLOCK_SIZE) or facts.get(Key.POOL_TOKENS, Standing.CHOSEN)
    if not blocks and tokens and paging and (size_known or (facts.version and not is_engine)):
        blocks = paging.blocks_of(tokens)
    elif not blocks and tokens and budget.block_size and size_known and Key.BACKEND in facts:
        blocks = ceil_div(tokens, budget.block_size)
    budget.logged_blocks, budget.tokens = blocks, tokens


def logged_memory(facts: Facts, budget: KvBudget) -> None:
    total, free = facts.count(Key.TOTAL_MEMORY), facts.count(Key.FREE_MEMORY)
    budget.free_bytes = free
    if total is None or free is None or free > total:
        return
    groups = {
        "Weights": (Key.ENGINE_BYTES,),
        "Execution context": (Key.CONTEXT_BYTES,),
        "Buffers": (Key.BUFFER_BYTES, Key.DECODER_BYTES),
    }
    parts = [MemoryPart(name, sum(facts.count(key) or 0 for key in keys)) for name, keys in groups.items()]
    parts = [part for part in parts if part.bytes]
    rest = total - free - sum(part.bytes for part in parts)
    budget.total_bytes = total
    if rest >= 0 and facts.count(Key.ENGINE_BYTES):
        budget.taken = [*parts, MemoryPart("CUDA, other processes", rest)]
    else:
        budget.taken = [MemoryPart("Weights and everything else", total - free)]


def token_size(job: Job, budget: KvBudget) -> Rounded:
    """From the model's shape, unless the log's own pool contradicts it or there is no shape. Raises Unsizable."""
    fact = job.facts.get(Key.TOKEN_BYTES)
    measured = Rounded(fact.value, fact.slack) if fact and isinstance(fact.value, int) else None
    try:
        size, heads, steps = token_bytes(job)
    except Unsizable:
        if not measured:
            raise
    else:
        if not measured or abs(size - measured.value) <= measured.slack:
            budget.bytes_per_token, budget.bytes_per_token_range, budget.kv_heads_per_rank = size, (size, size), heads
            budget.steps += steps
            return Rounded(size)
        budget.contradicted_bytes_per_token = size
        budget.notes.append(
            f"The model's shape gives {size:,} bytes per token, and the log about {measured.value:,}: the engine has "
            "another cache type, layout or shape. The log's figure is used."
        )
    assert fact
    size, slack = measured
    budget.bytes_per_token, budget.bytes_per_token_range = size, (max(size - slack, 0), size + slack)
    budget.estimated = bool(slack)
    result = f"about {size:,} bytes" if slack else f"{size:,} bytes"
    budget.steps.append(Step("Bytes per token", fact.formula, result, (fact,)))
    return measured


def fitted_fraction(job: Job, budget: KvBudget, paging: Paging, stages: list[Allowance]) -> Fact | None:
    """Records what the logged count implies. With no settings at hand, a round fraction may give exactly that count."""
    facts, logged = job.facts, budget.logged_blocks
    if not logged:
        return None
    budget.implied_cap = (logged - 1) * paging.block_size + 1, logged * paging.block_size
    if Key.KV_BUDGET in facts or not job.sizing.fraction_of:
        return None
    stage = paging.tightest([allowance.bytes() for allowance in stages])
    needed = paging.needs(logged) * paging.block_bytes[stage] // max(paging.block_bytes)
    budget.implied_fraction = stages[stage].fraction_for(needed)
    fitted = round(budget.implied_fraction or 0, 2)
    settled = facts.stated(Key.FRACTION) or Key.SETTINGS_FILE in facts or paging.limit or stages[stage].estimated
    if settled or not 0 < fitted < 1 or fitted == facts.number(Key.FRACTION):
        return None
    low, high = (paging.fit([s._replace(fraction=fitted).bytes(side) for s in stages], side) for side in (-1, 1))
    step = 0.05 if round(fitted * 100) % 5 == 0 else 0.01
    if not low <= logged <= high or high - low + 1 > CHANCE * step * logged / fitted:
        return None
    return Fact(Key.FRACTION, fitted, Standing.DERIVED, facts.in_effect(Key.POOL_BLOCKS, Key.POOL_TOKENS)[0].evidence)


def candidates(job: Job, budget: KvBudget, paging: Paging, allowance: Allowance) -> list[str]:
    """Each single change that would turn the expected count into the logged one. Empty when the two agree."""
    facts, logged, expected = job.facts, budget.logged_blocks, budget.expected_blocks
    if not logged or expected is None or not budget.expected_range or not budget.implied_cap:
        return []
    # A printed token count can stand for several block counts.
    low, seen, high = (
        paging.tokens(count) or count for count in (budget.expected_range[0], logged, budget.expected_range[1])
    )
    if low <= seen <= high:
        return []
    found, fewer, capped = [], logged < expected, budget.uncapped_blocks is not None
    if job.sizing.size_key(facts) is not Key.MAX_KV_TOKENS:
        found.append(f"a pool that is set by hand to {logged:,} blocks, or {format_bytes(paging.bytes(logged))}")
    elif fewer or capped:
        found.append("a token cap of {:,} to {:,} tokens".format(*budget.implied_cap))
    if budget.implied_fraction and budget.implied_fraction < 1 and not facts.get(Key.FRACTION, Standing.OBSERVED):
        found.append(f"a memory fraction of about {budget.implied_fraction:.4g}")
    ranks = facts.count(Key.WORLD_SIZE) or (facts.stated(Key.TP) and job.layout.gpus)
    if fewer and ranks != 1 and not capped:
        free = facts.count(Key.FREE_MEMORY)
        least = f"{format_bytes((free or allowance.bytes()) * logged / expected)} {'free' if free else 'for its pool'}"
        found.append(f"another rank with only about {least}, since every rank takes the smallest pool")
    if Key.TOKEN_BYTES not in facts and allowance.bytes():
        other = round(allowance.bytes() / budget.implied_cap[1], -2)
        found.append(f"another model, layout or cache type, with about {other:,.0f} bytes per token")
    return found
