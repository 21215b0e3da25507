"""vLLM: the engine's processes, its Python API and its kernels."""

from inspectors.diagnosis.context.setup import Setup, text_of
from inspectors.facts.finding import Certainty
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.topics.features import FeatureSign, Item
from inspectors.facts.topics.model_files import FileSign
from inspectors.facts.topics.precision import PrecisionSign
from inspectors.facts.versions import Span
from inspectors.runtimes.common.restrictions import PYDANTIC_HEADING, Restriction, topic_of
from inspectors.runtimes.signature import Signature

Row = Restriction[Setup]

_IF_IT_HANGS = (
    "If it hangs with several GPUs, add --disable-custom-all-reduce and set NCCL_P2P_DISABLE=1; --enforce-eager rules "
    "out the CUDA graphs."
)
_NEWER_FIELDS = "The checkpoint's quantization_config has scale_dtype and zp_dtype, which this release refuses"


def _expandable(s: Setup) -> Item | None:
    written = s.written("PYTORCH_CUDA_ALLOC_CONF")
    return written if written and "expandable_segments:True" in text_of(written) else None


def _backend(s: Setup) -> Item | None:
    return s.given("attention_backend attention_config.backend VLLM_ATTENTION_BACKEND")


_PROCESSES = (
    Row(
        FeatureSign.STALLED,
        "A worker did not finish one step in time, so the engine stopped",
        "Early on, kernels may be compiling. Later, a GPU kernel or the communication between ranks has hung.",
        "If it is in the first requests, raise VLLM_EXECUTE_MODEL_TIMEOUT_SECONDS from its 300. " + _IF_IT_HANGS,
        "RPC call to {:word} timed out",
        shows=lambda s: s.several(Key.TP),
        certainty=Certainty.POSSIBLE,
        last_resort=True,
    ),
    Row(
        FeatureSign.STALLED,
        "One engine iteration took longer than its timeout, so the engine stopped",
        "A very long prompt, a large image or a grammar being compiled can take that long. Otherwise a rank has hung.",
        "Raise VLLM_ENGINE_ITERATION_TIMEOUT_S from its 60, and turn chunked prefill on. " + _IF_IT_HANGS,
        "Engine iteration timed out",
        shows=lambda s: s.several(Key.TP),
        certainty=Certainty.POSSIBLE,
        last_resort=True,
    ),
    Row(
        FeatureSign.STALLED,
        "The engine's process sent no heartbeat in time, so the API server gave up on it",
        "One long step keeps it from answering, and so does its death.",
        "Raise VLLM_RPC_TIMEOUT from its 10000 (ms), or add --disable-frontend-multiprocessing, or upgrade.",
        "No heartbeat received from MQLLMEngine",
        certainty=Certainty.POSSIBLE,
        last_resort=True,
    ),
    Row(
        FeatureSign.STALLED,
        "The engine could not reach the API server's process within 5 minutes",
        "With data parallelism over nodes, the head is not up yet, or its address or port differs or is blocked.",
        "Give every node the same --data-parallel-address and --data-parallel-rpc-port, open that port, and start the "
        "nodes together.",
        "Did not receive response from front-end process",
        certainty=Certainty.LIKELY,
        last_resort=True,
    ),
    Row(
        FeatureSign.STALLED,
        "A pipeline stage did not answer within the timeout of Ray's compiled graph",
        "A long prefill can exceed it, and so can a slow or broken link between nodes.",
        "Raise RAY_CGRAPH_get_timeout (seconds) on every node. If it still hangs, check NCCL_SOCKET_IFNAME, or use "
        "--distributed-executor-backend mp.",
        "RayChannelTimeoutError",
        certainty=Certainty.POSSIBLE,
        last_resort=True,
    ),
    Row(
        FeatureSign.NEEDS_SETTING,
        "A further data-parallel node was started without --headless",
        "With vLLM's own load balancing, only the first node runs an API server.",
        "Add --headless and --data-parallel-start-rank on every node but the first.",
        "must use --headless unless in external or hybrid",
    ),
    Row(
        FeatureSign.SECOND_ENGINE,
        "A second engine is created in a process that still holds the first one's parallel groups",
        "They are global, so a second LLM, a notebook cell that is run again, or a trainer's own set-up clashes.",
        "Run each engine in a process of its own, and restart a notebook's kernel. Or delete the first and call "
        "destroy_model_parallel() and destroy_distributed_environment() from vllm.distributed.",
        (
            "parallel group is already initialized",
            "parallel group already initialized, but of unexpected size",
            "world group already initialized with a different",
        ),
        shared=True,
    ),
    Row(
        FeatureSign.SECOND_ENGINE,
        "Two engines in one process both use sleep mode",
        "Its memory pool is one for the whole process.",
        "Run each engine in a process of its own, or turn enable_sleep_mode off for one.",
        "Sleep mode can only be used for one instance",
    ),
    Row(
        FeatureSign.CONFLICT,
        "Sleep mode is combined with PyTorch's expandable segments",
        "Both take over CUDA's virtual memory, and this release refuses the two together.",
        "Remove expandable_segments:True from PYTORCH_CUDA_ALLOC_CONF, or turn sleep mode off.",
        "Expandable segments are not compatible with memory pool",
        lambda s: {"segments": _expandable(s), "sleep": s.given("enable_sleep_mode")},
        Span("0.8", "0.20.1"),
        cure=("segments", None),
    ),
    Row(
        FeatureSign.CONFLICT,
        "--cpu-offload-gb is used with a hybrid model, which this release does not support",
        "Models with sliding-window or Mamba layers rebuild their input batch, and offloaded weights forbid that.",
        "Remove --cpu-offload-gb and fit the model by quantising it or with more GPUs, or upgrade. For sliding "
        "windows, --disable-hybrid-kv-cache-manager avoids it, and costs KV cache.",
        "Cannot re-initialize the input batch when CPU weight offloading",
        shows=lambda s: s.given("cpu_offload_gb"),
    ),
    Row(
        FeatureSign.CONFLICT,
        "The hybrid KV cache manager is off, and this model's layers cannot share one kind of cache",
        "A KV connector or KV offloading turns it off. Mamba and linear-attention layers need it.",
        "Remove --kv-transfer-config, --kv-offloading-size or --disable-hybrid-kv-cache-manager. With a connector "
        "that supports hybrid models, add --no-disable-hybrid-kv-cache-manager.",
        "failed to convert the KV cache specs to one unified type",
        shows=lambda s: s.given("kv_transfer_config kv_offloading_size disable_hybrid_kv_cache_manager"),
    ),
)

