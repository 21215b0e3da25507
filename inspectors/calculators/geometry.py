"""A model's shape, as far as its cache depends on it."""

from dataclasses import dataclass
from typing import NamedTuple

from inspectors.calculators.memo import by_values, keys_from
from inspectors.facts.fact import Facts
from inspectors.facts.keys import Key
from inspectors.facts.units import listed
from inspectors.facts.values import Mixer

SHAPE_KEYS = (Key.LAYERS, Key.HEADS, Key.KV_HEADS, Key.HEAD_SIZE)
_STATE_KEYS = (Key.STATE_HEADS, Key.STATE_HEAD_SIZE, Key.STATE_SIZE, Key.STATE_GROUPS, Key.CONV_KERNEL)
_ATTENDING = (Mixer.FULL, Mixer.SLIDING, Mixer.CHUNKED, Mixer.BOTH)
_WINDOWS = {Mixer.SLIDING: Key.SLIDING_WINDOW, Mixer.CHUNKED: Key.ATTENTION_CHUNK}


class Unsizable(Exception):
    """The facts do not give a size. The message says what is missing or in the way."""


class Layer(NamedTuple):
    mixer: Mixer
    kv_heads: int = 0
    """0 without attention."""
    head_size: int = 0
    value_size: int = 0
    window: int = 0
    """0 when it attends to the whole sequence."""
    shared: bool = False
    """It reads an earlier layer's keys and values."""

    @property
    def recurrent(self) -> bool:
        return self.mixer in (Mixer.RECURRENT, Mixer.BOTH)


@dataclass(frozen=True)
class Latent:
    """Multi-head latent attention: one compressed vector stands for all heads' keys and values."""

    rank: int
    rope: int
    query_rank: int
    index_size: int
    index_heads: int


@dataclass(frozen=True)
class RecurrentState:
    """Mamba, gated delta nets and short convolutions all keep a convolution's inputs and a matrix for each head."""

    kind: str
    heads: int
    head_size: int
    size: int
    groups: int
    kernel: int

    @property
    def width(self) -> int:
        return self.heads * self.head_size


@dataclass(frozen=True)
class Geometry:
    heads: int
    """0 when unknown: the cache does not depend on it."""
    layers: tuple[Layer, ...]
    kv_heads: int
    """The most that any layer has."""
    latent: Latent | None
    state: RecurrentState | None

    @property
    def attention(self) -> str:
        if self.latent:
            return "MLA"
        if not self.kv_heads:
            return "no attention"
        if self.kv_heads == self.heads:
            return "MHA"
        return "MQA" if self.kv_heads == 1 else "GQA"


def require(facts: Facts, *keys: Key) -> list[int]:
    """Raises Unsizable, naming what the inputs lack."""
    if unknown := [key.label for key in keys if facts.count(key) is None]:
        names = [label if label[1].isupper() else label[0].lower() + label[1:] for label in unknown]
        what = "shape" if keys == SHAPE_KEYS and len(unknown) == len(keys) else listed(names)
        raise Unsizable(f"The inputs do not give the model's {what}: add its whole config.json.")
    return [facts.count(key) or 0 for key in keys]


def per_layer(facts: Facts, key: Key, usual: int) -> tuple[int, ...]:
    listed_values, layers = facts.counts(key), facts.count(Key.LAYERS) or 0
    return listed_values if len(listed_values) == layers else (usual,) * layers


@by_values(*keys_from(Key.LAYERS, Key.UNSIZED))
def geometry_of(facts: Facts) -> Geometry:
    """Raises Unsizable."""
    if unsized := facts.text(Key.UNSIZED):
        raise Unsizable(f"Servescope cannot size this model's cache: it has {unsized}.")
    if Key.HEADS in facts or Key.KV_HEADS not in facts:
        require(facts, *SHAPE_KEYS)
    depth, kv_heads, head_size = require(facts, Key.LAYERS, Key.KV_HEADS, Key.HEAD_SIZE)
    heads = facts.count(Key.HEADS) or 0
    mixers = facts.text(Key.MIXERS) or Mixer.FULL * depth
    if len(mixers) != depth:
        raise Unsizable(f"The config has {depth} layers, and gives the kind of {len(mixers)}.")
    first_shared = depth - (facts.count(Key.SHARED_LAYERS) or 0)
    shapes = zip(
        map(Mixer, mixers),
        per_layer(facts, Key.KV_HEADS_BY_LAYER, kv_heads),
        per_layer(facts, Key.HEAD_SIZE_BY_LAYER, head_size),
        strict=True,
    )
    layers = []
    for index, (mixer, own_heads, size) in enumerate(shapes):
        if mixer in _ATTENDING and own_heads and size:
            window = require(facts, _WINDOWS[mixer])[0] if mixer in _WINDOWS else 0
            layers.append(
                Layer(mixer, own_heads, size, facts.count(Key.VALUE_SIZE) or size, window, index >= first_shared)
            )
        else:
            layers.append(Layer(Mixer.RECURRENT if mixer is Mixer.RECURRENT else Mixer.NONE))

    latent = state = None
    if facts.count(Key.LATENT_RANK):
        rank, rope = require(facts, Key.LATENT_RANK, Key.ROPE_SIZE)
        optional = (facts.count(key) or 0 for key in (Key.QUERY_RANK, Key.INDEX_SIZE, Key.INDEX_HEADS))
        latent = Latent(rank, rope, *optional)
    if any(layer.recurrent for layer in layers):
        state = RecurrentState(facts.text(Key.STATE_KIND) or "recurrent", *require(facts, *_STATE_KEYS))
    if not state and all(layer.shared or not layer.kv_heads for layer in layers):
        raise Unsizable("No layer of this model keeps a cache.")
    return Geometry(heads, tuple(layers), max(layer.kv_heads for layer in layers), latent, state)
