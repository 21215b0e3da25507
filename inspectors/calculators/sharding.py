"""Which heads, layers, experts and weights each rank holds."""

from contextlib import suppress

from inspectors.calculators.cache_bytes import layer_bytes, stage_bytes
from inspectors.calculators.geometry import Unsizable, require
from inspectors.calculators.job import Job
from inspectors.calculators.layout_checks import layout_problem
from inspectors.calculators.weights import Weights, max_experts, weights_of
from inspectors.facts.keys import Key
from inspectors.facts.results.budget import Step
from inspectors.facts.results.sharding import Rank, Sharding
from inspectors.facts.units import format_bytes


def kv_copies(job: Job, kv_heads: int) -> int:
    """How many GPUs hold each token of one KV head."""
    layout = job.layout
    holders = layout.gpus // layout.pp // layout.pools * max(kv_heads // layout.kv_split, 1) // max(kv_heads, 1)
    return max(holders // layout.token_split, 1) if kv_heads else 1


def shard(job: Job, pool_bytes: int | None = None) -> Sharding:
    """`pool_bytes` is one GPU's KV pool. Raises Unsizable when the shape or the layout is unknown."""
    geometry, layout, problem = job.geometry, job.layout, layout_problem(job)
    require(job.facts, Key.HEADS)
    result = Sharding(
        valid=not problem,
        label=layout.label,
        tp=layout.tp,
        pp=layout.pp,
        gpus=layout.gpus,
        heads=geometry.heads,
        kv_heads=geometry.kv_heads,
        layers=len(geometry.layers),
        attention=geometry.attention,
        experts=job.facts.count(Key.EXPERTS),
        expert_split=layout.expert_tp,
    )
    if problem:
        result.obstacle, result.problem = problem
        return result

    weights = tokens = None
    with suppress(Unsizable):
        weights = weights_of(job)
        result.weights_from = weights.origin
    with suppress(Unsizable):
        tokens = stage_bytes(job)
        _count_waste(job, result, tokens, pool_bytes)
    result.kv_copies = kv_copies(job, geometry.kv_heads)
    result.ranks = [_rank(job, number, tokens, weights) for number in range(layout.gpus)]
    result.steps = _steps(job, result)
    return result


def _count_waste(job: Job, result: Sharding, tokens: list[int], pool_bytes: int | None) -> None:
    layout = job.layout
    wasted = sum(
        count * layer_bytes(job, layer) * (1 - 1 / kv_copies(job, layer.kv_heads))
        for stage in job.stages
        for layer, count in stage.items()
    )
    group = layout.gpus // layout.pp // layout.pools
    result.wasted_share = wasted / sum(tokens) if any(tokens) else 0
    result.wasted_bytes_per_token = round(wasted * group / layout.token_split)
    if pool_bytes is not None and any(tokens):
        result.wasted_bytes = round(pool_bytes / max(tokens) * wasted * group * layout.pools)


def _rank(job: Job, number: int, tokens: list[int] | None, weights: Weights | None) -> Rank:
    """Ranks count through TP first, then CP, PP and DP."""
    geometry, layout = job.geometry, job.layout
    stage_size = layout.tp * layout.cp
    (dp_rank, pp_rank), in_stage = divmod(number // stage_size, layout.pp), number % stage_size
    group, in_group = divmod(in_stage, stage_size // layout.attention_dp)
    repeat, place = divmod(in_group, layout.query_split)

    kv_each = max(geometry.kv_heads // layout.kv_split, 1) if geometry.kv_heads else 0
    neighbours = max(layout.query_split * kv_each // max(geometry.kv_heads, 1), 1)
    query_each, layers = geometry.heads // layout.query_split, layout.ranges[pp_rank]
    experts = first_expert = None
    if total := job.facts.count(Key.EXPERTS):
        each, extra = divmod(total, layout.ep)
        ep_rank = (dp_rank * stage_size + in_stage) // layout.expert_tp % layout.ep
        experts, first_expert = each + 1 if ep_rank < extra else each, ep_rank * each + min(ep_rank, extra)
    return Rank(
        rank=number,
        tp_rank=number % layout.tp,
        pp_rank=pp_rank,
        dp_rank=dp_rank * layout.attention_dp + group,
        query_heads=query_each,
        first_query_head=place * query_each,
        kv_heads=kv_each,
        first_kv_head=place // neighbours * kv_each,
        layers=len(layers),
        first_layer=layers.start,
        experts=experts,
        first_expert=first_expert,
        copy=repeat * neighbours + place % neighbours >= layout.token_split and kv_each > 0,
        kv_bytes_per_token=tokens[pp_rank] if tokens else None,
        weights_bytes=weights.on(pp_rank, experts or 0) if weights else None,
    )


def _steps(job: Job, result: Sharding) -> list[Step]:
    layout, rank = job.layout, result.ranks[0]

    def step(name: str, formula: str, value: object, *keys: Key) -> Step:
        return Step(name, formula, str(value), job.facts.in_effect(*keys))

    split = f"TP {layout.tp}" if layout.query_split == layout.tp else f"{layout.query_split} GPUs for attention"
    heads = (
        "one MLA cache, which is never split"
        if job.geometry.latent
        else f"max({result.kv_heads} ÷ {layout.kv_split}, 1)"
    )
    holders = f"{layout.gpus // layout.pp // layout.pools} GPUs × {rank.kv_heads} ÷ {result.kv_heads}"
    if layout.token_split > 1:
        holders += f" ÷ {layout.token_split} parts of a sequence"
    sizes = " or ".join(map(str, sorted(set(layout.stages), reverse=True)))
    steps = []
    if result.kv_heads:
        steps += [
            step("Query heads on one GPU", f"{result.heads} ÷ {split}", rank.query_heads, Key.HEADS, Key.TP),
            step("KV heads on one GPU", heads, rank.kv_heads, Key.KV_HEADS),
            step("GPUs that hold each KV head", holders, result.kv_copies),
        ]
    steps.append(step("Layers on one GPU", f"{result.layers} ÷ PP {layout.pp}", sizes, Key.LAYERS, Key.PP))
    if result.experts:
        formula = f"{result.experts} ÷ EP {layout.ep}"
        if layout.expert_tp > 1:
            formula += f", 1/{layout.expert_tp} of each"
        steps.append(step("Experts on one GPU", formula, max_experts(job), Key.EXPERTS))
    if result.weights_from:
        most = format_bytes(max(rank.weights_bytes or 0 for rank in result.ranks))
        steps.append(step("Weights on the fullest GPU", f"from {result.weights_from}", most, Key.QUANTIZATION))
    return steps
