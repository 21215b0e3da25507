"""What each runtime's source says, by version. FastDeploy and Edge-LLM have no published runs to compare with."""

import json

import pytest

import inspectors
from inspectors.diagnosis.examples.common import model_config
from tests.helpers import engine_of, write

GIB = 2**30


def kv(model, runtime, version, **settings):
    return inspectors.kv(model, runtime=runtime, runtime_version=version, **settings)


@pytest.mark.parametrize(
    ("version", "block_size", "fraction"), [("0.19.0", 16, 0.9), ("0.20.0", 16, 0.92), ("0.34.0", 64, 1.0)]
)
def test_vllm_defaults(version, block_size, fraction):
    budget = kv("Qwen3-8B", "vllm", version, gpu="H100")
    assert (budget.block_size, budget.fraction, budget.sequence_length) == (block_size, fraction, 40960)


@pytest.mark.parametrize("runtime", ["tensorrt-llm", "vllm", "sglang", "fastdeploy", "edge-llm"])
def test_an_unknown_or_newer_version_uses_the_newest_known_and_says_so(runtime):
    unknown, newer = (kv("Qwen3-8B", runtime, version, gpu="H100") for version in (None, "9.0.0"))
    assert any("version is unknown" in note for note in unknown.notes)
    assert any("9.0.0 is newer than" in note for note in newer.notes)
    assert (
        any("Unmeasured" in note for note in unknown.notes)
        == (not unknown.measured)
        == (runtime in ("fastdeploy", "edge-llm"))
    )


@pytest.mark.parametrize(
    ("runtime", "version", "lost"),
    [
        ("vllm", "0.19.0", 0),
        ("vllm", "0.8.5", 4),
        ("fastdeploy", "2.6.0", 4),
        ("sglang", "0.5.5", 3.2),
        ("tensorrt-llm", "1.1.0", 3.2),
    ],
)
def test_what_another_process_costs_the_pool(runtime, version, lost):
    alone, beside = (
        kv("Qwen3-8B", runtime, version, gpu="H100", fraction=0.8, used_memory=size) for size in (0, "4GiB")
    )
    assert (alone.kv_memory_bytes - beside.kv_memory_bytes) / GIB == pytest.approx(lost, abs=0.02)


def test_vllm_without_the_hybrid_manager_charges_windows_in_full():
    def concurrency(version, **own):
        return kv("gpt-oss-20B", "vllm", version, kv_memory="12GiB", max_len=65536, set=own).max_concurrency

    assert concurrency("0.9.0") == concurrency("0.19.0", disable_hybrid_kv_cache_manager=True) == 4
    assert concurrency("0.19.0") == 32768 / (4096 + 137)


def test_a_checkpoints_fp8_cache_counts_from_vllm_0_14(tmp_path):
    config = model_config(quantization_config={"quant_method": "modelopt", "kv_cache_quant_algo": "FP8"})
    model = write(tmp_path, {"config.json": config})
    sizes = [kv(model, "vllm", version, kv_dtype="auto").bytes_per_token for version in ("0.13.0", "0.14.0")]
    assert sizes == [131072, 65536]


@pytest.mark.parametrize("runtime", ["vllm", "sglang", "tensorrt-llm"])
def test_nvfp4_has_a_scale_for_16_elements(runtime):
    budget = kv("Llama-3.1-8B", runtime, None, kv_dtype="nvfp4", kv_memory="9GiB")
    assert (budget.bytes_per_token, budget.tokens) == (36864, 262144)


@pytest.mark.parametrize(
    ("runtime", "version", "stages"),
    [
        ("vllm", "0.7.3", [23, 23, 23, 25]),
        ("vllm", "0.19.0", [23, 24, 24, 23]),
        ("sglang", "0.5.5", [23, 23, 23, 25]),
        ("sglang", "0.5.10", [23, 23, 24, 24]),
        ("tensorrt-llm", "1.1.0", [24, 24, 23, 23]),
    ],
)
def test_who_takes_the_remaining_layers(runtime, version, stages):
    layout = inspectors.shard("Qwen3-235B-A22B", runtime=runtime, runtime_version=version, pp=4)
    assert [rank.layers for rank in layout.ranks] == stages


@pytest.mark.parametrize(("gpu", "fraction"), [("H100", 0.835), ("RTX-4090", 0.847)])
def test_sglangs_default_fraction_follows_the_gpu(gpu, fraction):
    assert kv("Qwen3-8B", "sglang", "0.5.5", gpu=gpu).fraction == fraction


def test_sglang_gives_recurrent_state_47_percent():
    attention, state = kv("Qwen3.5-9B", "sglang", "0.5.5", gpu="H100").pools
    assert state.bytes / attention.bytes == pytest.approx(0.9, abs=0.01)
    assert state.bytes == state.size * 24 * 2146304


def test_sglangs_window_pool_has_a_share_of_the_tokens():
    full, window = kv("gpt-oss-20B", "sglang", "1.0.1", kv_memory="3GiB", set={"swa_full_tokens_ratio": 0.25}).pools
    assert (full.size, window.size) == (104857, 26214)


def test_tensorrt_llm_rounds_down_in_pytorch_from_1_2():
    memory = 100 * 32 * 57344 + 57344
    assert [kv("Qwen2-7B", "tensorrt-llm", version, kv_memory=memory).blocks for version in ("1.1.0", "1.3.0")] == [
        101,
        100,
    ]


def test_tensorrt_llms_host_cache_rounds_down():
    (host,) = kv("Qwen2-7B", "tensorrt-llm", "0.16.0", kv_memory="1GiB", set={"host_cache_size": "45000000000"}).pools
    assert host.size == 45_000_000_000 // 57344 // 64


