import json

import pytest

import inspectors
from inspectors.diagnosis.examples.common import engine, pool_log, trt_log
from inspectors.facts.deployment import Deployment, Engine
from inspectors.facts.fact import Facts
from inspectors.facts.keys import Key
from inspectors.planning import what_if as planning
from tests.first_reports import LEGACY_ENGINE, files_of
from tests.helpers import engine_of, write


def what_if(runtime, facts, budget, changes):
    deployment = Deployment("", runtime, None, None, Facts())
    return planning.what_if(deployment, Engine(None, facts, kv=budget), changes).engines[0]


@pytest.mark.parametrize(
    ("model", "settings", "logged"),
    [
        ("Qwen2-0.5B", {"runtime_version": "0.20.0", "free_memory": "20.21GiB", "fraction": 0.6}, 33110),
        (
            "Qwen2-0.5B",
            {"runtime_version": "0.20.0", "free_memory": "20.09GiB", "fraction": 0.5, "max_kv_tokens": 2560},
            80,
        ),
        ("Qwen1.5-7B", {"runtime_version": "0.13.0.dev2024082000", "free_memory": "21.89GiB"}, 631),
        ("Qwen2-7B", {"runtime_version": "0.16.0", "free_memory": "28.59GiB"}, 7528),
        ("Llama-3.1-70B", {"runtime_version": "0.16.0", "free_memory": "57.87GiB", "tp": 8, "kv_dtype": "fp8"}, 42668),
        ("Llama-3-8B", {"runtime_version": "0.8.0", "kv_memory": 7952400384}, 474),
        ("TinyLlama-1.1B", {"runtime_version": "1.1.0", "kv_memory": "39.26GiB"}, 58473),
    ],
)
def test_reproduces_published_logs_within_their_rounding(model, settings, logged):
    low, high = inspectors.kv(model, **settings).blocks_range
    assert low <= logged <= high
    assert high - low <= max(logged // 1000 * 2, 3)


@pytest.mark.parametrize(
    ("version", "block_size", "fraction"),
    [("0.7.1", 128, 0.85), ("0.9.0", 128, 0.9), ("0.10.0", 64, 0.9), ("0.20.0", 32, 0.9)],
)
def test_defaults_follow_the_version(version, block_size, fraction):
    budget = inspectors.kv("Qwen2-7B", runtime_version=version, free_memory="10GiB")
    assert (budget.block_size, budget.fraction) == (block_size, fraction)


def test_before_1_0_a_cap_with_no_fraction_is_not_checked_against_memory():
    def tokens(version, **more):
        return inspectors.kv(
            "Qwen2-7B", runtime_version=version, free_memory="1GiB", max_kv_tokens=64000, **more
        ).tokens

    assert (tokens("0.16.0"), tokens("0.16.0", fraction=0.9), tokens("1.0.0", backend="engine")) == (
        64000,
        16896,
        16864,
    )


SHAPE = {"num_hidden_layers": 4, "hidden_size": 512, "num_attention_heads": 8, "torch_dtype": "float16"}


@pytest.mark.parametrize(
    ("config", "token"),
    [
        (SHAPE, 2 * 4 * 8 * 64 * 2),
        (SHAPE | {"num_key_value_heads": 2, "head_dim": 128}, 2 * 4 * 2 * 128 * 2),
        (SHAPE | {"num_kv_heads": 8, "multi_query": True}, 2 * 4 * 1 * 64 * 2),
        (SHAPE | {"model_type": "qwen3", "num_key_value_heads": 2}, 2 * 4 * 2 * 128 * 2),
        ({"vision_config": SHAPE | {"num_hidden_layers": 99}, "text_config": SHAPE}, 2 * 4 * 8 * 64 * 2),
        (
            SHAPE | {"block_configs": [{"attention": {"n_heads_in_group": 4, "no_op": n > 0}} for n in range(4)]},
            2 * 2 * 64 * 2,
        ),
        (json.loads(LEGACY_ENGINE), 524288),
        (json.loads(LEGACY_ENGINE.replace('"quant_mode": 1', '"quant_mode": 65')), 262144),
        (
            {"architecture": "X", "dtype": "bfloat16", **SHAPE, "layer_types": ["recurrent", "attention"]}
            | {"mapping": {"tp_size": 2}, "quantization": {"kv_cache_quant_algo": "FP8"}},
            2 * 2 * 4 * 64 * 1,
        ),
    ],
    ids=["mha", "gqa", "mqa", "class-default", "nested", "per-layer", "legacy", "legacy-int8-kv", "checkpoint"],
)
def test_bytes_per_token(config, token, tmp_path):
    assert inspectors.kv(write(tmp_path, {"config.json": json.dumps(config)})).bytes_per_token == token


@pytest.mark.parametrize(
    "extra",
    [
        {"kv_lora_rank": 512},
        {"layer_types": ["linear_attention"] * 4},
        {"layer_types": ["quantum_attention"] * 4},
        {"is_encoder_decoder": True},
        {"compress_ratios": [4, 128]},
        {"attn_type_list": [0, 0, 0, 1]},
        {"rwkv_head_size": 64},
        {"indexer_types": ["full", "shared"]},
    ],
)
def test_another_architecture_is_refused_with_its_key(extra, tmp_path):
    with pytest.raises(inspectors.InputError, match=next(iter(extra))):
        inspectors.kv(write(tmp_path, {"config.json": json.dumps(SHAPE | extra)}), free_memory="1GiB")


def test_a_small_logged_pool_gives_a_range():
    budget = engine_of(trt_log("Allocated 0.03 GiB for max tokens in paged KV cache (2560).")).kv
    low, high = budget.bytes_per_token_range
    assert low < 12288 < high


def test_the_log_overrules_a_shape_that_contradicts_it():
    allocated = trt_log("Allocated 25.73 GiB for max tokens in paged KV cache (963584).")
    budget = engine_of("Qwen2-7B\n" + pool_log(28.59, 15056) + allocated).kv
    assert (budget.bytes_per_token, budget.limit) == (28672, "fraction")
    assert "The log's figure is used" in budget.notes[0]


def test_a_what_if_starts_from_what_the_log_showed():
    first, second = engine_of(files=files_of("cuda-ipc")).starts
    assert what_if("tensorrt-llm", second.facts, second.kv, {Key.MAX_KV_TOKENS: None}).kv.blocks == 27430
    assert what_if("tensorrt-llm", first.facts, first.kv, {Key.BLOCK_SIZE: 64}).kv.blocks == 16557


def test_a_longer_what_if_sequence_takes_the_default_window_along():
    found = engine_of(engine(), trt_log("TRTGptModel mMaxAttentionWindowSize: (4096) * 28") + pool_log(28.59, 7528))
    assert what_if("tensorrt-llm", found.facts, found.kv, {Key.MAX_SEQ_LEN: 8192}).kv.sequence_length == 8192


def test_of_several_sizes_that_fit_the_log_the_roundest_is_shown_as_an_estimate():
    budget = engine_of(trt_log("Allocated 19.72 GiB for max tokens in paged KV cache (40384).")).kv
    assert (budget.bytes_per_token, budget.estimated) == (524288, True)


@pytest.mark.parametrize("settings", [{"block_size": 48}, {"backend": "pytorch", "kv_dtype": "int8"}])
def test_a_pool_that_the_runtime_would_refuse_has_no_count(settings):
    assert inspectors.kv("Qwen2-7B", free_memory="20GiB", **settings).blocks is None
