"""A GPU for the rules' examples."""


def on_gpu(name: str) -> str:
    """One GPU, as `nvidia-smi -L` lists it."""
    return f"GPU 0: {name} (UUID: GPU-0)\n"
