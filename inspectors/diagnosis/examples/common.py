"""Short builders for the rules' examples. Each returns text, and texts are joined as a paste would join them."""

import json
from functools import cache


@cache
def engine(
    version: str = "0.16.0",
    *,
    heads: int = 28,
    kv_heads: int = 4,
    layers: int = 28,
    tp: int = 1,
    pp: int = 1,
    paged_fmha: bool = True,
    max_seq_len: int = 4096,
) -> str:
    """An engine's config.json. With no arguments, one token takes 57,344 bytes."""
    model = {
        "architecture": "Qwen2ForCausalLM",
        "dtype": "float16",
        "num_hidden_layers": layers,
        "num_attention_heads": heads,
        "num_key_value_heads": kv_heads,
        "head_size": 128,
        "mapping": {"tp_size": tp, "pp_size": pp},
    }
    plugins = {"paged_kv_cache": True, "tokens_per_block": 64, "use_paged_context_fmha": paged_fmha}
    build = {"max_batch_size": 16, "max_seq_len": max_seq_len, "plugin_config": plugins}
    return json.dumps({"version": version, "pretrained_config": model, "build_config": build}, indent=1) + "\n"


def pbtxt(backend: str = "tensorrtllm", *, extra: str = "", **parameters: object) -> str:
    entries = "".join(
        f'parameters: {{\n  key: "{key}"\n  value: {{ string_value: "{value}" }}\n}}\n'
        for key, value in parameters.items()
    )
    return f'name: "tensorrt_llm"\nbackend: "{backend}"\n{extra}\n{entries}'


def trt_log(*lines: str, level: str = "INFO") -> str:
    return "".join(f"[TensorRT-LLM][{level}] {line}\n" for line in lines)


def pool_log(free_gib: float, blocks: int) -> str:
    return trt_log(
        f"Memory usage when calculating max tokens in paged kv cache: total: 44.32 GiB, available: {free_gib:.2f} GiB",
        f"Number of blocks in KV cache primary pool: {blocks}",
    )


def triton_log(*lines: str, level: str = "E") -> str:
    return "".join(f"{level}0102 10:00:00.000001 7 server.cc:100] {line}\n" for line in lines)


def model_config(**more: object) -> str:
    """A Hugging Face config.json, with 32 layers, 32 heads, 8 KV heads and a context of 32,768."""
    shape = {"num_hidden_layers": 32, "hidden_size": 4096, "num_attention_heads": 32, "num_key_value_heads": 8}
    rest = {"intermediate_size": 14336, "vocab_size": 32000, "max_position_embeddings": 32768, "dtype": "bfloat16"}
    return json.dumps({"model_type": "example", **shape, **rest, **more}) + "\n"
