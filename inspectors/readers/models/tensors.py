"""Sorts a checkpoint's tensors, by their names, into the roles that a layout splits differently."""

import re
from collections import Counter
from collections.abc import Iterable

from inspectors.calculators.geometry import Unsizable, geometry_of
from inspectors.calculators.inventory import STORED_BY_LAYER
from inspectors.facts.fact import Evidence, Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.formats.safetensors import StoredTensor

_DTYPES = {"F32": "float32", "F16": "float16", "BF16": "bfloat16"}
_LAYER = re.compile(r"(?:^|\.)(?:layers|h|blocks)\.(\d{1,5})\.(.*)")
_ENCODER = re.compile(r"vis(?:ion|ual)|audio|multi_modal|mm_projector|^mlp1\.")
# Draft layers load only for speculation, and old checkpoints store masks that no runtime loads.
_NOT_LOADED = re.compile(r"(?:^|\.)mtp|\.attn\.(?:masked_)?bias$|\.attention\.(?:masked_)?bias$|inv_freq$")
_HEAD = re.compile(r"lm_head|embed_out|output_layer|^output\.")
_EMBEDDING = re.compile(r"embed|wte|wpe")
_FUSED = re.compile(r"qkv_proj|query_key_value|c_attn|Wqkv|wqkv|W_pack")
_ROLES = (
    (Key.STORED_COPIED, r"norm|(^|\.)ln|router|\.gate\.|expert_gate|q_a_proj|kv_a_proj|indexer|latent_proj|g_idx"),
    (Key.STORED_EXPERTS, r"(?<!shared_)experts|block_sparse_moe\.(in|out)put_linear"),
    (Key.STORED_KV, r"(^|\.)([kv]_proj|w[kv])\."),
    (Key.STORED_MLP, r"mlp|feed_forward|ffn|shared_expert|fc[12]|(up|down)_proj"),
    (Key.STORED_ATTENTION, r"attn|attention|mixer|mamba|conv"),
)


def stored_facts(tensors: Iterable[StoredTensor], model: Facts, evidence: Evidence) -> list[Fact]:
    """Nothing when the tensors are not those of the whole model that `model` describes."""
    try:
        geometry = geometry_of(model)
    except Unsizable:
        return []
    depth = len(geometry.layers)
    columns = {key: [0] * depth for key in STORED_BY_LAYER}
    roles: dict[str, Key] = {}
    dtypes: Counter[str] = Counter()
    embedding = head = other = 0
    for name, dtype, size in tensors:
        dtypes[dtype] += size
        if _ENCODER.search(name):
            other += size
        elif _NOT_LOADED.search(name):
            continue
        elif not (found := _LAYER.search(name)):
            if _HEAD.search(name):
                head += size
            elif _EMBEDDING.search(name):
                embedding += size
            else:
                other += size
        elif (index := int(found[1])) < depth:
            part, layer = found[2], geometry.layers[index]
            if part not in roles:
                roles[part] = next((key for key, pattern in _ROLES if re.search(pattern, part)), Key.STORED_COPIED)
            kv = 0
            if roles[part] is Key.STORED_ATTENTION and _FUSED.search(part):
                kv = size * 2 * layer.kv_heads // (geometry.heads + 2 * layer.kv_heads)
            columns[Key.STORED_KV][index] += kv
            columns[roles[part]][index] += size - kv
    by_layer = [sum(sizes) for sizes in zip(*columns.values(), strict=True)]
    if not embedding or any(layer.kv_heads and not size for layer, size in zip(geometry.layers, by_layer, strict=True)):
        return []
    values: dict[Key, object] = {
        **columns,
        Key.STORED_ENDS: (embedding, 0 if model.flag(Key.TIED) else head, other),
        Key.STORED_BYTES: dtypes.total(),
    }
    if dtype := _DTYPES.get(dtypes.most_common(1)[0][0], ""):
        values[Key.STORED_DTYPE] = dtype
        if Key.DTYPE not in model:
            values[Key.DTYPE] = dtype
    return [Fact.read(key, value, Standing.DECLARED, evidence) for key, value in values.items()]
