"""What a logged KV pool says about the model, with no config at hand."""

from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.units import ceil_div

# K and V, times head sizes that are multiples of 8: one layer's bytes per token are a multiple of this.
LAYER_ALIGNMENT = 16


def measured_token_bytes(facts: Facts) -> Fact | None:
    """Pool bytes ÷ pool tokens. The bytes are rounded in the log, so this is exact only when one size fits."""
    pool, tokens = facts.get(Key.POOL_BYTES), facts.count(Key.POOL_TOKENS)
    if not pool or not isinstance(pool.value, int) or not pool.value or not tokens:
        return None
    # Old releases print the token count before they round it up to whole blocks.
    block = facts.stated(Key.BLOCK_SIZE)
    max_tokens = ceil_div(tokens, block.value) * block.value if block and isinstance(block.value, int) else tokens
    low, high = ceil_div(pool.value - pool.slack, max_tokens), (pool.value + pool.slack) // tokens
    layers = facts.count(Key.ATTENTION_LAYERS) if facts.count(Key.WORLD_SIZE) == 1 else None
    for alignment in (LAYER_ALIGNMENT * (layers or 1), LAYER_ALIGNMENT):
        first, last = ceil_div(low, alignment) * alignment, high // alignment * alignment
        if 0 < first <= last:
            formula = f"{pool} ÷ {tokens:,} tokens as logged, to a multiple of {alignment}"
            size = _roundest(first, last, alignment)
            slack = max(size - first, last - size)
            return Fact(Key.TOKEN_BYTES, size, Standing.DERIVED, pool.evidence, slack=slack, formula=formula)
    return None


def _roundest(first: int, last: int, alignment: int) -> int:
    """Head counts and sizes are mostly powers of two, so the size with the most factors of two is the likeliest."""
    while last // (2 * alignment) * (2 * alignment) >= first:
        alignment *= 2
    return last // alignment * alignment
