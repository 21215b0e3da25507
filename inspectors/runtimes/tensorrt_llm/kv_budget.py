"""One GPU's KV budget: the expected pool, the logged one, and which limit set it."""

from dataclasses import replace

from inspectors.calculators.geometry import Unsizable, token_bytes
from inspectors.facts.budget import KvBudget, MemoryPart, Step
from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.units import ceil_div, format_bytes, plural
from inspectors.runtimes.tensorrt_llm.defaults import NEWEST, behaves_as, is_pytorch
from inspectors.runtimes.tensorrt_llm.pool_size import Pool, Rounded, share_of

CHANCE = 0.05
"""A fraction is read back from a block count only when a chance match is less likely than this."""


def kv_budget(facts: Facts) -> KvBudget:
    budget = KvBudget(block_size=facts.count(Key.BLOCK_SIZE), weights_bytes=facts.count(Key.ENGINE_BYTES))
    _read_logged_pool(facts, budget)
    _read_memory(facts, budget)
    try:
        token = _token_size(facts, budget)
        _refuse_other_pools(facts)
        facts = _with_fitted_fraction(facts, budget, token)
        _expect(facts, budget, _pool(facts, budget, token))
    except Unsizable as missing:
        budget.reason = str(missing)
        cap = facts.count(Key.MAX_KV_TOKENS)
        if cap and budget.block_size and budget.logged_blocks == ceil_div(cap, budget.block_size):
            budget.limit, budget.reason = "token cap", f"The cap of {cap:,} tokens set the pool."
    _settle(facts, budget)
    return budget


def _rounded(facts: Facts, key: Key) -> Rounded | None:
    fact = facts.get(key)
    return Rounded(fact.value, fact.slack) if fact and isinstance(fact.value, int) else None


def _read_logged_pool(facts: Facts, budget: KvBudget) -> None:
    blocks, tokens = facts.count(Key.POOL_BLOCKS), facts.count(Key.POOL_TOKENS)
    if blocks and tokens and tokens % blocks == 0:
        budget.block_size = tokens // blocks
    if not blocks and tokens and budget.block_size and facts.stated(Key.BLOCK_SIZE):
        blocks = ceil_div(tokens, budget.block_size)
    budget.logged_blocks, budget.tokens = blocks, tokens


def _read_memory(facts: Facts, budget: KvBudget) -> None:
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
    if rest >= 0 and budget.weights_bytes:
        budget.taken = [*parts, MemoryPart("CUDA, other processes", rest)]
    else:
        budget.taken = [MemoryPart("Weights and all else", total - free)]


def _token_size(facts: Facts, budget: KvBudget) -> Rounded:
    """From the model's shape, unless the log's own pool contradicts it or there is no shape."""
    measured = _rounded(facts, Key.TOKEN_BYTES)
    try:
        size, heads, steps = token_bytes(facts)
    except Unsizable:
        if not measured:
            raise
    else:
        if not measured or measured.low <= size <= measured.high:
            budget.bytes_per_token, budget.bytes_per_token_range, budget.kv_heads_per_rank = size, (size, size), heads
            budget.steps += steps
            return Rounded(size)
        budget.contradicted_bytes_per_token = size
        budget.notes.append(
            f"The model's shape gives {size:,} bytes per token, and the log about {measured.value:,}: the engine has "
            "another cache type, layout or shape. The log's figure is used."
        )
    budget.bytes_per_token, budget.bytes_per_token_range = measured.value, (measured.low, measured.high)
    budget.estimated = bool(measured.slack)
    result = f"about {measured.value:,} bytes" if measured.slack else f"{measured.value:,} bytes"
    inputs = facts.in_effect(Key.TOKEN_BYTES)
    budget.steps.append(Step("Bytes per token", inputs[0].formula, result, inputs))
    return measured


def _refuse_other_pools(facts: Facts) -> None:
    if facts.flag(Key.PAGED_KV) is False:
        raise Unsizable("This engine's KV cache is not paged, so it has no block pool.")
    if len(set(facts.counts(Key.WINDOWS))) > 1 and behaves_as(facts) >= (0, 20, 0):
        raise Unsizable("Each attention window has a pool of its own here, which Servescope does not size.")
    if unsized := facts.text(Key.UNSIZED):
        raise Unsizable(f"Servescope sizes MHA, GQA and MQA caches, and this model has {unsized}.")


