"""The KV cache is set to fp8_e5m2, and the checkpoint brings scales for the E4M3 format.

vLLM refuses E5M2 with an FP8 checkpoint. Releases before mid-2026 refuse it with any compressed-tensors checkpoint.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.rule import CERTAIN, ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.settings import Origin
from inspectors.facts.topics.precision import PrecisionKey, PrecisionSign, PrecisionTrait

_FP8, _SERVE = model_config(quantization_config={"quant_method": "fp8"}), "vllm serve ./model --kv-cache-dtype "


@rule(
    Scope.ENGINE,
    fires=[_FP8 + _SERVE + "fp8_e5m2", "ValueError: fp8_e5m2 kv-cache is not supported with fp8 checkpoints."],
    silent=[_FP8 + _SERVE + "fp8", model_config() + _SERVE + "fp8_e5m2"],
    sources=[f"https://github.com/vllm-project/vllm/issues/{number}" for number in (8409, 39137)],
)
def check(subject: Subject) -> Iterator[Alarm]:
    seen, own = subject.symptoms(PrecisionSign.CACHE_FORMAT_REFUSED), subject.facts.get(PrecisionKey.CHECKPOINT_METHOD)
    flag = subject.settings.get("kv_cache_dtype", Origin.LAUNCH)
    conflicts = flag and flag.value == "fp8_e5m2" and str(own) == "fp8" and subject.deployment.outcome != "started"
    if seen or (conflicts and subject.has(PrecisionTrait.FP8_WEIGHTS_NEED_E4M3_CACHE)):
        yield Alarm(
            ERROR,
            CERTAIN if seen else LIKELY,
            "--kv-cache-dtype is fp8_e5m2, which is refused with this quantised checkpoint",
            "Its KV cache scales are for the other FP8 format, E4M3.",
            "Set --kv-cache-dtype to fp8 (fp8_e4m3), which takes the same memory, or to auto.",
            [*seen, flag, own],
            edits.change(flag, "fp8"),
        )
