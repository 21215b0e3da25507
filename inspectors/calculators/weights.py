"""The weights that one rank holds."""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from inspectors.calculators.geometry import Unsizable
from inspectors.calculators.inventory import Inventory, counted_inventory, stored_inventory
from inspectors.calculators.job import Job
from inspectors.calculators.quantisation import Scheme, family_of, scheme_of
from inspectors.facts.fact import Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.units import ceil_div, round_up


@dataclass(frozen=True)
class Weights:
    by_stage: list[tuple[float, float]]
    """On one rank of each stage: all but the experts, and one expert."""
    origin: str
    uncertainty: float
    """How far off they may be, as a share."""

    def on(self, stage: int, experts: int) -> int:
        rest, expert = self.by_stage[stage]
        return round(rest + expert * experts)


def max_experts(job: Job) -> int:
    """On one rank."""
    return ceil_div(job.facts.count(Key.EXPERTS) or 0, job.layout.ep)


def fullest_weights(job: Job) -> int:
    """Raises Unsizable."""
    return max(weights_of(job).on(stage, max_experts(job)) for stage in range(job.layout.pp))


@lru_cache(maxsize=64)
def weights_of(job: Job) -> Weights:
    """From the best source at hand: the log, engine files, safetensors headers, or the config. Raises Unsizable."""
    facts, layout = job.facts, job.layout
    if (logged := facts.count(Key.ENGINE_BYTES)) is not None:
        return Weights([(logged, 0)] * layout.pp, "the log", 0)
    files = facts.counts(Key.ENGINE_FILES)
    if len(files) == layout.gpus and _as_stored(facts, Key.TP, Key.PP, Key.QUANTIZATION):
        each = layout.gpus // layout.pp
        return Weights(
            [(max(files[at : at + each]), 0) for at in range(0, len(files), each)], "the engine files", 0.002
        )

    if _as_stored(facts, Key.QUANTIZATION) and (stored := stored_inventory(facts, job.element)):
        scheme = None
        with suppress(Unsizable):
            scheme = scheme_of(facts)
        return Weights(_split(job, stored, scheme), "the safetensors headers", 0.004)
    scheme = scheme_of(facts)
    counted = counted_inventory(facts, job.element, scheme)
    uncertainty = 0.008
    if scheme:
        uncertainty = 0.015 if scheme.bytes >= 1 else 0.04
    return Weights(_split(job, counted, scheme), "the config", uncertainty)


def _as_stored(facts: Facts, *keys: Key) -> bool:
    """Whether no setting asks for other weights than the files hold."""

    def meaning(key: Key, value: object) -> object:
        if key is not Key.QUANTIZATION:
            return value or 1
        return (family_of(str(value or "none")) or "").removesuffix("-block")

    for key in keys:
        own = facts.get(key, Standing.BUILT, Standing.DECLARED)
        asked = facts.get(key, Standing.CHOSEN, Standing.CONFIGURED)
        if asked and meaning(key, asked.value) not in ("", meaning(key, own and own.value)):
            return False
    return True


def _split(job: Job, inventory: Inventory, scheme: Scheme | None) -> list[tuple[float, float]]:
    layout, experts = job.layout, job.facts.count(Key.EXPERTS) or 0
    kv_tp = [min(layout.attention_tp, layer.kv_heads or 1) for layer in job.geometry.layers]
    one_expert = _padding(job, scheme) / experts / layout.expert_tp if experts else 0
    stages = []
    for stage, indexes in enumerate(layout.ranges):
        last = stage == layout.pp - 1
        rest, routed = inventory.other / (layout.attention_tp if job.sizing.splits_encoders(job.facts) else 1), 0.0
        layers = list(indexes)
        if last and job.draft_layers:  # The draft layer weighs as much as the model's last one.
            layers.append(indexes[-1])
        for index in layers:
            attention, kv, mlp, layer_experts, copied = inventory.layers[index]
            rest += attention / layout.attention_tp + kv / kv_tp[index] + mlp / layout.mlp_tp + copied
            routed += layer_experts
        if stage == 0:
            rest += inventory.embedding / layout.embedding_tp
        # A tied head is the embedding itself, unless another stage holds that.
        if last and (inventory.head or stage):
            rest += (inventory.head or inventory.embedding) / layout.head_tp
        stages.append((rest, routed * one_expert) if experts else (rest + routed / layout.mlp_tp, 0))
    return stages


def _padding(job: Job, scheme: Scheme | None) -> float:
    """MXFP4 kernels pad each expert's shard to their tiles."""
    width, hidden = job.facts.count(Key.EXPERT_SIZE), job.facts.count(Key.HIDDEN_SIZE)
    if not (scheme and scheme.family == "mxfp4" and width and hidden):
        return 1
    shard = ceil_div(width, job.layout.expert_tp)
    return round_up(shard, 128) / shard * round_up(hidden, 256) / hidden
