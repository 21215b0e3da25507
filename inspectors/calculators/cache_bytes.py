"""What one token, and one sequence's recurrent state, take on one GPU."""

from collections import Counter

from inspectors.calculators.geometry import Latent, Layer
from inspectors.calculators.job import ELEMENT_BYTES, Job
from inspectors.facts.keys import Key
from inspectors.facts.results.budget import Step
from inspectors.facts.units import format_bytes, plural

SCALE_GROUP = 128
"""Sparse attention keeps one float32 scale for this many FP8 elements."""


def rank_kv_heads(job: Job, layer: Layer) -> int:
    """A head is never split."""
    if not layer.kv_heads or (layer.shared and job.sizing.skips_shared_layers):
        return 0
    return max(layer.kv_heads // job.layout.kv_split, 1)


def index_bytes(latent: Latent) -> int:
    return latent.index_size + latent.index_size // SCALE_GROUP * 4


def _is_packed(job: Job, latent: Latent) -> bool:
    return bool(latent.index_size) and job.kv_dtype == "fp8" and job.sizing.packs_sparse_fp8


def layer_bytes(job: Job, layer: Layer) -> int:
    """For one token."""
    heads, latent = rank_kv_heads(job, layer), job.geometry.latent
    if not (heads and latent):
        return int(heads * (layer.head_size + layer.value_size) * ELEMENT_BYTES[job.kv_dtype])
    if _is_packed(job, latent):  # the rotary part stays in 16 bits
        return latent.rank + latent.rank // SCALE_GROUP * 4 + 2 * latent.rope + index_bytes(latent)
    return int((latent.rank + latent.rope) * ELEMENT_BYTES[job.kv_dtype]) + index_bytes(latent)


def stage_bytes(job: Job) -> list[int]:
    """For one token, on each pipeline stage."""
    return [sum(count * layer_bytes(job, layer) for layer, count in stage.items()) for stage in job.stages]


def state_bytes(job: Job, dtype: str | None, extra_inputs: int = 0) -> int:
    """One recurrent layer's state for one sequence. `dtype` is the matrix's, where it is not the model's."""
    if not (state := job.geometry.state):
        return 0
    tp = job.layout.attention_tp
    groups = state.groups if state.groups % tp == 0 else tp
    channels = (state.width + 2 * groups * state.size) // tp
    matrix = state.width // tp * state.size * int(ELEMENT_BYTES.get(dtype or "", job.element))
    return channels * (state.kernel - 1 + extra_inputs) * job.element + matrix


def recurrent_layers(job: Job) -> list[int]:
    """On each stage."""
    return [sum(count for layer, count in stage.items() if layer.recurrent) for stage in job.stages]


def state_step(job: Job, layer_state: int) -> Step:
    layers = max(recurrent_layers(job))
    formula = f"{plural(layers, 'layer')} × {layer_state:,} bytes (convolution inputs and state matrices)"
    inputs = job.facts.in_effect(Key.STATE_HEADS, Key.STATE_DTYPE)
    return Step("Recurrent state of one sequence", formula, format_bytes(layers * layer_state), inputs)


def token_bytes(job: Job) -> tuple[int, int, list[Step]]:
    """Bytes per token on the fullest rank, its KV heads, and the arithmetic. Raises Unsizable."""
    facts, geometry, sizes = job.facts, job.geometry, stage_bytes(job)
    size = max(sizes)
    shapes: Counter[tuple[int, int, int]] = Counter()
    for layer, count in job.stages[sizes.index(size)].items():
        if heads := rank_kv_heads(job, layer):
            shapes[heads, layer.head_size, layer.value_size] += count
    if not shapes:
        return 0, 0, []

    element = ELEMENT_BYTES[job.kv_dtype]
    unit = f"{element:g} {'byte' if element == 1 else 'bytes'} ({job.kv_dtype})"
    dtype = (job.kv_dtype_fact,) if job.kv_dtype_fact else ()
    keys = [Key.LAYERS]
    if shapes.total() != len(geometry.layers):
        keys.append(Key.MIXERS)
    if job.layout.pp > 1:
        keys.append(Key.PP)
    if latent := geometry.latent:
        each = f"(latent {latent.rank} + rotary {latent.rope}) × {unit}"
        if _is_packed(job, latent):
            each = f"{size // shapes.total() - index_bytes(latent)} bytes (FP8 latent, its scales, 16-bit rotary)"
        if latent.index_size:
            each = f"({each} + {index_bytes(latent)} for the indexer)"
        formula = f"{plural(shapes.total(), 'layer')} × {each}; TP does not divide it"
        inputs = facts.in_effect(*keys, Key.LATENT_RANK) + dtype
        return size, 1, [Step("Bytes per token", formula, f"{size:,} bytes", inputs)]

    alike = all(key == value for _, key, value in shapes)
    terms = [
        f"{plural(layers, 'layer')} × {plural(heads, 'KV head')} × "
        + (f"head size {key}" if alike else f"(key {key} + value {value})")
        for (heads, key, value), layers in shapes.items()
    ]
    elements = terms[0] if len(terms) == 1 else f"({' + '.join(terms)})"
    formula = f"2 (K and V) × {elements} × {unit}" if alike else f"{elements} × {unit}"
    most = max(heads for heads, _, _ in shapes)
    split = f"max({plural(geometry.kv_heads, 'KV head')} ÷ TP {job.layout.kv_split}, 1)"
    steps = [
        Step("KV heads on one GPU", split, plural(most, "KV head"), facts.in_effect(Key.KV_HEADS, Key.TP)),
        Step("Bytes per token", formula, f"{size:,} bytes", facts.in_effect(*keys, Key.HEAD_SIZE) + dtype),
    ]
    return size, most, steps
