"""A whole model's weights in bytes, sorted by how a layout splits them."""

from dataclasses import dataclass
from typing import NamedTuple

from inspectors.calculators.geometry import Geometry, Layer, RecurrentState, geometry_of, require
from inspectors.calculators.memo import by_values, keys_from
from inspectors.calculators.quantisation import Scheme
from inspectors.calculators.widths import Widths, widths_of
from inspectors.facts.fact import Facts
from inspectors.facts.keys import Key

STORED_BY_LAYER = (Key.STORED_ATTENTION, Key.STORED_KV, Key.STORED_MLP, Key.STORED_EXPERTS, Key.STORED_COPIED)


class Parameters(NamedTuple):
    """One layer's counts."""

    attention: int
    recurrent: int
    kv: int
    latent: int
    """MLA's down-projections and the sparse indexer, which every rank holds."""
    mlp: int
    experts: int
    small: int
    """Norms and the router, which are neither split nor quantised."""


class LayerBytes(NamedTuple):
    attention: float
    kv: float
    mlp: float
    experts: float
    copied: float


@dataclass(frozen=True)
class Inventory:
    layers: tuple[LayerBytes, ...]
    embedding: float
    head: float
    """0 when it is tied to the embedding."""
    other: float
    """Encoders and whatever else lies outside the layers. Every stage is taken to hold it."""


def stored_inventory(facts: Facts, element: int) -> Inventory | None:
    """From the safetensors headers. A runtime casts float32 files to the type that it serves."""
    columns = [facts.counts(key) for key in STORED_BY_LAYER]
    ends = facts.counts(Key.STORED_ENDS)
    if len(ends) != 3 or any(len(column) != facts.count(Key.LAYERS) for column in columns):
        return None
    scale = element / 4 if facts.text(Key.STORED_DTYPE) == "float32" else 1
    layers = tuple(LayerBytes(*(size * scale for size in row)) for row in zip(*columns, strict=True))
    return Inventory(layers, *(size * scale for size in ends))


def counted_inventory(facts: Facts, element: int, scheme: Scheme | None) -> Inventory:
    """From the config. Embeddings, the output head and encoders are taken to be unquantised. Raises Unsizable."""

    def weight(role: str) -> float:
        return scheme.bytes if scheme and role not in scheme.skips else element

    attention, recurrent, mlp, experts = map(weight, ("attention", "recurrent", "mlp", "experts"))
    counts = count_parameters(facts)
    sized = {
        layer: LayerBytes(
            layer.attention * attention + layer.recurrent * recurrent,
            layer.kv * attention,
            layer.mlp * mlp,
            layer.experts * experts,
            layer.latent * attention + layer.small * element,
        )
        for layer in set(counts)
    }
    vocab, hidden = require(facts, Key.VOCAB, Key.HIDDEN_SIZE)
    return Inventory(
        tuple(sized[layer] for layer in counts),
        (vocab * hidden + (facts.count(Key.TABLE_PARAMETERS) or 0)) * element,
        0 if facts.flag(Key.TIED) else vocab * hidden * element,
        (facts.count(Key.ENCODER_PARAMETERS) or 0) * element,
    )


@by_values(*keys_from(Key.LAYERS, Key.UNSIZED), *keys_from(Key.QUERY_GATE, Key.EXPERT_LAYERS))
def count_parameters(facts: Facts) -> tuple[Parameters, ...]:
    """Biases are left out: they are under a thousandth of any model."""
    geometry, widths, gated = geometry_of(facts), widths_of(facts), bool(facts.flag(Key.QUERY_GATE))
    require(facts, Key.HEADS)
    rows = list(zip(geometry.layers, widths.mlp, widths.has_experts, strict=True))
    counts = {row: _layer(geometry, widths, gated, *row) for row in set(rows)}
    return tuple(counts[row] for row in rows)


def _layer(geometry: Geometry, widths: Widths, gated: bool, layer: Layer, mlp: int, has_experts: int) -> Parameters:
    hidden, heads, latent = widths.hidden, geometry.heads, geometry.latent
    output = heads * layer.value_size * hidden
    attention = hidden * heads * layer.head_size * (2 if gated else 1) + output
    kv, copied = hidden * layer.kv_heads * (layer.head_size + layer.value_size), 0
    if latent and layer.kv_heads:
        query_input = latent.query_rank or hidden
        unpacked = latent.rank * heads * (layer.head_size - latent.rope + layer.value_size)
        attention, kv = query_input * heads * layer.head_size + unpacked + output, 0
        copied = hidden * (latent.query_rank + latent.rank + latent.rope)
        copied += latent.index_heads * (query_input * latent.index_size + hidden) + hidden * latent.index_size
    if has_experts and widths.expert_input != hidden:
        copied += 2 * hidden * widths.expert_input
    experts = widths.experts if has_experts else 0
    return Parameters(
        attention=attention,
        recurrent=_recurrent(geometry.state, hidden) if geometry.state and layer.recurrent else 0,
        kv=kv,
        latent=copied,
        mlp=widths.matrices * hidden * mlp,
        experts=experts * widths.matrices * widths.expert_input * widths.expert,
        small=hidden * (2 + experts),
    )


def _recurrent(state: RecurrentState, hidden: int) -> int:
    keys = 2 * state.groups * state.size
    if state.kind == "convolution":
        return 4 * hidden * state.width
    if state.kind == "Mamba":
        return state.width * (3 * hidden + 2 * (hidden // 16) + 3 * state.size + state.kernel)
    if state.kind == "Kimi delta":
        return 4 * hidden * state.width + 2 * state.size * (hidden + state.width)
    return hidden * (3 * state.width + keys + state.heads) + (state.width + keys) * state.kernel
