"""Builders for this topic's examples."""


def gpus(*used_mib: int, name: str = "NVIDIA L4", total_mib: int = 23034) -> str:
    """nvidia-smi's table, with one GPU for each figure."""
    rows = "".join(
        f"|   {number}  {name:<28} On  |   00000000:0{number}:00.0 Off |                    0 |\n"
        f"| N/A   30C    P0     20W /   72W |  {used:>6}MiB /  {total_mib}MiB |      0%      Default |\n"
        for number, used in enumerate(used_mib or (0,))
    )
    return f"| NVIDIA-SMI 570.86.15     Driver Version: 570.86.15     CUDA Version: 12.8     |\n{rows}"


def vllm_log(*lines: str, version: str = "0.11.0") -> str:
    start = f"Initializing a V1 LLM engine (v{version}) with config: model='org/model', tensor_parallel_size=1"
    return "".join(f"INFO 01-02 10:00:00 [core.py:1] {line}\n" for line in (start, *lines))


def sglang_log(*lines: str) -> str:
    start = "server_args=ServerArgs(model_path='org/model', tp_size=1, mem_fraction_static=0.9, port=30000)"
    return "".join(f"[2025-01-02 10:00:00] {line}\n" for line in (start, *lines))


def frames(*functions: str) -> str:
    return "".join(f'  File "/app/worker.py", line 10, in {name}\n' for name in functions)


def torch_failure(own_gib: float = 21.9) -> str:
    return (
        "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 224.00 MiB. GPU 0 has a total capacity of 22.04 "
        f"GiB of which 100.00 MiB is free. Including non-PyTorch memory, this process has {own_gib:.2f} GiB memory in "
        "use.\n"
    )


def share_not_free(free_gib: float, share: float = 0.9) -> str:
    return vllm_log(
        f"ValueError: Free memory on device ({free_gib}/22.04 GiB) on startup is less than desired GPU memory "
        f"utilization ({share}, {share * 22.04:.2f} GiB)."
    )


def edge_engine(batch: int, capacity: int) -> str:
    """One token takes 128 KiB."""
    return (
        '{"edgellm_version": "0.6.0", "num_hidden_layers": 32, "num_attention_heads": 32, "num_key_value_heads": 8, '
        '"head_dim": 128, "hidden_size": 4096, "intermediate_size": 14336, "vocab_size": 32000,\n'
        '"kv_cache_dtype": "fp16",\n'
        f'"builder_config": {{"max_batch_size": {batch}, "max_input_len": 1024,\n'
        f'"max_kv_cache_capacity": {capacity}}}}}\n'
    )
