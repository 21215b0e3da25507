"""The hybrid KV cache manager: layers of one kind form groups, and all groups draw equal pages from one pool."""

from collections import Counter
from typing import NamedTuple

from inspectors.calculators.cache_bytes import layer_bytes
from inspectors.calculators.geometry import Layer, Unsizable
from inspectors.calculators.job import Job
from inspectors.facts.units import ceil_div
from inspectors.facts.values import Mixer
from inspectors.facts.versions import Release
from inspectors.runtimes.vllm.defaults import version

STATE = Layer(Mixer.RECURRENT)


class Group(NamedTuple):
    layer: Layer
    block_size: int
    layers: int


class Grouping(NamedTuple):
    groups: list[Group]
    block_bytes: list[int]
    """On each pipeline stage."""
    page: int = 0
    """One layer's part of a block, where there are several groups."""


def _caches(job: Job, one_pool: bool, with_state: bool) -> list[tuple[Layer, int]]:
    """Each cache in the model's order, with its stage. A layer with attention and a state has two."""
    kinds: dict[Layer, list[Layer]] = {}
    for layer in {layer for stage in job.stages for layer in stage}:
        attention = layer._replace(mixer=Mixer.FULL, window=0) if one_pool or layer.recurrent else layer
        kinds[layer] = [STATE] if layer.recurrent and with_state else []
        if layer_bytes(job, layer):
            kinds[layer].append(attention)
    return [(kind, stage) for stage, layers in enumerate(job.stage_layers) for layer in layers for kind in kinds[layer]]


def _group_size(layer_counts: list[int], release: Release) -> int:
    """That of the rarest kind of layer. From 0.12 it is that of the commonest, if the two are close."""
    smallest, largest = min(layer_counts), max(layer_counts)
    max_ratio = 1.5 if release >= (0, 18, 0) else 1.25
    return largest if release >= (0, 12, 0) and largest < max_ratio * smallest else smallest


def group_layers(job: Job, block_size: int, state: int, one_pool: bool) -> Grouping:
    """`state` is one recurrent layer's bytes, or 0 where the pool does not hold it."""
    release = version(job.facts)
    caches = _caches(job, one_pool, with_state=bool(state))
    stages: dict[Layer, list[int]] = {}
    for layer, stage in caches:
        stages.setdefault(layer, []).append(stage)
    narrow = (0, 25, 0) <= release < (0, 30, 0)  # sliding layers then start from the kernel's smallest block
    sizes = {layer: min(block_size, 16) if narrow and layer.mixer is Mixer.SLIDING else block_size for layer in stages}
    pages = {layer: state if layer == STATE else sizes[layer] * layer_bytes(job, layer) for layer in stages}

    if len({(layer.mixer, layer.window) for layer in stages}) == 1:
        first = next(iter(stages))
        by_stage = [
            sum(pages[layer] * at.count(stage) for layer, at in stages.items()) for stage in range(job.layout.pp)
        ]
        return Grouping([Group(first, sizes[first], len(caches))], by_stage)

    page = max(pages.values())
    for layer, own in pages.items():
        if layer != STATE and page % own == 0 and (own == page or release >= (0, 12, 0)):
            sizes[layer] *= page // own
        elif layer != STATE and release < (0, 24, 0):
            raise Unsizable("This vLLM cannot give layers of these different sizes equal pages.")
    size = _group_size([len(at) for at in stages.values()], release)

    groups, widest = [], [0] * job.layout.pp
    for layer, at in stages.items():
        count = ceil_div(len(at), size)
        for members in (at[index::count] for index in range(count)):
            groups.append(Group(layer, sizes[layer], len(members)))
            for stage, layers in Counter(members).items():
                widest[stage] = max(widest[stage], layers)
    return Grouping(groups, [page * layers for layers in widest], page)
