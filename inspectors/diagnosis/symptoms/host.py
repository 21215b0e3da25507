"""Messages that several rules read: host."""

from inspectors.diagnosis.messages import Message, Wording

NO_GPU_WARNING = Message(
    Wording("vLLM is running on UnspecifiedPlatform", runtime="vllm"), "CUDA device is not set properly", fails=False
)
MODULE_REFUSED = Message(
    "requires use of the NVIDIA open kernel modules",
    "could not insert 'nvidia': Key was rejected by service",
    "Module nvidia not found in directory /lib/modules",
    "NVRM: The NVIDIA probe routine was not called for",
    "RmInitAdapter failed! (0x",
    fails=False,
)
DRIVER_TOO_OLD_MESSAGE = Message(
    Wording("driver on your system is too old", then=r"(?: \(found version (?P<found>\d{4,5}))?"),
    Wording("CUDA driver version is insufficient", not_warning=True, generic=True),
    Wording("cudaErrorInsufficientDriver", not_warning=True, generic=True),
    Wording("CUDA initialization failure with error", pattern=r"with error:? 35\b"),
    "requires a newer CUDA driver",
    "undefined symbol: cuTensorMapEncode",
)
COMPAT_LIBRARY_REFUSED = Message(
    # NVIDIA's images print this beside "cuInit()=803" when they have fallen back on the host's library, and work.
    Wording("unsupported display driver / cuda", pattern="driver combination(?!.*cuInit)"),
    Wording(" (error 804) ]]", pattern="(?P<forward>804)"),
    Wording("forward compatibility was attempted on non supported HW", pattern="(?P<forward>forward)"),
)
NO_DRIVER = Message(
    "couldn't communicate with the NVIDIA driver",
    "Found no NVIDIA driver on your system",
    "NVML: Driver Not Loaded",
    Wording("NVMLError_DriverNotLoaded", not_warning=True, generic=True),
)
NO_DEVICE = Message(
    Wording("No accelerator (CUDA, XPU", runtime="sglang"),
    Wording("Failed to infer device type", runtime="vllm"),
    Wording("Device string must not be empty", runtime="vllm"),
    Wording("No CUDA GPUs are available", not_warning=True, generic=True),
    Wording("no CUDA-capable device is detected", not_warning=True, generic=True),
    Wording("No devices were found", not_warning=True, generic=True),
    Wording("cudaErrorNoDevice", not_warning=True, generic=True),
    Wording("CUDA initialization failure with error", pattern=r"with error:? 100\b"),
    Wording(" active drivers (", pattern="Error: 0 active drivers"),
)
DEVICE_BUSY = Message(
    Wording("busy or unavailable", pattern="CUDA.*busy or unavailable"), "cudaErrorDevicesUnavailable"
)
NO_KERNEL_IMAGE = Message(
    Wording("): invalid device function (", runtime="tensorrt-llm"),
    "no kernel image is available for execution",
    Wording("NoKernelImageForDevice", generic=True),
    Wording("CUDA_ERROR_NO_BINARY_FOR_GPU", generic=True),
    "Mismatched GPU Architecture",
)
