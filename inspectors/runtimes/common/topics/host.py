"""Any runtime: the host and its driver."""

import re
from collections.abc import Iterator

from inspectors.calculators.capabilities import capability_of
from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.settings import Settings
from inspectors.facts.symptom import Sign
from inspectors.facts.topics.containers import ContainerKey
from inspectors.facts.topics.host import HostKey, HostNotice, HostSign
from inspectors.formats.text import Text
from inspectors.readers.listings.gpus import read_gpus
from inspectors.readers.listings.packages import read_packages
from inspectors.readers.listings.resources import read_resources
from inspectors.runtimes.common.signatures import each, not_in_prose, printed, unless_warned, vague
from inspectors.runtimes.reading import Kind, Reading
from inspectors.runtimes.signature import Signature, after
from inspectors.runtimes.topic import Topic

_DRIVER = (
    *printed(HostSign.DRIVER_MISMATCH, "Driver/library version mismatch", "driver/library version mismatch"),
    Signature("NVRM: API mismatch", sign=HostSign.DRIVER_MISMATCH),
    *each(HostSign.DRIVER_MISMATCH, "NVMLError_LibRmVersionMismatch", "RM has detected an NVML/RM version mismatch"),
    after("NVML library version: ", r"(?P<nvml_library>\d{3}[\d.]+)"),
    after("NVRM version: ", r"NVIDIA UNIX .{0,60}? (?P<kernel_module>\d{3}\.[\d.]+)"),
    Signature("this kernel module has the version ", r"has the version (?P<kernel_module>\d{3}(?:\.\d+)+)"),
    after(
        "driver on your system is too old", r"(?: \(found version (?P<found>\d{4,5}))?", sign=HostSign.DRIVER_TOO_OLD
    ),
    after("unsatisfied condition: cuda>=", r"(?P<image_cuda>\d+\.\d)"),
    *unless_warned(HostSign.DRIVER_TOO_OLD, "CUDA driver version is insufficient", "cudaErrorInsufficientDriver"),
    Signature("CUDA initialization failure with error", r"with error:? 35\b", HostSign.DRIVER_TOO_OLD),
    Signature("requires a newer CUDA driver", sign=HostSign.DRIVER_TOO_OLD),
    Signature("undefined symbol: cuTensorMapEncode", sign=HostSign.DRIVER_TOO_OLD),
    after("was built for NVIDIA Driver Release ", r"(?P<release>[\d.]+) or later", sign=HostNotice.DRIVER_TOO_OLD),
    Signature("was detected and compatibility mode is", r"version (?P<driver_version>\d{3}\.[\d.]+) was detected"),
    *each(HostSign.PTX_TOO_NEW, "compiled with an unsupported toolchain", "UnsupportedPtxVersion"),
    *each(HostSign.PTX_TOO_NEW, "CUDA_ERROR_UNSUPPORTED_PTX_VERSION", "[CUDA]: device kernel image is invalid"),
    # NVIDIA's images print this beside "cuInit()=803" when they have fallen back on the host's library, and work.
    Signature("unsupported display driver / cuda", r"driver combination(?!.*cuInit)", HostSign.COMPAT_LIBRARY_REFUSED),
    Signature(" (error 804) ]]", "(?P<forward>804)", HostSign.COMPAT_LIBRARY_REFUSED),
    Signature(" (error 802) ]]", sign=HostSign.FABRIC_NOT_READY),
    *each(HostSign.CUDA_WILL_NOT_START, " (error 999) ]]", "unable to get number of CUDA devices: unknown error"),
    after("Using driver version ", r"(?P<driver_version>[\d.]+) which has support for CUDA (?P<driver_cuda>\d+\.\d)"),
    after("was built with CUDA ", r"(?P<image_cuda>\d+\.\d) and will be run in Minor"),
    Signature(
        "forward compatibility was attempted on non supported HW",
        "(?P<forward>forward)",
        HostSign.COMPAT_LIBRARY_REFUSED,
    ),
    *each(HostSign.NO_DRIVER, "couldn't communicate with the NVIDIA driver", "Found no NVIDIA driver on your system"),
    *each(HostSign.NO_DRIVER, "NVML: Driver Not Loaded"),
    *unless_warned(HostSign.NO_DRIVER, "NVMLError_DriverNotLoaded"),
    *unless_warned(HostSign.NO_DEVICE, "No CUDA GPUs are available", "no CUDA-capable device is detected"),
    *unless_warned(HostSign.NO_DEVICE, "No devices were found", "cudaErrorNoDevice"),
    Signature("CUDA initialization failure with error", r"with error:? 100\b", HostSign.NO_DEVICE),
    Signature(" active drivers (", r"Error: 0 active drivers", HostSign.NO_DEVICE),
    Signature("The NVIDIA Driver was not detected", sets={HostKey.DRIVER_VISIBLE: False}),
    Signature("CUDA device is not set properly", sign=HostNotice.NO_GPU),
    after("Driver API Version: ", r"(?P<driver_cuda>\d\d\.\d), Runtime API"),
    *each(HostSign.CUDA_WILL_NOT_START, "CUDA unknown error - this may be due to", "CUDA driver initialization failed"),
    Signature("CUDA initialization failure with error", r"with error:? 999\b", HostSign.CUDA_WILL_NOT_START),
    Signature("Error 500: named symbol not found", "(?P<old_toolkit>500)", HostSign.CUDA_WILL_NOT_START),
    Signature("Error 101: invalid device ordinal", "(?P<bad_list>101)", HostSign.CUDA_WILL_NOT_START),
    Signature("Error 2: out of memory", r"cudaGetDeviceCount.*Error (?P<no_room>2):", HostSign.CUDA_WILL_NOT_START),
    Signature(
        "OS call failed or operation not supported",
        r"^(?=.*(?:DeviceCount|cuInit|cudaSetDevice|number of CUDA devices)).*(?P<os_call>OS call) failed",
        HostSign.CUDA_WILL_NOT_START,
    ),
    Signature(" (error 304) ]]", "(?P<os_call>304)", HostSign.CUDA_WILL_NOT_START),
    Signature("CUDA initialization failure with error", r"error:? (?P<os_call>304)\b", HostSign.CUDA_WILL_NOT_START),
    *unless_warned(HostSign.STUB_DRIVER, "CUDA driver is a stub library", "CUDA_ERROR_STUB_LIBRARY"),
    *unless_warned(HostSign.GPU_FORBIDDEN, "Failed to initialize NVML: Insufficient Permissions"),
    *each(
        HostNotice.MODULE_REFUSED,
        "requires use of the NVIDIA open kernel modules",
        "could not insert 'nvidia': Key was rejected by service",
        "Module nvidia not found in directory /lib/modules",
        "NVRM: The NVIDIA probe routine was not called for",
        "RmInitAdapter failed! (0x",
    ),
    *each(HostSign.FABRIC_NOT_READY, "system not yet initialized", "cudaErrorSystemNotReady"),
    Signature("CUDA initialization failure with error", r"with error:? 802\b", HostSign.FABRIC_NOT_READY),
    Signature(
        "fabric manager NVIDIA GPU driver interface version",
        r"interface version (?P<manager>[\d.]+) don't match with driver version (?P<driver_version>\d+(?:\.\d+)+)",
        HostSign.FABRIC_NOT_READY,
    ),
)
_GPU = (
    Signature("busy or unavailable", r"CUDA.*busy or unavailable", HostSign.DEVICE_BUSY),
    Signature("cudaErrorDevicesUnavailable", sign=HostSign.DEVICE_BUSY),
    Signature("for int() with base 10: 'MIG-", sign=HostSign.MIG_REFUSED),
    Signature("uncorrectable ECC error", "(?P<fault>uncorrectable ECC error) encountered", HostSign.HARDWARE_FAULT),
    Signature("uncorrectable NVLink error", "(?P<fault>uncorrectable NVLink error) detected", HostSign.HARDWARE_FAULT),
    Signature("fallen off the bus", r"(?:NVRM|Xid\W{1,3}\d).*fallen off the bus", HostSign.HARDWARE_FAULT),
    Signature("GPU is lost", r": GPU is lost|GPU is lost\.\s+Reboot", HostSign.HARDWARE_FAULT),
    Signature("Unable to determine the device handle for GPU", sign=HostSign.HARDWARE_FAULT),
    after("NVRM: Xid (", r"(?:PCI:)?(?P<bus>[\w:.]{1,20})\): (?P<xid>\d{1,3})\b", sign=HostNotice.XID),
    Signature("no kernel image is available for execution", sign=HostSign.NO_KERNEL_IMAGE),
    *each(HostSign.NO_KERNEL_IMAGE, "NoKernelImageForDevice", "CUDA_ERROR_NO_BINARY_FOR_GPU", broad=True),
    Signature("Mismatched GPU Architecture", sign=HostSign.NO_KERNEL_IMAGE),
    Signature(
        "is not compatible with the current PyTorch",
        r"(?:(?P<card>(?:NVIDIA|Tesla|Quadro) [\w -]{2,60}) )?with CUDA capability sm_(?P<sm>\d{2,3}) is not",
        HostNotice.ARCHITECTURE_NOT_BUILT,
    ),
    Signature(
        " GPU, which is not supported by this container",
        r"Detected (?:NVIDIA (?=NVIDIA))?(?P<card>[\w -]{2,60}) GPU, which",
        HostNotice.ARCHITECTURE_NOT_BUILT,
    ),
    *vague("crash", "an illegal instruction was encountered"),
    Signature("an illegal memory access was encountered", sign=Sign.CUDA_ILLEGAL_ACCESS),
    *vague("cudnn_refused", "CUDNN_STATUS_NOT_INITIALIZED"),
    *vague("crash", "device-side assert triggered"),
    *(
        Signature(anchor, f"(?={not_in_prose(anchor)}).*(?P<crash>{anchor})", Sign.ERROR)
        for anchor in ("unspecified launch failure", "misaligned address")
    ),
    Signature("Failed to open the cudaIpcHandle", sign=Sign.CUDA_IPC_FAILED),
    Signature("invalid resource handle", sign=Sign.CUDA_INVALID_HANDLE),
)
# Runtimes kill their own workers after any error, so SIGKILL is a cause only when nothing comes before it.
_KILLS = (
    ("Killed", r"(?:^|\| +|it/s\]|s/it\])Killed$|: +\d+ Killed\s"),
    ("已杀死", ""),
    ("exited on signal 9", r"signal 9\b"),
    ("xit code: -9", r"code: -9\b"),
    ("xit code -9", r"code -9\b"),
    ("exitcode: -9", r"code: -9\b"),
    ("exitcode  : -9", r": -9\b"),
    ("Signals.SIGKILL: 9", ""),
    ("BrokenProcessPool: A process in the process pool was terminated", ""),
    ("terminated with signal SIGKILL", ""),
    (" exited with code 137", ""),
)
_RESOURCES = (
    *(Signature(anchor, f"(?P<sigkill>{pattern or anchor})", Sign.FOLLOW_ON) for anchor, pattern in _KILLS),
    after(
        "ut of memory: Kill",
        r"(?:ed)? process \d+ \((?P<victim>[^)]{1,40})\)(?:.*?anon-rss:(?P<held_kib>\d{1,12})kB)?",
        sign=HostSign.OUT_OF_RAM,
    ),
    *each(HostSign.OUT_OF_RAM, "DefaultCPUAllocator: can't allocate memory", "DefaultCPUAllocator: not enough memory"),
    *each(HostSign.OUT_OF_RAM, "due to the node running low on memory", "killed due to memory pressure"),
    *(Signature(event, rf"\d {event}", HostSign.OUT_OF_RAM) for event in ("oom-kill event", "oom_kill event")),
    Signature("Fail to alloc memory of", sign=HostSign.OUT_OF_RAM),
    *each(HostSign.OUT_OF_RAM, "[Errno 12] Cannot allocate memory", "Cannot allocate memory (12)", broad=True),
    *each(HostSign.OUT_OF_RAM, "Cannot allocate memory (os error 12)", broad=True),
    Signature("std::bad_alloc", r"std::bad_alloc(?!: (?:out_of_memory|CUDA))", HostSign.OUT_OF_RAM, broad=True),
    Signature("MemoryError", r"(?:^|[\s\]])MemoryError$|_ArrayMemoryError: Unable", HostSign.OUT_OF_RAM, broad=True),
    *(
        Signature(call, rf"{call}.{{0,200}}(?:out of memory|OS call failed)", HostSign.PINNING_FAILED)
        for call in ("cudaHostAlloc", "cudaMallocHost", "cudaHostRegister")
    ),
    Signature("No space left on device", r"^(?!.*(?:/dev/shm|shared memory|NCCL))", HostSign.DISK_FULL, broad=True),
    Signature("no space left on device", r"^(?!.*/dev/shm).*: no space left", HostSign.DISK_FULL, broad=True),
    Signature("Disk quota exceeded", r"(?P<quota>quota)", HostSign.DISK_FULL, broad=True),
    Signature("(sizeof(sockaddr_un.sun_path))", sign=HostSign.SOCKET_PATH_TOO_LONG),
    *each(HostSign.SOCKET_PATH_TOO_LONG, "Error: AF_UNIX path too long", "AF_UNIX path length cannot exceed"),
    Signature(
        "Too many open files",
        r"^(?!.*(?:ulimit|can cause))" + not_in_prose("Too many open files"),
        HostSign.TOO_MANY_FILES,
    ),
    Signature(
        "Illegal instruction",
        r"^(?!.*(?:Xid|CUDA))" + not_in_prose("Illegal instruction"),
        HostSign.ILLEGAL_INSTRUCTION,
    ),
    *each(HostSign.ILLEGAL_INSTRUCTION, "Signals.SIGILL", "Signal (4) received"),
)


def _read(text: Text) -> Iterator[Reading]:
    reading = Reading(text.name, Kind.HOST)
    read_gpus(text, reading)
    read_resources(text, reading)
    yield from read_packages(text, reading)
    if reading.facts or reading.records:
        yield reading


def _derive(facts: Facts, settings: Settings) -> Iterator[Fact]:
    if Key.CAPABILITY not in facts and (name := facts.get(Key.GPU_NAME)) and (capability := capability_of(str(name))):
        yield Fact(Key.CAPABILITY, capability, Standing.DERIVED, name.evidence)
    if (image := facts.get(ContainerKey.IMAGE)) and (tag := re.search(r"\bcu(?:da)?-?(1\d)\.?(\d)\b", str(image))):
        yield Fact(HostKey.IMAGE_CUDA, f"{tag[1]}.{tag[2]}", Standing.DERIVED, image.evidence)


TOPIC = Topic((*_DRIVER, *_GPU, *_RESOURCES), derive=_derive, read_text=_read)
