"""Why a model does not split as a layout asks."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from inspectors.calculators.geometry import Geometry, Unsizable
from inspectors.calculators.job import Job
from inspectors.calculators.quantisation import MIN_GROUP, Scheme, scheme_of
from inspectors.calculators.widths import widths_of
from inspectors.facts.fact import Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.results.sharding import Obstacle
from inspectors.facts.units import plural, round_up


class LayoutProblem(NamedTuple):
    obstacle: Obstacle
    text: str


def layout_problem(job: Job) -> LayoutProblem | None:
    """The first one. Raises Unsizable when the shape or the layout is unknown."""
    geometry, layout = job.geometry, job.layout
    if layout.pp > len(geometry.layers):
        stages = f"{plural(len(geometry.layers), 'layer')} cannot fill {layout.pp} pipeline stages"
        return LayoutProblem(Obstacle.LAYERS, stages)
    if layout.refusal:
        return LayoutProblem(Obstacle.SIZES, layout.refusal)
    if heads := _head_problem(geometry, layout.query_split, layout.attention_tp):
        return LayoutProblem(Obstacle.HEADS, heads)
    if layout.pp > 1 and geometry.layers[-1].shared:
        return LayoutProblem(
            Obstacle.SIZES, "The last layers read earlier layers' KV cache, so they cannot be another stage"
        )
    # An engine that was built has been split, whatever its widths look like from here.
    if job.facts.in_effect(Key.TP)[0].standing is Standing.BUILT:
        return None
    if experts := _expert_problem(job):
        return LayoutProblem(Obstacle.EXPERTS, experts)
    with suppress(Unsizable):
        if text := next(_width_problems(job), None):
            return LayoutProblem(Obstacle.WEIGHTS, text)
    return None


def _head_problem(geometry: Geometry, split: int, tp: int) -> str | None:
    if geometry.kv_heads and geometry.heads % split:
        return f"{plural(geometry.heads, 'query head')} do not divide by TP {split}"
    for kv_heads in sorted({layer.kv_heads for layer in geometry.layers} - {0}):
        if kv_heads % split and split % kv_heads:
            return f"{kv_heads} KV heads neither divide by TP {split} nor copy evenly onto it"
    if state := geometry.state:
        if state.heads % tp:
            return f"{state.heads:,} {state.kind} heads do not divide by TP {tp}"
        if state.groups > 1 and state.groups % tp:
            return f"{state.groups} {state.kind} key groups do not divide by TP {tp}"
    return None


def _expert_problem(job: Job) -> str | None:
    experts, ep = job.facts.count(Key.EXPERTS), job.layout.ep
    spreads_unevenly = job.facts.flag(Key.EP_ON) and not job.sizing.even_experts
    if ep == 1 and not spreads_unevenly:
        return None
    if experts is None and Key.MLP_SIZE not in job.facts:  # The model's widths are unknown.
        return None
    if experts is None:
        return "The model has no experts for expert parallelism to spread"
    if experts < ep:
        return f"{plural(experts, 'expert')} are too few for EP {ep}"
    return f"{experts} experts do not divide by EP {ep}" if job.sizing.even_experts and experts % ep else None


def untiled_width(facts: Facts, tp: int, tile: int) -> tuple[str, int] | None:
    """The first matrix whose shard is not whole tiles of a quantised kernel, by name and with its full width."""
    heads, head_size = facts.count(Key.HEADS) or 0, facts.count(Key.HEAD_SIZE) or 0
    is_split = not facts.count(Key.EXPERTS) or (facts.count(Key.EP) or 1) == 1
    mlp = facts.count(Key.EXPERT_SIZE) or facts.count(Key.MLP_SIZE) or 0
    widths = {
        "The MLP's intermediate size": mlp if is_split else 0,
        "Attention's output": heads * head_size,
    }
    return next(((name, width) for name, width in widths.items() if width % (tp * tile)), None)


def _checked_scheme(job: Job) -> Scheme | None:
    """A quantised checkpoint may have other groups, or padded widths, so a mere name or flag proves nothing."""
    scheme = scheme_of(job.facts)
    chosen = job.facts.get(Key.QUANTIZATION, Standing.CHOSEN)
    return scheme if scheme and scheme.group and (scheme.group_known or chosen) else None


def _width_problems(job: Job) -> Iterator[str]:
    layout, geometry, widths = job.layout, job.geometry, widths_of(job.facts)
    shards = [("mlp", "An MLP", width, layout.mlp_tp) for width in sorted(set(widths.mlp) - {0}, reverse=True)]
    if widths.experts:
        shards.append(("experts", "An expert", widths.expert, layout.expert_tp))
    for _, name, width, tp in shards:
        if width % tp:
            yield f"{name} is {width:,} wide, which does not divide over {tp} GPUs"
    vocab, alignment = job.facts.count(Key.VOCAB), job.sizing.vocab_alignment
    if vocab and alignment and round_up(vocab, alignment) % layout.head_tp:
        yield f"The vocabulary, padded to {round_up(vocab, alignment):,}, does not divide by TP {layout.head_tp}"

    if not (scheme := _checked_scheme(job)):
        return
    outputs = {geometry.heads * layer.value_size for layer in geometry.layers} - {0}
    shards += [("attention", "Attention's output", width, layout.attention_tp) for width in sorted(outputs)]
    for role, name, width, tp in shards:
        regrouped = role == "experts" and scheme.family in job.sizing.regroups_experts(job.facts)
        group = min(scheme.group, MIN_GROUP) if regrouped else scheme.group
        if role not in scheme.skips and width % group == 0 and width // tp % group:
            unit = "FP8 block" if scheme.family == "fp8-block" else "quantisation group"
            caveat = "" if scheme.group_known else " (the usual size; a checkpoint may differ, or be padded)"
            yield (
                f"{name} is {width:,} wide, so each of {tp} GPUs gets {width // tp:,}, "
                f"not a multiple of the {unit} of {group}{caveat}"
            )
