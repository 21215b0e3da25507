"""Any runtime: what PyTorch, Triton's compiler, TensorRT and the shared kernels say about precision and GPUs.

SGLang took its quantisation layers from vLLM, so their wording is here too.
"""

from inspectors.facts.settings import Origin
from inspectors.facts.topics.precision import PrecisionKey
from inspectors.runtimes.signature import harmless
from inspectors.runtimes.topic import Topic

_FALLBACK = "The GPU is too old for FlashAttention 2, so another attention kernel is used."
_NOISE = (
    harmless("Your GPU does not have native support for FP", "Weight-only Marlin kernels run this checkpoint instead."),
    harmless("quantization is not fully optimized yet", "A standing notice about this quantisation's speed."),
    harmless("Please note that the format is experimental", "A standing notice about this checkpoint format."),
    harmless("Cannot use FA version 2 is not supported due to", _FALLBACK),
    harmless("Cannot use FlashAttention-2 backend for Volta and Turing", _FALLBACK),
    harmless("Using default MoE config. Performance might be sub-optimal", "The MoE kernel is not tuned for this GPU."),
    harmless("Using default W8A8 Block FP8 kernel config", "The FP8 kernel is not tuned for this GPU."),
    harmless("does not support bfloat16 compilation natively, skipping", "PyTorch leaves one function uncompiled."),
)

TOPIC = Topic(
    signatures=_NOISE,
    settings={Origin.MODEL: {PrecisionKey.CHECKPOINT_METHOD: "*.quantization_config.quant_method"}},
)
