"""Triton: lines that look alarming and are harmless."""

from inspectors.runtimes.signature import harmless
from inspectors.runtimes.topic import Topic

_NO_GPU_METRICS = "Only Triton's GPU metrics are affected."
_NO_PINNED = "Triton falls back to ordinary memory, which only slows copies to a GPU."

TOPIC = Topic(
    signatures=(
        harmless(
            "pinned memory pool will not be available",
            "Triton found no usable GPU, which matters only to models that need one.",
            r"available: (?:CUDA driver version is insufficient|no CUDA-capable device)",
        ),
        harmless(
            "failed to enable peer access for some device pairs", "Copies between those GPUs go through the host."
        ),
        harmless("DCGM", _NO_GPU_METRICS, r"metrics\.cc:\d+\].*DCGM"),
        harmless("Cannot get CUDA device count", _NO_GPU_METRICS),
        harmless("CudaDriverHelper has not been initialized", "Triton prints this on any host without a GPU driver."),
        harmless(
            "unable to create stream for ",
            "An ensemble needs no CUDA stream on a host without a GPU driver.",
            "CUDA driver version is insuff",
        ),
        harmless("Unable to allocate pinned system memory", _NO_PINNED, r"available: (?!CUDA driver|no CUDA)"),
        harmless("failed to allocate pinned system memory", _NO_PINNED),
        harmless("ignore version directory '", "Only numbered folders are versions; a model may hold others."),
        harmless("Unable to get power limit for GPU", _NO_GPU_METRICS),
        harmless("Unable to get power usage for GPU", _NO_GPU_METRICS),
        harmless("Unable to get energy consumption for GPU", _NO_GPU_METRICS),
        harmless("Unable to get GPU utilization for GPU", _NO_GPU_METRICS),
        harmless("Unable to get memory usage for GPU", _NO_GPU_METRICS),
        harmless("skipping model configuration auto-complete", "The config is complete, or is used as written."),
        harmless(
            "Some nodes were not assigned to the preferred execution", "ONNX Runtime keeps shape operators on the CPU."
        ),
        harmless("Don't setup '", "An optional parameter was left out, and its default applies."),
    )
)