def _pool(facts: Facts, budget: KvBudget, token: Rounded) -> Pool:
    if not budget.block_size:
        raise Unsizable("The inputs do not give the block size.")
    if budget.block_size & (budget.block_size - 1):
        raise Unsizable(f"TensorRT-LLM needs a block size that is a power of two, and {budget.block_size} is not.")
    if is_pytorch(facts) and facts.text(Key.KV_DTYPE) == "int8":
        raise Unsizable("The PyTorch back end has no INT8 KV cache; the engine back end does.")
    cap, free, fraction = facts.count(Key.MAX_KV_TOKENS), _rounded(facts, Key.FREE_MEMORY), facts.get(Key.FRACTION)
    if given := _rounded(facts, Key.KV_BUDGET):
        return Pool(given, token, budget.block_size, cap)
    if fraction is None or not isinstance(fraction.value, float) or not 0 < fraction.value < 1:
        raise Unsizable("The memory fraction is unknown, or not between 0 and 1.")
    # Before 1.0, a cap with no fraction beside it is taken as it is, and memory is not checked.
    alone = cap is not None and not fraction.standing.stated and behaves_as(facts) < (1, 0, 0) and not is_pytorch(facts)
    if free is None and not alone:
        raise Unsizable("The block count depends on the memory that is free once the model is loaded.")
    transfer = facts.count(Key.TRANSFER_BYTES) or 0
    return Pool(share_of(free or Rounded(0), fraction.value, transfer), token, budget.block_size, cap, alone)


def _with_fitted_fraction(facts: Facts, budget: KvBudget, token: Rounded) -> Facts:
    """A log prints the fraction only beside a token cap. With no settings at hand, a round one may fit the count."""
    free, logged, block = _rounded(facts, Key.FREE_MEMORY), budget.logged_blocks, budget.block_size
    if not (free and free.value and logged and block):
        return facts
    budget.implied_fraction = logged * block * token.value / free.value
    fitted, evidence = round(budget.implied_fraction, 2), facts.in_effect(Key.POOL_BLOCKS, Key.POOL_TOKENS)[0].evidence
    settings = (Key.SETTINGS_FILE, Key.MAX_KV_TOKENS, Key.KV_BUDGET)
    if facts.stated(Key.FRACTION) or any(key in facts for key in settings) or not 0 < fitted < 1:
        return facts
    pool = Pool(share_of(free, fitted), token, block)
    low, high = pool.blocks_range
    step = 0.05 if round(fitted * 100) % 5 == 0 else 0.01
    if (
        fitted == facts.number(Key.FRACTION)
        or not pool.gives(logged)
        or high - low + 1 > CHANCE * step * logged / fitted
    ):
        return facts
    return Facts(facts, [Fact(Key.FRACTION, fitted, Standing.DERIVED, evidence)])


def _expect(facts: Facts, budget: KvBudget, pool: Pool) -> None:
    budget.expected_blocks, budget.expected_range = pool.blocks, pool.blocks_range
    budget.steps += _steps(facts, pool)
    fraction, given = facts.get(Key.FRACTION), Key.KV_BUDGET in facts
    budget.fraction = None if given else facts.number(Key.FRACTION)
    if pool.capped and pool.budget.value:
        budget.uncapped_blocks = replace(pool, cap=None).blocks
    if is_pytorch(facts) and not given and not budget.logged_blocks:
        budget.estimated = True
        budget.notes.append(
            "The PyTorch back end first takes the activation peak of a trial run off the free memory, so the real "
            "pool is somewhat smaller."
        )
    if budget.logged_blocks and not pool.gives(budget.logged_blocks):
        budget.reason = "The inputs do not show which limit set the pool."
        budget.candidates = _candidates(facts, budget, pool, budget.logged_blocks)
    elif pool.capped:
        budget.limit, budget.reason = "token cap", f"The cap of {pool.cap:,} tokens sets the pool."
        if budget.uncapped_blocks and budget.uncapped_blocks >= pool.blocks:
            budget.reason += f" The fraction of {fraction} alone would give {budget.uncapped_blocks:,} blocks."
        elif budget.uncapped_blocks:
            budget.reason += (
                f" This release does not check it against memory, which holds {budget.uncapped_blocks:,} blocks."
            )
    elif given:
        budget.limit, budget.reason = (
            "memory",
            f"The {format_bytes(pool.budget.value)} given to the pool sets its size.",
        )
    else:
        budget.limit = "fraction"
        budget.reason = f"The pool takes {fraction} of the {format_bytes(budget.free_bytes)} that was free"
        fitted = fraction and fraction.standing is Standing.DERIVED
        budget.reason += ": the log does not print that fraction, but it gives exactly this count." if fitted else "."


