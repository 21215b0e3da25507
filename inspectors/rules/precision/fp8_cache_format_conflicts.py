"""The KV cache is set to fp8_e5m2, and the checkpoint brings scales for the E4M3 format.

vLLM refuses E5M2 with an FP8 checkpoint. Releases before mid-2026 refuse it with any compressed-tensors checkpoint.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.rule import (
    CERTAIN,
    LIKELY,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    error,
    rule,
)
from inspectors.facts.settings import Origin
from inspectors.facts.topics.precision import PrecisionKey, PrecisionSign
from inspectors.facts.versions import Span

CACHE_FORMAT_REFUSED = Message(
    "Error: fp8_e5m2 kv-cache is not supported with", runtime="vllm", sign=PrecisionSign.CACHE_FORMAT_REFUSED
)
FP8_WEIGHTS_NEED_E4M3_CACHE = {"vllm": Span()}

_FP8, _SERVE = model_config(quantization_config={"quant_method": "fp8"}), "vllm serve ./model --kv-cache-dtype "


@rule(
    Scope.ENGINE,
    examples=[
        Example(_FP8 + _SERVE + "fp8_e5m2", expect="--kv-cache-dtype is fp8_e5m2"),
        Example(
            "ValueError: fp8_e5m2 kv-cache is not supported with fp8 checkpoints.",
            expect="--kv-cache-dtype is fp8_e5m2",
        ),
        Example(_FP8 + _SERVE + "fp8", expect=None),
        Example(model_config() + _SERVE + "fp8_e5m2", expect=None),
    ],
    sources=[f"https://github.com/vllm-project/vllm/issues/{number}" for number in (8409, 39137)],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen, own = subject.symptoms(PrecisionSign.CACHE_FORMAT_REFUSED), subject.facts.get(PrecisionKey.CHECKPOINT_METHOD)
    flag = subject.settings.get("kv_cache_dtype", Origin.LAUNCH)
    conflicts = flag and flag.value == "fp8_e5m2" and str(own) == "fp8" and subject.deployment.outcome != "started"
    if seen or (conflicts and subject.has(FP8_WEIGHTS_NEED_E4M3_CACHE)):
        yield error(
            certainty=CERTAIN if seen else LIKELY,
            title="--kv-cache-dtype is fp8_e5m2, which is refused with this quantised checkpoint",
            explanation="Its KV cache scales are for the other FP8 format, E4M3.",
            fix="Set --kv-cache-dtype to fp8 (fp8_e4m3), which takes the same memory, or to auto.",
            evidence=[*seen, flag, own],
            patch=edits.change(flag, "fp8"),
        )
