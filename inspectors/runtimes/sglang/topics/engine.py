"""SGLang: its warm-up, its scheduler, and what it demands of a model or a request."""

from inspectors.diagnosis.context.setup import Setup
from inspectors.facts.finding import Certainty, Severity
from inspectors.facts.topics.features import FeatureSign
from inspectors.facts.topics.launch import LaunchSign
from inspectors.facts.topics.memory import MemorySign
from inspectors.facts.topics.model_files import FileSign
from inspectors.facts.topics.precision import PrecisionSign
from inspectors.facts.topics.requests import RequestSign
from inspectors.runtimes.common.restrictions import Restriction, topic_of

Row = Restriction[Setup]

_SERVING = (
    Row(
        LaunchSign.WARM_UP_FAILED,
        "SGLang's warm-up request to itself got no answer in time, so it shut down",
        "The first request compiles kernels, which for DeepGEMM can take longer than the timeout. A hung rank has "
        "the same effect.",
        "Compile first with python3 -m sglang.compile_deep_gemm and the same flags, and keep ~/.cache between starts. "
        "Or raise SGLANG_WARMUP_TIMEOUT, or add --skip-server-warmup.",
        "Read timed out. (read timeout={})",
        beside="warmup error",
        folds=("timed out",),
        certainty=Certainty.POSSIBLE,
        last_resort=True,
        shared=True,
    ),
    Row(
        FeatureSign.STALLED,
        "The scheduler produced no token for {seconds} seconds, so the health check failed",
        "The check generates a token. A long prefill or a kernel being compiled delays it; if it never recovers, a "
        "rank has hung.",
        "Raise SGLANG_HEALTH_CHECK_TIMEOUT and the probe's own timeout, or lower --chunked-prefill-size. If it never "
        "recovers, look for a watchdog or NCCL error on each rank, and try --disable-custom-all-reduce.",
        "get a response from detokenizer for last {seconds} seconds",
        severity=Severity.WARNING,
        certainty=Certainty.POSSIBLE,
        last_resort=True,
    ),
    Row(
        MemorySign.POOL_LEAKED,
        "SGLang's idle check found KV slots that are neither free nor cached, and stopped the server",
        "This is a fault in its bookkeeping, and not a lack of GPU memory. It mostly shows with speculative decoding, "
        "mixed chunks, pages of several tokens or hybrid models.",
        "Upgrade. Until then, drop the one of those features that is on, or add --disable-radix-cache. In releases "
        "that have it, SGLANG_ENABLE_STRICT_MEM_CHECK_DURING_IDLE=0 makes it a warning.",
        ("ValueError: {:text}memory leak detected!",),
        shows=lambda s: s.given("speculative_algorithm enable_mixed_chunk enable_hierarchical_cache"),
    ),
    Row(
        MemorySign.POOL_LEAKED,
        "The scheduler admitted more requests than it has slots for",
        "The table of running requests, or a hybrid model's state pool, was full.",
        "Set --max-running-requests lower than it is now. For a hybrid model, raise --max-mamba-cache-size.",
        "alloc_req_slots runs out of memory",
        shows=lambda s: s.given("max_running_requests"),
    ),
    Row(
        FeatureSign.TRANSFER_FAILED,
        "The KV cache could not be passed from the prefill server to the decode server",
        "The other server died, its bootstrap port or RDMA device cannot be reached, or it is so busy that the wait "
        "timed out.",
        "Read the other server's log first. Then check --disaggregation-ib-device and --disaggregation-bootstrap-port "
        "on both. Under load, raise SGLANG_DISAGGREGATION_BOOTSTRAP_TIMEOUT and SGLANG_DISAGGREGATION_WAITING_TIMEOUT.",
        "KVTransferError(bootstrap_room=",
        certainty=Certainty.POSSIBLE,
        last_resort=True,
    ),
    Row(
        FeatureSign.NEEDS_SETTING,
        "A batch has more tokens than DeepEP's low-latency buffers hold for one rank",
        "They are sized at start-up, for 128 tokens by default.",
        "Lower --cuda-graph-max-bs-decode (--cuda-graph-max-bs before 0.5.14) and --max-running-requests, or raise "
        "SGLANG_DEEPEP_NUM_MAX_DISPATCH_TOKENS_PER_RANK, which takes GPU memory.",
        "<= num_max_dispatch_tokens_per_rank'",
    ),
    Row(
        FeatureSign.NEEDS_SETTING,
        "The host tier of the hierarchical cache is not larger than the GPU's KV cache",
        "It holds a copy of everything on the GPU, so SGLang refuses a smaller one.",
        "Raise --hicache-size above the GPU's KV cache, or remove it and set --hicache-ratio to 2.",
        "The host memory should be larger than the device memory",
        shows=lambda s: s.given("hicache_size hicache_ratio"),
    ),
    Row(
        FeatureSign.CONFLICT,
        "This MoE backend needs --ep-size to be 1 or equal to --tp-size",
        "It cannot mix expert and tensor parallelism.",
        "Set --ep-size to the value of --tp-size, or remove it.",
        "The expert parallel size must be 1 or the same as the tensor",
    ),
)

_MODELS = (
    Row(
        PrecisionSign.KERNEL_LACKS_FEATURE,
        "The model needs another attention backend than the one in use",
        "Its sinks, chunked or linear attention exist in only some of them.",
        "Set --attention-backend to one that the quoted line lists. triton runs on most GPUs.",
        (
            "is required for Llama4 model",
            "requires one of {:text} attention backend, but got",
            "are the only supported backends on Blackwell",
            "attention backends are supported for deterministic inference",
        ),
        shows=lambda s: s.given("attention_backend"),
    ),
    Row(
        FileSign.SAVED_DIFFERENTLY,
        "SGLang has no multimodal processor for {name}",
        "The model is newer than this release, or its processor's module failed to import.",
        'Look above for "Ignore import error" and install what it names. Otherwise upgrade SGLang.',
        "No processor registered for architecture: ['{name:word}'",
    ),
    Row(
        RequestSign.TEMPLATE_FAILED,
        "--chat-template {name} is neither a built-in template nor a file",
        "The built-in names differ between releases, and a path must exist where the server runs.",
        "Remove --chat-template to use the model's own, or give the absolute path of a Jinja file.",
        "Chat template {name:word} is not a built-in template name",
        shows=lambda s: s.given("chat_template"),
    ),
    Row(
        FeatureSign.LEFT_OFF,
        "The request uses a feature that needs --enable-{feature}",
        "It is off by default, and such a request is refused.",
        "Add --enable-{feature} to the launch, or leave that field out of the request.",
        "Please set `--enable-{feature:word}` to enable this feature",
    ),
    Row(
        FeatureSign.CONFLICT,
        "The request sends text, and the engine was started without a tokenizer",
        "With --skip-tokenizer-init it takes and returns token ids only.",
        "Send input_ids, or remove --skip-tokenizer-init.",
        "skip_tokenizer_init=True cannot accept text prompts",
    ),
)

TOPIC = topic_of(
    (
        *_SERVING,
        *_MODELS,
    ),
    Setup,
)
