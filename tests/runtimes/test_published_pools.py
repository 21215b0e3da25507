"""Start-ups that other people published: the memory that a runtime printed, and the count that it then printed."""

import statistics

import pytest

import inspectors
from benchmarks.overheads import error
from benchmarks.published import RUNS
from inspectors.diagnosis.examples.common import model_config
from tests.helpers import engine_of

VLLM = [
    ("Llama-3.1-8B", "0.6.6", {"max_len": 20000, "kv_memory": "3.81GiB"}, 1952, 1.56),
    (
        "Qwen3-235B-A22B",
        "0.10.0",
        {"tp": 8, "kv_dtype": "fp8", "max_len": 32768, "kv_memory": "35.65GiB"},
        99421,
        48.55,
    ),
    ("Qwen3-Next-80B-A3B", "0.10.2", {"tp": 2, "kv_memory": 47878721024}, 7162, 14.77),
    ("Llama-3.1-8B", "0.19.0", {"pp": 2, "max_len": 8192, "kv_memory": "65.63GiB"}, 67207, 131.26),
    ("DeepSeek-V2-Lite", "0.19.0", {"max_len": 8192, "kv_memory": "43.61GiB"}, 94097, 183.78),
    ("Gemma-3-27B", "0.19.0", {"max_len": 8192, "max_batched_tokens": 8192, "kv_memory": "19.53GiB"}, 15997, 4.46),
    (
        "Llama-4-Scout",
        "0.19.0",
        {"tp": 4, "max_len": 8192, "max_batched_tokens": 8192, "kv_memory": "16.75GiB"},
        91495,
        44.68,
    ),
]


@pytest.mark.parametrize(("model", "version", "settings", "blocks", "concurrency"), VLLM)
def test_vllm_blocks(model, version, settings, blocks, concurrency):
    budget = inspectors.kv(model, runtime="vllm", runtime_version=version, **settings)
    assert budget.blocks_range[0] <= blocks <= budget.blocks_range[1]
    assert budget.max_concurrency == pytest.approx(concurrency, rel=0.002)


@pytest.mark.parametrize(
    ("model", "runtime", "settings", "tokens"),
    [
        ("gpt-oss-120B", "vllm", {"runtime_version": "0.10.1", "tp": 4, "kv_memory": "45.32GiB"}, 2640144),
        # This release takes no notice of the config's float32 state.
        ("Nemotron-3-Nano-30B-A3B", "vllm", {"runtime_version": "0.12.0", "kv_memory": "7.37GiB"}, 257280),
        (
            "Gemma-4-26B-A4B",
            "vllm",
            {"runtime_version": "0.25.1", "max_batched_tokens": 2496, "kv_memory": "84.68GiB"},
            3912140,
        ),
        (
            "Qwen3.5-35B-A3B",
            "vllm",
            {"runtime_version": "0.25.1", "kv_memory": "74.22GiB", "set": {"num_speculative_tokens": 3}},
            3366051,
        ),
        ("DeepSeek-V3", "sglang", {"runtime_version": "0.5.5", "tp": 8, "kv_memory": "64.23GiB"}, 981410),
        ("DeepSeek-V3.2", "sglang", {"tp": 8, "kv_dtype": "fp8_e4m3", "kv_memory": "43.67GiB"}, 975424),
        ("gpt-oss-20B", "sglang", {"runtime_version": "0.5.5", "tp": 8, "kv_memory": "154.88GiB"}, 27066931),
        ("Gemma-4-26B-A4B", "sglang", {"tp": 2, "kv_memory": "10.11GiB"}, 117840),
        ("Qwen3.5-9B", "sglang", {"tp": 2, "kv_memory": "20.74GiB"}, 1359146),
        (
            "Kimi-K2",
            "tensorrt-llm",
            {"runtime_version": "1.3.0rc7", "tp": 8, "kv_dtype": "fp8", "kv_memory": "166.02GiB"},
            158543 * 32,
        ),
    ],
)
def test_printed_tokens(model, runtime, settings, tokens):
    assert inspectors.kv(model, runtime=runtime, **settings).tokens == pytest.approx(tokens, rel=0.0005)


def test_estimates_before_launch_stay_close():
    errors, inside = zip(*map(error, RUNS), strict=True)
    assert statistics.median(errors) < 0.005
    assert sum(share > 0.03 for share in errors) <= 2
    assert sum(inside) >= 0.9 * len(RUNS)


def test_a_vllm_log_gives_the_logged_pool_beside_the_expected():
    log = (
        "INFO 04-15 07:22:41 [core.py:105] Initializing a V1 LLM engine (v0.19.0) with config: model='./m', "
        "dtype=torch.bfloat16, max_seq_len=8192, tensor_parallel_size=1, pipeline_parallel_size=1, "
        "kv_cache_dtype=auto\n"
        "INFO 04-15 07:23:30 [gpu_worker.py:436] Available KV cache memory: 58.11 GiB\n"
        "INFO 04-15 07:23:30 [kv_cache_utils.py:1319] GPU KV cache size: 476,016 tokens\n"
    )
    budget = engine_of(model_config(), log).kv
    assert (budget.logged_blocks, budget.limit, budget.candidates) == (29751, "memory", [])
    assert budget.max_concurrency == pytest.approx(58.11, abs=0.005)


def test_an_sglang_log_gives_its_count_exactly():
    log = (
        "[2025-11-21 10:00:00] server_args=ServerArgs(model_path='deepseek-ai/DeepSeek-V3', tp_size=8, "
        "mem_fraction_static=0.765, page_size=1, kv_cache_dtype='auto', dp_size=1)\n"
        "[2025-11-21 10:00:09 TP0] Load weight begin. avail mem=188.06 GB\n"
        "[2025-11-21 10:02:00 TP0] Load weight end. type=DeepseekV3ForCausalLM, avail mem=108.43 GB, mem usage=79.62 "
        "GB.\n"
        "[2025-11-21 10:03:00 TP0] max_total_num_tokens=981410, chunked_prefill_size=16384, context_len=163840\n"
    )
    budget = engine_of(log).kv
    assert (budget.tokens, budget.limit, budget.estimated) == (981410, "fraction", False)
    assert budget.expected_range[0] <= 981410 <= budget.expected_range[1] < budget.expected_range[0] + 400
