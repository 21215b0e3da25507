"""What a quantisation scheme stores for one weight."""

import re
from dataclasses import dataclass
from functools import lru_cache

from inspectors.calculators.geometry import Unsizable
from inspectors.facts.fact import Facts, Standing
from inspectors.facts.keys import Key

USUAL_GROUP = 128
MIN_GROUP = 32
NAMES = ("none", "fp8", "fp8-block", "int8", "awq", "gptq", "int4", "bitsandbytes", "nvfp4", "mxfp4")

# The first that matches the name. Activations do not count: W4A8 stores four bits.
_FAMILIES = {
    "none": r"^(none|auto|full_prec|no_quant|b?float16|[bf]p?f?16)$",
    "mxfp4": r"mxfp4",
    "nvfp4": r"fp4",
    "nf4": r"nf4|(bitsandbytes|bnb)(?!.*8)",
    "groups": r"awq|gptq|int4|w4a|w8a16_gptq|marlin|wna16|auto.?round",
    "fp8-block": r"fp8.*(block|pb)|block.*fp8",
    "fp8": r"fp8",
    "int8": r"int8|w8a|8.?bit|smooth",
}


@dataclass(frozen=True)
class Scheme:
    family: str
    bytes: float
    """For one weight, with its share of the scales and zero points."""
    group: int = 0
    """A shard's width must be a multiple of this."""
    group_known: bool = False
    skips: tuple[str, ...] = ()
    """Of `attention`, `recurrent` and `mlp`, what keeps the model's data type."""


@lru_cache(maxsize=64)
def family_of(name: str) -> str | None:
    name = name.lower()
    return next((family for family, pattern in _FAMILIES.items() if re.search(pattern, name)), None)


def scheme_of(facts: Facts) -> Scheme | None:
    """None for unquantised weights. Raises Unsizable for a scheme whose size is unknown."""
    name = facts.text(Key.QUANTIZATION)
    if name is None:
        return None
    # The checkpoint's own details hold unless a setting asks for another scheme than the checkpoint's.
    own = facts.get(Key.QUANTIZATION, Standing.BUILT, Standing.DECLARED, Standing.ASSUMED)
    family, own_family = family_of(name), own and family_of(str(own))
    if own_family and (family is None or (family, own_family) == ("fp8", "fp8-block")):
        family = own_family
    details = facts if family == own_family else Facts()
    group, skips = details.count(Key.GROUP_SIZE), tuple((details.text(Key.UNQUANTIZED) or "").split())

    match family:
        case "none":
            return None
        case "mxfp4":
            return Scheme(family, 0.5 + 1 / 32, skips=("attention", "recurrent", "mlp"))
        case "nvfp4":
            return Scheme(family, 0.5 + 1 / 16, 16, True, skips)
        case "nf4":
            return Scheme(family, 0.5 + 4 / 64, skips=skips)
        case "fp8-block":
            return Scheme(family, 1 + 4 / (group or USUAL_GROUP) ** 2, group or USUAL_GROUP, True, skips)
        case "fp8" | "int8":
            return Scheme(family, 1, skips=skips)
        case "groups":
            bits = details.count(Key.WEIGHT_BITS) or (8 if re.search("w8a|int8", name.lower()) else 4)
            size = _likely_group(facts) if group is None else group
            return Scheme(family, bits / 8 + ((2 + bits / 8) / size if size else 0), size, group is not None, skips)
    raise Unsizable(f"Servescope does not know the size of {name} weights. Give a folder with the safetensors files.")


def _likely_group(facts: Facts) -> int:
    """A checkpoint's groups divide its layers' widths."""
    width = facts.count(Key.EXPERT_SIZE) or facts.count(Key.MLP_SIZE) or USUAL_GROUP
    return MIN_GROUP if width % USUAL_GROUP else USUAL_GROUP