_PYTHON = (
    Row(
        FeatureSign.NOT_IN_RELEASE,
        "The script passes prompt_token_ids to LLM.generate, which no longer takes it",
        "Token ids now go in the prompt itself.",
        'Call generate([{{"prompt_token_ids": ids}}, ...], sampling_params), or pin the vLLM that the script was '
        "written for.",
        "generate() got an unexpected keyword argument 'prompt_token_ids'",
    ),
    Row(
        FeatureSign.NOT_IN_RELEASE,
        "SamplingParams has no field {name} in this release",
        "The script was written for another release. guided_decoding became structured_outputs, and use_beam_search "
        "became LLM.beam_search.",
        "Remove or rename {name}, or install the vLLM that the script pins.",
        "TypeError: Unexpected keyword argument '{name:word}'",
        certainty=Certainty.LIKELY,
        shared=True,
    ),
    Row(
        FeatureSign.NOT_IN_RELEASE,
        "The script reaches into model_executor, which the V1 engine keeps in another process",
        "It was written for the V0 engine, the default before 0.8.",
        "Set VLLM_ENABLE_V1_MULTIPROCESSING=0, or use LLM.collective_rpc or LLM.apply_model. Up to 0.10, VLLM_USE_V1=0 "
        "also works.",
        "'LLMEngine' object has no attribute 'model_executor'",
    ),
    Row(
        FeatureSign.NEEDS_SETTING,
        "The script calls LLM.{method}, and the model was loaded for another task",
        "An engine either generates or pools, and vLLM chooses by the model's architecture.",
        'Pass runner="generate" or runner="pooling" (task= in older releases) to LLM, or call the method that suits '
        "the model.",
        "LLM.{method:word}() is only supported for",
    ),
    Row(
        FeatureSign.NEEDS_SETTING,
        "The model has no head for the {api} API",
        "It was loaded for another task.",
        "Load it with --runner pooling and --convert {how}, or use a model that was trained for that task.",
        "{api:word} API is not supported by this model. Try converting the model using `--convert {how:word}`",
    ),
)