@pytest.mark.parametrize(("version", "short", "long"), [("1.1.0", 32, 8160), ("1.2.0", 4096, 4096)])
def test_tensorrt_llm_gives_each_window_a_pool(version, short, long):
    windows = {"max_attention_window": "128,32640"}
    budget = kv("gpt-oss-20B", "tensorrt-llm", version, kv_memory="6GiB", max_len=32640, set=windows)
    assert [pool.size for pool in budget.pools] == [short, long]
    assert (budget.blocks, budget.estimated) == (long, True)


def test_tensorrt_llm_cuts_the_sequence_down_to_the_pool():
    budget = kv("Qwen2-7B", "tensorrt-llm", "0.16.0", kv_memory=100 * 64 * 57344, max_len=32768)
    (finding,) = budget.findings
    assert (budget.longest_sequence, finding.rule, finding.severity) == (6400, "pool-below-one-sequence", "warning")


def test_vllm_refuses_the_same_and_gives_the_length_that_fits():
    (finding,) = kv("Llama-3.1-8B", "vllm", "0.6.6", kv_memory=1478 * 2**21, max_len=29000).findings
    assert finding.severity == "error"
    assert "--max-model-len to 23648 or less" in finding.fix


@pytest.mark.parametrize(
    ("version", "tp", "memory", "blocks", "limit"),
    [
        ("2.6.0", 1, 1000 * 1179648 + 5, 1000, "memory"),
        ("2.6.0", 4, 1000 * 589824, 1000, "memory"),
        ("2.6.0", 1, "60GiB", 40000, "block cap"),
        ("2.0.0", 1, "60GiB", 20000, "block cap"),
        ("2.7.0", 1, "60GiB", 54613, "memory"),
    ],
)
def test_fastdeploy_blocks(version, tp, memory, blocks, limit):
    budget = kv("ERNIE-4.5-0.3B", "fastdeploy", version, tp=tp, kv_memory=memory)
    assert (budget.blocks, budget.limit) == (blocks, limit)


def test_fastdeploys_cache_ratio_splits_the_pool_only_under_the_old_scheduler():
    def pools(version, **own):
        return [
            pool.size for pool in kv("ERNIE-4.5-0.3B", "fastdeploy", version, kv_memory=1001 * 1179648, set=own).pools
        ]

    assert pools("2.1.0") == pools("2.3.0", ENABLE_V1_KVCACHE_SCHEDULER=0) == [750, 251]
    assert pools("2.3.0", kv_cache_ratio=0.5) == []


def test_fastdeploy_prints_no_more_requests_than_its_batch():
    budget = kv("ERNIE-4.5-0.3B", "fastdeploy", "2.3.0", set={"num_gpu_blocks_override": 3200})
    assert (budget.max_concurrency, budget.sequences_that_fit) == (8, 100)


@pytest.mark.parametrize(("version", "block_size", "blocks"), [("0.6.0", 4096, 4), ("0.10.0", 128, 128)])
def test_edge_llms_default_build_takes_2_25_gib(version, block_size, blocks):
    budget = kv("Qwen3-VL-4B", "edge-llm", version)
    assert (budget.block_size, budget.blocks, budget.kv_memory_bytes) == (block_size, blocks, 2.25 * GIB)


def edge_engine(version, **more):
    shape = {"num_hidden_layers": 3, "num_key_value_heads": 4, "head_dim": 64, "kv_cache_dtype": "fp16"}
    built = {"max_batch_size": 2, "max_kv_cache_capacity": 200}
    return engine_of(json.dumps({"edgellm_version": version, **shape, "builder_config": built, **more})).kv


def test_edge_llm_pads_only_a_paged_cache_to_whole_pages():
    assert [edge_engine(version).tokens for version in ("0.9.1", "0.10.0")] == [400, 512]


def test_edge_llms_layers_may_differ_and_hold_state():
    layers = [{"num_kv_heads": 4, "head_dim": 64}, None, {"num_kv_heads": 2, "head_dim": 128}]
    state = {"recurrent_state_num_heads": 8, "recurrent_state_head_dim": 16, "recurrent_state_size": 32}
    budget = edge_engine(
        "0.10.0", kv_layer_configs=layers, **state, conv_dim=256, conv_kernel=4, recurrent_state_dtype="fp32"
    )
    assert (budget.blocks, budget.kv_memory_bytes, budget.state_bytes) == (4, 1048576, 8 * 16 * 32 * 4 + 256 * 4 * 2)


@pytest.mark.parametrize(("model", "runtime"), [("DeepSeek-V2-Lite", "edge-llm"), ("Qwen3.5-9B", "fastdeploy")])
def test_a_model_that_the_runtime_lacks_has_no_count(model, runtime):
    budget = kv(model, runtime, None, gpu="H100")
    assert budget.blocks is None
    assert "does not serve" in budget.reason


def test_sglang_gives_sparse_attention_an_fp8_cache_on_blackwell():
    sizes = [kv("DeepSeek-V3.2", "sglang", "0.5.10", tp=8, gpu=gpu).bytes_per_token for gpu in ("H200", "B200")]
    assert sizes == [61 * 1284, 61 * 788]


def test_sglang_0_5_5_has_a_state_slot_for_each_request_of_a_mamba_model():
    assert kv("Nemotron-3-Nano-30B-A3B", "sglang", "0.5.5", gpu="H200", max_seqs=32).pools[1].size == 32


def test_sglangs_large_deepseek_recipe_splits():
    flags = "--tp 32 --dp 32 --enable-dp-attention --moe-a2a-backend deepep --moe-dense-tp-size 1"
    layout = engine_of(f"python -m sglang.launch_server --model deepseek-ai/DeepSeek-V3 {flags}").sharding
    assert (layout.valid, layout.label) == (True, "TP 32, attention DP 32, EP 32")
