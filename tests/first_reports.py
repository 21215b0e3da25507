"""The five reports that the project began from, rewritten around their figures and log signatures."""

import json

from inspectors.diagnosis.examples.common import pbtxt, triton_log, trt_log


def _json(value):
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


def _pool(batch, window, free, blocks, allocated, *warning):
    return trt_log(
        "Engine version 0.20.0 found in the config file, assuming engine(s) built by new builder API.",
        "MPI size: 1, MPI local size: 1, rank: 0",
        f"TRTGptModel maxNumSequences: {batch}",
        f"TRTGptModel maxBatchSize: {batch}",
        "TRTGptModel maxSequenceLen: 32768",
        f"TRTGptModel mMaxAttentionWindowSize: ({window}) * 24",
        "Loaded engine size: 1237 MiB",
        f"Memory usage when calculating max tokens in paged kv cache: total: 23.99 GiB, available: {free} GiB",
        *warning,
        f"Number of blocks in KV cache primary pool: {blocks}",
        "Number of tokens per block: 32.",
        f"[MemUsageChange] Allocated {allocated} GiB for max tokens in paged KV cache ({blocks * 32}).",
    )


_NOISE = "".join(
    f"Fetching part {n}: 100%|████| 4/4\n[TRT] [E] Error Code: 9: Skipping tactic 0x{n:x} due to exception\n"
    for n in range(125)
)
_IPC = "Failed to open the cudaIpcHandle. error: invalid resource handle"
_CAP = "Both freeGpuMemoryFraction (aka a) and maxTokens (aka b) are set (to 0.500000 and 2560, respectively)."
_SERVER_LOG = (
    _NOISE
    + _pool(1, 32768, "20.21", 33110, "12.13")
    + "I0102 09:59:00.000001 7 pinned_memory_manager.cc:277] Pinned memory pool is created\n"
    + _pool(16, 2560, "20.09", 80, "0.03", _CAP)
    + _NOISE
    + triton_log("Started HTTPService at 0.0.0.0:8000", level="I")
    + triton_log(f"Failed to share CUDA memory pool with stub process: {_IPC}. Will use CUDA IPC.", level="W")
    + triton_log("Failed to process the request(s) for model 'a_0_0', message: CUDA error: invalid resource handle")
)

LEGACY_ENGINE = _json(
    {
        "builder_config": {
            "name": "qwen",
            "precision": "float16",
            "tensor_parallel": 1,
            "num_layers": 32,
            "num_heads": 32,
            "hidden_size": 4096,
            "max_batch_size": 2,
            "max_input_len": 2048,
            "max_output_len": 2048,
            "quant_mode": 1,
        },
        "plugin_config": {"paged_kv_cache": True, "tokens_per_block": 128, "use_paged_context_fmha": False},
    }
)
QWEN2_7B = _json(
    {
        "model_type": "qwen2",
        "hidden_size": 3584,
        "num_hidden_layers": 28,
        "num_attention_heads": 28,
        "num_key_value_heads": 4,
        "torch_dtype": "bfloat16",
    }
)
_ERNIE = {"num_hidden_layers": 18, "hidden_size": 1024, "num_attention_heads": 16, "num_key_value_heads": 2}
_EDGE_REQUEST = {"batch_size": 1, "requests": [{"messages": [{"role": "system"}], "save_system_prompt_kv_cache": True}]}
_VERSION = trt_log("Engine version 0.13.0.dev2024082000 found in the config file")
LOOP = "雨天适合听一首慢歌。\n风格：民谣；\n" * 6

# name: (the rule that must come first, the files)
REPORTS = {
    "reuse-crash": (
        "reuse-without-paged-fmha",
        {
            "server.log": triton_log(
                "ERROR: Failed to create instance: [TensorRT-LLM][ERROR] Assertion failed: When KV cache block reuse "
                "is set, model has to be built with paged context FMHA support (/ci/LLM/release-0.7/batching.cpp:140)"
            ),
            "changed.txt": 'parameters: {\nkey: "enable_kv_cache_reuse"\nvalue: {\nstring_value: "True"\n}\n}\n',
        },
    ),
    "reuse-before-launch": (
        "reuse-without-paged-fmha",
        {
            "repo/tensorrt_llm/config.pbtxt": pbtxt(enable_kv_cache_reuse=True, max_beam_width="${max_beam_width}"),
            "repo/tensorrt_llm/1/config.json": LEGACY_ENGINE,
        },
    ),
    "edge-system-prompt": (
        "system-prompt-cache-crash",
        {
            "input.json": _json(_EDGE_REQUEST).removeprefix("{\n"),
            "run.sh": "/opt/TensorRT-Edge-LLM-0.6.0/llm_inference \\\n--engineDir /engines/Qwen3-VL-4B-Instruct\n",
            "console.txt": "[08:00:01.000] [INFO] [llm_inference.cpp:768:main] Processing 2 batched requests...\n"
            "terminate called after throwing an instance of 'std::runtime_error'\n"
            "what(): CUDA runtime error in cudaStreamSynchronize(stream): an illegal memory access was encountered\n",
        },
    ),
    "cuda-ipc": (
        "cuda-ipc-unavailable",
        {
            "client.log": "Received InferenceServerException: RuntimeError: CUDA error: invalid resource handle\n",
            "server.log": "".join(f"voice-1 | {line}\n" for line in _SERVER_LOG.splitlines()),
        },
    ),
    "kv-heads-below-tp": (
        "kv-heads-round-to-zero",
        {
            "ernie/config.json": _json(_ERNIE | {"head_dim": 128, "torch_dtype": "bfloat16"}),
            "start.sh": "pip install fastdeploy-gpu==2.1.0\npython -m fastdeploy.entrypoints.openai.api_server \\\n"
            "  --model ./ernie --enable-prefix-caching \\\n  --tensor-parallel-size 4\n",
        },
    ),
    "repeating-text": (
        "output-repeats",
        {
            "server.log": _VERSION,
            "chat/config.json": QWEN2_7B,
            "chat/generation_config.json": _json(
                {"eos_token_id": [151645], "repetition_penalty": 1.05, "temperature": 0.7, "top_p": 0.8, "top_k": 20}
            ),
            "request.json": _json({"text_input": "推荐一首歌", "temperature": 0.1, "top_k": 50, "top_p": 0.9}),
            "response.json": _json({"text_output": LOOP}),
        },
    ),
    "664-blocks": (
        "unexpected-block-count",
        {
            "model/config.json": QWEN2_7B,
            "server.log": _VERSION
            + trt_log(
                "Memory usage when calculating max tokens in paged kv cache: total: 39.39 GiB, available: 20.58 GiB",
                "Number of blocks in KV cache primary pool: 664",
            ),
        },
    ),
}


def files_of(name):
    return REPORTS[name][1]


def as_lump(files, fenced=False, backwards=False):
    """The files as someone would post them: one text, with prose around each."""
    parts = [f"```\n{text}```" if fenced else text for text in files.values()]
    between = "\nI don't know what's wrong (it worked before). Here's more: see below.\n\n"
    return "Hi all, our server misbehaves.\n" + between.join(parts[:: -1 if backwards else 1]) + "\nAny ideas? Thanks!"
