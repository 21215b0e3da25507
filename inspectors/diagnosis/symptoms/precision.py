"""What kernels say on a GPU without FP8, whether they were reading the weights or the KV cache."""

from inspectors.diagnosis.messages import Message

NO_FP8 = Message(
    "precision require hardware with FP8 support",
    "FP8 Q/DQ layers require hardware with FP8 support",
    "type fp8e4nv not supported in this architecture",
    "fp8e4nv data type is not supported on CUDA arch",
    "Conversion from/to f8e4m3nv is only supported on compute capability",
    "torch._scaled_mm is only supported on CUDA devices with compute capability",
    "No implemented fp8_blockwise_scaled_mm for current compute capability",
    "No implemented fp8_scaled_mm for current compute capability",
    "FP8 quantized models is only supported on GPUs with compute capability",
)
