"""The KV cache is set to fp8_e5m2, and the checkpoint brings scales for the E4M3 format.

vLLM refuses E5M2 with an FP8 checkpoint. Releases before mid-2026 refuse it with any compressed-tensors checkpoint.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.rule import (
    LIKELY,
    Example,
    Message,
    Problem,
    Subject,
    error,
    rule,
)
from inspectors.facts.settings import Origin
from inspectors.facts.topics.precision import PrecisionKey

CACHE_FORMAT_REFUSED = Message("Error: fp8_e5m2 kv-cache is not supported with", runtime="vllm")

_FP8, _SERVE = model_config(quantization_config={"quant_method": "fp8"}), "vllm serve ./model --kv-cache-dtype "


@rule(
    runtimes=["vllm"],
    confirmed_by=[CACHE_FORMAT_REFUSED],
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
    flag, method = (
        subject.settings.get("kv_cache_dtype", Origin.LAUNCH),
        subject.facts.get(PrecisionKey.CHECKPOINT_METHOD),
    )
    if subject.confirmed or (flag and flag.value == "fp8_e5m2" and str(method) == "fp8"):
        yield error(
            certainty=LIKELY,
            title="--kv-cache-dtype is fp8_e5m2, which is refused with this quantised checkpoint",
            explanation="Its KV cache scales are for the other FP8 format, E4M3.",
            fix="Set --kv-cache-dtype to fp8 (fp8_e4m3), which takes the same memory, or to auto.",
            evidence=[flag, method],
            patch=edits.change(flag, "fp8"),
        )
