"""Which heads and layers each rank holds under tensor and pipeline parallelism."""

from inspectors.calculators.geometry import ELEMENT_BYTES, Geometry, Unsizable, kv_dtype
from inspectors.facts.budget import Rank, Sharding, Step
from inspectors.facts.fact import Facts
from inspectors.facts.keys import Key
from inspectors.facts.units import plural

MOST_RANKS = 4096


def head_problem(geometry: Geometry, tp: int) -> str | None:
    """Why the heads do not split over `tp` GPUs."""
    if geometry.heads % tp:
        return f"{plural(geometry.heads, 'query head')} do not divide by TP {tp}"
    for kv_heads in sorted(set(geometry.kv_heads_by_layer) - {0}):
        if kv_heads % tp and tp % kv_heads:
            return f"{kv_heads} KV heads neither divide by TP {tp} nor copy evenly onto it"
    return None


def layout_problem(geometry: Geometry, tp: int, pp: int) -> str | None:
    if pp > geometry.layers:
        return f"{plural(geometry.layers, 'layer')} cannot fill {pp} pipeline stages"
    return head_problem(geometry, tp)


def valid_tp_sizes(geometry: Geometry) -> list[int]:
    return [tp for tp in range(1, geometry.heads + 1) if not head_problem(geometry, tp)]


def shard(facts: Facts) -> Sharding:
    """Raises Unsizable when the shape or the layout is unknown."""
    geometry, tp, pp = Geometry.of(facts), facts.count(Key.TP), facts.count(Key.PP)
    if not tp or not pp:
        raise Unsizable("The inputs do not give the tensor- and pipeline-parallel sizes.")
    if (facts.count(Key.CP) or 1) > 1:
        raise Unsizable("Servescope does not lay out context parallelism.")
    if tp * pp > MOST_RANKS:
        raise Unsizable(f"TP {tp} × PP {pp} is more than {MOST_RANKS:,} GPUs, which is the limit.")
    problem = layout_problem(geometry, tp, pp)
    heads, kv_heads = geometry.heads, geometry.kv_heads
    result = Sharding(not problem, tp, pp, heads, kv_heads, geometry.layers, geometry.attention, problem=problem)
    if problem:
        return result

    query_each, kv_each, copies = heads // tp, max(kv_heads // tp, 1), max(tp // kv_heads, 1)
    dtype, stages = kv_dtype(facts), geometry.stages(pp)
    element = ELEMENT_BYTES.get(str(dtype.value)) if dtype else None
    result.kv_copies = copies
    for pp_rank, layers in enumerate(stages):
        token = element and 2 * sum(geometry.rank_kv_heads(layers, tp)) * geometry.head_size * element
        result.ranks += [
            Rank(
                rank=pp_rank * tp + tp_rank,
                tp_rank=tp_rank,
                pp_rank=pp_rank,
                query_heads=query_each,
                first_query_head=tp_rank * query_each,
                kv_heads=kv_each,
                first_kv_head=tp_rank // copies * kv_each,
                layers=len(layers),
                first_layer=layers.start,
                copy=tp_rank % copies > 0,
                kv_bytes_per_token=token,
            )
            for tp_rank in range(tp)
        ]

    def step(name: str, formula: str, value: str, *keys: Key) -> Step:
        return Step(name, formula, value, facts.in_effect(*keys))

    sizes = " or ".join(str(size) for size in sorted({len(stage) for stage in stages}, reverse=True))
    result.steps = [
        step("Query heads on one GPU", f"{heads} ÷ TP {tp}", str(query_each), Key.HEADS, Key.TP),
        step("KV heads on one GPU", f"max({kv_heads} ÷ TP {tp}, 1)", str(kv_each), Key.KV_HEADS),
        step("GPUs that hold each KV head", f"max(TP {tp} ÷ {kv_heads}, 1)", str(copies)),
        step("Layers on one GPU", f"{geometry.layers} ÷ PP {pp}", sizes, Key.LAYERS, Key.PP),
    ]
    return result