def _steps(facts: Facts, pool: Pool) -> list[Step]:
    steps, memory = [], format_bytes(pool.budget.value)
    if Key.KV_BUDGET not in facts and Key.FREE_MEMORY in facts:
        formula = f"{facts.get(Key.FREE_MEMORY)} free × fraction {facts.get(Key.FRACTION)}"
        if facts.count(Key.TRANSFER_BYTES):
            formula += f" − {facts.get(Key.TRANSFER_BYTES)} of transfer buffers"
        steps.append(Step("Memory for the pool", formula, memory, facts.in_effect(Key.FREE_MEMORY, Key.FRACTION)))
    tokens = pool.fitting_tokens
    if pool.budget.value or not pool.cap_alone_decides:
        formula = f"{pool.budget.value:,} bytes ÷ {pool.token.value:,}, rounded down"
        steps.append(Step("Tokens that fit", formula, f"{tokens:,} tokens", facts.in_effect(Key.KV_BUDGET)))
    if pool.cap is not None:
        formula = "the cap alone, as no fraction is set" if pool.cap_alone_decides else f"min({tokens:,}, {pool.cap:,})"
        tokens = pool.cap if pool.capped else tokens
        steps.append(Step("Token cap", formula, f"{tokens:,} tokens", facts.in_effect(Key.MAX_KV_TOKENS)))
    formula = f"{tokens:,} ÷ {pool.block_size} tokens a block, rounded up"
    return [*steps, Step("Blocks", formula, plural(pool.blocks, "block"), facts.in_effect(Key.BLOCK_SIZE))]


def _candidates(facts: Facts, budget: KvBudget, pool: Pool, logged: int) -> list[str]:
    """Each single change that would turn the expected count into the logged one."""
    tokens, found = logged * pool.block_size, []
    fewer = logged < pool.blocks
    if fewer or pool.capped:
        found.append(f"a token cap of {tokens - pool.block_size + 1:,} to {tokens:,} tokens")
    observed = facts.get(Key.FRACTION, Standing.OBSERVED)
    if budget.implied_fraction and budget.implied_fraction < 1 and not observed:
        found.append(f"a memory fraction of about {budget.implied_fraction:.4g}")
    if fewer and budget.free_bytes and facts.count(Key.WORLD_SIZE) != 1 and not pool.capped:
        least = format_bytes(budget.free_bytes * logged / pool.blocks)
        found.append(f"another rank with only about {least} free, since every rank takes the smallest pool")
    if Key.TOKEN_BYTES not in facts and pool.budget.value:
        other = round(pool.budget.value / tokens, -2)
        found.append(f"another model, layout or cache type, with about {other:,.0f} bytes per token")
    return found


def _settle(facts: Facts, budget: KvBudget) -> None:
    """The figures that follow from the block count, logged or expected."""
    logged = budget.logged_blocks
    if logged:
        budget.blocks, budget.blocks_range = logged, (logged, logged)
    elif not budget.tokens:
        budget.blocks, budget.blocks_range = budget.expected_blocks, budget.expected_range
    if budget.blocks is not None and budget.block_size:
        budget.tokens = budget.blocks * budget.block_size
    if budget.tokens is not None and budget.bytes_per_token:
        budget.kv_memory_bytes = budget.tokens * budget.bytes_per_token
    longest, windows = facts.count(Key.MAX_SEQ_LEN), facts.counts(Key.WINDOWS)
    budget.sequence_length = min(filter(None, (longest, max(windows, default=0))), default=None)
    if longest and budget.sequence_length != longest:
        budget.notes.append(
            f"A sequence keeps only its attention window of {budget.sequence_length:,} tokens in the pool."
        )
    if budget.blocks is not None and budget.block_size and budget.sequence_length:
        budget.max_concurrency = budget.blocks / ceil_div(budget.sequence_length, budget.block_size)
    if budget.expected_blocks is not None and not facts.version and Key.RUNTIME_BEFORE not in facts:
        budget.notes.append(f"The version is unknown, so defaults are those of {NEWEST}.")
