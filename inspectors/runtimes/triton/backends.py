"""The backends that Triton ships, and the names that stand for them."""

PLATFORMS = {
    "tensorrt_plan": "tensorrt",
    "onnxruntime_onnx": "onnxruntime",
    "pytorch_libtorch": "pytorch",
    "libtorch": "pytorch",
    "torch_aoti": "pytorch",
    "tensorflow_savedmodel": "tensorflow",
    "tensorflow_graphdef": "tensorflow",
}
FILES = {"python": "model.py", "tensorrt": "model.plan", "onnxruntime": "model.onnx"}


def model_file(backend: str | None, runtime: str | None) -> str | None:
    """A version folder's file, where the config does not name it."""
    if backend == "pytorch_libtorch" and not runtime:
        return "model.pt"
    return None if runtime else FILES.get(PLATFORMS.get(backend or "", backend or ""))
