"""A model's attention shape, and the KV bytes that one token takes."""

from collections import Counter
from dataclasses import dataclass

from inspectors.facts.budget import Step
from inspectors.facts.fact import Fact, Facts
from inspectors.facts.keys import Key
from inspectors.facts.units import listed, plural

ELEMENT_BYTES = {"float32": 4, "float16": 2, "bfloat16": 2, "fp8": 1, "int8": 1}
SHAPE_KEYS = (Key.LAYERS, Key.HEADS, Key.KV_HEADS, Key.HEAD_SIZE)


class Unsizable(Exception):
    """The facts do not give a size. The message says what is missing or in the way."""


@dataclass(frozen=True)
class Geometry:
    heads: int
    head_size: int
    kv_heads_by_layer: tuple[int, ...]
    """0 for a layer without attention."""

    @classmethod
    def of(cls, facts: Facts) -> "Geometry":
        if unsized := facts.text(Key.UNSIZED):
            raise Unsizable(f"Servescope sizes MHA, GQA and MQA caches, and this model has {unsized}.")
        layers, heads, kv_heads, head_size = (facts.count(key) for key in SHAPE_KEYS)
        if not (layers and heads and kv_heads and head_size):
            unknown = [key.label[0].lower() + key.label[1:] for key in SHAPE_KEYS if not facts.count(key)]
            what = "shape" if len(unknown) == len(SHAPE_KEYS) else listed(unknown).replace("kV", "KV")
            raise Unsizable(f"The inputs do not give the model's {what}: add its config.json.")
        by_layer = facts.counts(Key.KV_HEADS_BY_LAYER)
        return cls(heads, head_size, by_layer if len(by_layer) == layers and any(by_layer) else (kv_heads,) * layers)

    @property
    def layers(self) -> int:
        return len(self.kv_heads_by_layer)

    @property
    def kv_heads(self) -> int:
        return max(self.kv_heads_by_layer)

    @property
    def attention(self) -> str:
        return "MHA" if self.kv_heads == self.heads else "MQA" if self.kv_heads == 1 else "GQA"

    def stages(self, pp: int) -> list[range]:
        """Each pipeline stage's layers. The first stages take the remainder."""
        each, extra = divmod(self.layers, pp)
        starts = [stage * each + min(stage, extra) for stage in range(pp + 1)]
        return [range(starts[stage], starts[stage + 1]) for stage in range(pp)]

    def rank_kv_heads(self, layers: range, tp: int) -> list[int]:
        """The KV heads that one rank keeps for each of these layers that has attention. A head is never split."""
        return [max(heads // tp, 1) for layer in layers if (heads := self.kv_heads_by_layer[layer])]


def kv_dtype(facts: Facts) -> Fact | None:
    """The cache's element type: its own if it has one, else the model's."""
    fact = facts.get(Key.KV_DTYPE)
    return facts.get(Key.DTYPE) if fact and fact.value == "auto" else fact


def token_bytes(facts: Facts) -> tuple[int, int, list[Step]]:
    """Bytes per token on the fullest rank, its KV heads, and the arithmetic. Raises Unsizable."""
    geometry, dtype = Geometry.of(facts), kv_dtype(facts)
    tp, pp = facts.count(Key.TP), facts.count(Key.PP)
    if not tp or not pp:
        raise Unsizable("The inputs do not give the tensor- and pipeline-parallel sizes.")
    if dtype is None or dtype.value is None:
        raise Unsizable("The inputs do not give the KV cache's data type.")
    if (element := ELEMENT_BYTES.get(str(dtype.value))) is None:
        raise Unsizable(f"Servescope sizes {listed(list(ELEMENT_BYTES))} caches, and this one is {dtype.value}.")

    split = tp * (facts.count(Key.CP) or 1)
    heads = max((geometry.rank_kv_heads(stage, split) for stage in geometry.stages(pp)), key=sum)
    size = 2 * sum(heads) * geometry.head_size * element
    groups = [f"{plural(layers, 'layer')} × {plural(count, 'KV head')}" for count, layers in Counter(heads).items()]
    layers = groups[0] if len(groups) == 1 else f"({' + '.join(groups)})"
    steps = [
        Step(
            "KV heads on one GPU",
            f"max({plural(geometry.kv_heads, 'KV head')} ÷ TP {split}, 1)",
            plural(max(heads), "KV head"),
            facts.in_effect(Key.KV_HEADS, Key.TP),
        ),
        Step(
            "Bytes per token",
            f"2 (K and V) × {layers} × head size {geometry.head_size} × {plural(element, 'byte')} ({dtype.value})",
            f"{size:,} bytes",
            (*facts.in_effect(Key.LAYERS, *([Key.PP] if pp > 1 else []), Key.HEAD_SIZE), dtype),
        ),
    ]
    return size, max(heads), steps