_KERNELS = (
    Row(
        FileSign.SAVED_DIFFERENTLY,
        _NEWER_FIELDS,
        "llm-compressor 0.9 writes them, and the compressed-tensors package of vLLM 0.13 and earlier forbids them.",
        "Delete every scale_dtype and zp_dtype line from config.json, or upgrade vLLM.",
        when=lambda s: {"field": s.settings.get("*.zp_dtype", Origin.MODEL)},
        span=Span("0.11", "0.14"),
        folds=(PYDANTIC_HEADING, "Extra inputs are not permitted"),
    ),
    Row(
        PrecisionSign.SCHEME_UNSUPPORTED,
        "No {kind} kernel for the experts suits this GPU, model and layout",
        "Each MoE backend takes only some GPU generations, activations and parallel layouts.",
        "Remove --moe-backend and any VLLM_USE_FLASHINFER_MOE variable, and try without expert parallelism. Otherwise "
        "upgrade, or use a checkpoint in another quantisation. VLLM_LOGGING_LEVEL=DEBUG gives each backend's reason.",
        (
            "No {kind:word} MoE backend supports the deployment",
            "no FlashInfer {kind:word} MoE backend supports the",
            ": {kind:word} MoE backend {:text} does not support the deployment configuration",
        ),
        shows=lambda s: s.given("moe_backend"),
    ),
    Row(
        PrecisionSign.KERNEL_LACKS_FEATURE,
        "The model's vision encoder cannot use the attention backend that was chosen",
        "In this release the choice applies to the encoder too, which takes only FlashAttention, xFormers or SDPA.",
        "Unset VLLM_ATTENTION_BACKEND, or set it to FLASH_ATTN. Later releases have --mm-encoder-attn-backend.",
        "does not support {:word} backend now",
        shows=_backend,
        shared=True,
    ),
    Row(
        PrecisionSign.KERNEL_LACKS_FEATURE,
        "This release has no attention backend of the chosen name for this GPU",
        "Backends are added, renamed and removed between releases, and some belong to one engine or platform.",
        "Unset VLLM_ATTENTION_BACKEND and remove --attention-backend, so that vLLM chooses.",
        ("Invalid attention backend for cuda", "Unknown attention backend: '", "for VLLM_ATTENTION_BACKEND. Valid opt"),
        shows=_backend,
    ),
    Row(
        PrecisionSign.KERNEL_LACKS_FEATURE,
        "FlashAttention is in use, and neither of its versions runs here",
        "The GPU is older than Ampere, or vLLM's FlashAttention extension did not load.",
        "Remove the choice of FLASH_ATTN, or choose TRITON_ATTN. On Ampere or later, reinstall vLLM for this CUDA.",
        "Unsupported FA version: None",
        shows=_backend,
        certainty=Certainty.LIKELY,
        last_resort=True,
    ),
)

# Pydantic prints a refused field's name on a line of its own.
_REFUSED_FIELDS = (
    Signature(name, rf"(?:^|[)\]] ){name}(?:$| +Extra inputs)", FileSign.SAVED_DIFFERENTLY, why=_NEWER_FIELDS)
    for name in ("scale_dtype", "zp_dtype")
)

TOPIC = topic_of(
    (
        *_PROCESSES,
        *_PYTHON,
        *_KERNELS,
    ),
    Setup,
    *_REFUSED_FIELDS,
)
