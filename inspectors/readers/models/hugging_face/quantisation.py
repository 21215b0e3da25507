"""A checkpoint's `quantization_config`, in each tool's spelling."""

import re
from collections import Counter
from typing import Any

from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.formats.json_text import JsonDocument
from inspectors.runtimes.reading import Reading

_EXCLUSIONS = ("modules_to_not_convert", "ignore", "ignored_layers", "exclude_modules", "llm_int8_skip_modules")
_ROLES = {
    "attention": r"self_attn(\W*$|\W+(o_proj|q_proj))",
    "recurrent": r"linear_attn(\W*$|\W+out_proj)|mixer\W+out_proj",
    "mlp": r"shared_experts?(\W*$|\W+down_proj)|(mlp|feed_forward)\W+down_proj",
}


def read_quantisation(document: JsonDocument, path: tuple[str, ...], reading: Reading) -> None:
    settings = document.get(*path)
    if not isinstance(settings, dict):
        return

    def add(key: Key, value: object, *names: str) -> None:
        if value is not None:
            source = next((name for name in names if name in settings), None)
            reading.add(key, value, Standing.DECLARED, document.quote(*path, *filter(None, [source])), source)

    name, bits, group = _scheme(settings)
    add(Key.QUANTIZATION, name, "quant_algo", "quant_method", "quantization")
    add(Key.WEIGHT_BITS, bits, "bits", "w_bit", "config_groups")
    add(Key.GROUP_SIZE, max(group, 0) if isinstance(group, int) else None, "group_size", "weight_block_size")
    add(Key.UNQUANTIZED, _unquantised(settings, reading.count(Key.LAYERS) or 0) or None, *_EXCLUSIONS)

    cache = settings.get("kv_cache_quant_algo") or settings.get("kv_cache_quant_type")
    if isinstance(scheme := settings.get("kv_cache_scheme"), dict):
        cache = {8: "int8" if scheme.get("type") == "int" else "fp8", 4: "nvfp4"}.get(_whole(scheme, "num_bits") or 0)
    add(Key.KV_DTYPE, cache, "kv_cache_quant_algo", "kv_cache_quant_type", "kv_cache_scheme")


def _whole(settings: dict[str, Any], *names: str) -> int | None:
    return next((value for name in names if isinstance(value := settings.get(name), int)), None)


def _block(settings: dict[str, Any], name: str) -> object:
    return sizes[0] if isinstance(sizes := settings.get(name), list) and sizes else None


def _scheme(settings: dict[str, Any]) -> tuple[object, int | None, object]:
    """Its name, the bits of a weight, and the size of a group or block."""
    name = settings.get("quant_algo") or settings.get("quant_method") or settings.get("quantization")
    bits, group = _whole(settings, "bits", "w_bit"), _whole(settings, "group_size", "q_group_size")
    if isinstance(layers := settings.get("quantized_layers"), dict) and name == "MIXED_PRECISION":
        # The MLPs and experts hold nearly all the weights, so their scheme stands for the model's.
        names = Counter(
            str(own.get("quant_algo"))
            for at, own in layers.items()
            if isinstance(own, dict) and re.search("mlp|experts", at)
        )
        return (names.most_common(1)[0][0] if names else name), None, None
    if name == "bitsandbytes":
        return f"bitsandbytes-{8 if settings.get('load_in_8bit') else 4}bit", None, None
    if block := _block(settings, "weight_block_size"):
        return "fp8-block", None, block
    groups = settings.get("config_groups")
    first = next(iter(groups.values()), None) if isinstance(groups, dict) else None
    if settings.get("quant_algo") or not (isinstance(first, dict) and isinstance(first.get("weights"), dict)):
        return name, bits, group
    weights = first["weights"]
    bits, group = _whole(weights, "num_bits"), _whole(weights, "group_size")
    if block := _block(weights, "block_structure"):
        return "fp8-block", None, block
    if weights.get("type") == "float":
        four_bit = "mxfp4" if group == 32 else "nvfp4"
        return ("fp8" if bits == 8 else four_bit), None, None
    return ("int8", None, None) if bits == 8 and not group else (f"w{bits}a16 (GPTQ or AWQ)", bits, group or 0)


def _unquantised(settings: dict[str, Any], layers: int) -> str:
    """The roles that are left out by a wildcard, or by name in many of the language model's layers."""
    names = [str(name) for key in _EXCLUSIONS if isinstance(settings.get(key), list) for name in settings[key]]
    names = [name for name in names if not re.search("vis|audio|mtp", name)]
    roles = []
    for role, pattern in _ROLES.items():
        named = {tuple(re.findall(r"\.(\d+)\.", name)[:1]) for name in names if re.search(pattern, name)}
        if () in named or (named and len(named) > layers / 5):
            roles.append(role)
    return " ".join(roles)
