import json
import struct

import pytest

import inspectors
from inspectors.calculators.gpus import find_gpu, known_gpus
from inspectors.diagnosis.examples.common import engine, model_config
from tests.helpers import write

GIB, MIB = 2**30, 2**20
CONFIG = model_config(num_hidden_layers=2, num_key_value_heads=2, num_experts=4, moe_intermediate_size=512)
LAYER = {
    "self_attn.q_proj.weight": 8000,
    "self_attn.k_proj.weight": 400,
    "self_attn.v_proj.weight": 400,
    "input_layernorm.weight": 10,
    "mlp.gate.weight": 6,
    **{f"mlp.experts.{number}.up_proj.weight": 1600 for number in range(4)},
}
ENDS = {"model.embed_tokens.weight": 64000, "lm_head.weight": 32000, "model.norm.weight": 10}
TENSORS = {f"model.layers.{index}.{name}": size for index in range(3) for name, size in LAYER.items()} | ENDS
"""The third layer is a draft layer, which the config does not count."""


def safetensors(tensors, dtype="BF16"):
    header, end = {"__metadata__": {"format": "pt"}}, 0
    for name, size in tensors.items():
        header[name] = {"dtype": dtype, "shape": [size // 2], "data_offsets": [end, end := end + size]}
    text = json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + bytes(end)


def weights(model, **settings):
    layout = inspectors.shard(model, runtime="vllm", **settings)
    return [rank.weights_bytes for rank in layout.ranks], layout.weights_from


def test_safetensors_headers_give_each_rank_exactly(tmp_path):
    model = write(tmp_path, {"config.json": CONFIG, "model.safetensors": safetensors(TENSORS)})
    assert weights(model) == ([2 * 15216 + 96010], "the safetensors headers")
    assert weights(model / "config.json") == weights(model)
    # K and V split over their two heads only, and norms and the router not at all.
    assert weights(model, tp=4)[0] == [2 * (2000 + 400 + 16 + 1600) + 24002] * 4
    assert weights(model, pp=2)[0] == [15216 + 64010, 15216 + 32010]
    assert weights(model, dp=2, ep=2)[0] == [2 * (15216 - 3200) + 96010] * 2
    assert weights(model, quantization="fp8")[1] == "the config"


def test_only_the_files_of_the_index_count_and_float32_is_cast(tmp_path):
    names = list(TENSORS)
    shards = {"a.safetensors": names[:9], "b.safetensors": names[9:]}
    files = {file: safetensors({name: TENSORS[name] for name in own}, "F32") for file, own in shards.items()}
    index = json.dumps({"weight_map": {name: file for file, own in shards.items() for name in own}})
    others = {"config.json": CONFIG, "consolidated.safetensors": safetensors(TENSORS)}
    model = write(tmp_path, {**files, **others, "model.safetensors.index.json": index})
    assert weights(model)[0] == [(2 * 15216 + 96010) // 2]
    (model / "b.safetensors").unlink()
    assert weights(model)[1] == "the config"


@pytest.mark.parametrize(
    ("content", "cause", "origin"),
    [
        (safetensors(TENSORS)[:-5000], "download was cut off", "the safetensors headers"),
        (safetensors(TENSORS)[:100], "cut off inside its header", "the config"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer", "the config"),
        (struct.pack("<Q", 4) + b"[1,]", "header is not valid", "the config"),
        (b"\xff" * 64, "not a safetensors file", "the config"),
    ],
    ids=["data", "header", "pointer", "json", "noise"],
)
def test_a_damaged_weights_file_is_named(content, cause, origin, tmp_path):
    budget = inspectors.kv(write(tmp_path, {"config.json": CONFIG, "model.safetensors": content}), gpu="H100")
    assert budget.weights_from == origin
    assert any(note.startswith("model.safetensors: ") and cause in note for note in budget.notes)


def test_engine_files_give_each_stage(tmp_path):
    write(tmp_path, {"config.json": engine(tp=2, pp=2)})
    for rank, size in enumerate((300, 301, 200, 200)):
        with (tmp_path / f"rank{rank}.engine").open("wb") as file:
            file.truncate(size * MIB)
    layout = inspectors.shard(tmp_path)
    assert ([rank.weights_bytes // MIB for rank in layout.ranks], layout.weights_from) == (
        [301, 301, 200, 200],
        "the engine files",
    )
    assert inspectors.shard(tmp_path, tp=4).weights_from is None


@pytest.mark.parametrize(
    ("model", "settings", "logged_gib"),
    [
        ("Llama-3.1-8B", {}, 14.99),
        ("Llama-3.1-8B", {"quantization": "fp8"}, 8.49),
        ("Llama-3.1-8B-Instruct-AWQ", {}, 5.39),
        ("gpt-oss-20B", {"tp": 2}, 7.01),
        ("Qwen3-Next-80B-A3B", {"tp": 2}, 74.28),
        ("Qwen3-235B-A22B-FP8", {"tp": 8, "ep": 8}, 27.67),
        ("DeepSeek-V3", {"tp": 8}, 79.62),
    ],
)
def test_weights_from_a_config_are_close_to_published_logs(model, settings, logged_gib):
    assert max(weights(model, **settings)[0]) / GIB == pytest.approx(logged_gib, rel=0.015)


def test_an_unknown_quantisation_is_not_guessed():
    budget = inspectors.kv("Qwen3-8B", quantization="gguf", gpu="H100")
    assert (budget.blocks, budget.weights_bytes, "gguf" in budget.reason) == (None, None, True)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        *((gpu.name, gpu.name) for gpu in known_gpus()),
        *(("l40s", "L40S"), ("h100", "H100-80GB"), ("NVIDIA H100 80GB HBM3", "H100-80GB"), ("a100 80g", "A100-80GB")),
        *(("NVIDIA A100-SXM4-40GB", "A100-40GB"), ("4090", "RTX-4090"), ("rtx4090", "RTX-4090"), ("Tesla T4", "T4")),
        *(
            ("NVIDIA A10G", "A10G"),
            ("a10", "A10"),
            ("DGX Spark", "GB10"),
            ("H200 141GB", "H200"),
            ("a6000", "RTX-A6000"),
        ),
        *(("A100", None), ("Orin (nvgpu)", None), ("RTX 4090 48GB", None), ("RTX 4060", None), ("80GB", None)),
    ],
)
def test_gpu_names_match_loosely(text, name):
    assert getattr(find_gpu(text), "name", None) == name


def test_unified_memory_leaves_some_to_the_system():
    budget = inspectors.kv("Qwen3-8B", runtime="vllm", gpu="GB10")
    assert "Operating system" in [part.name for part in budget.taken]
    assert "shared with the CPU" in budget.read_as[0].value
