"""Any runtime: the container, its toolkit and Kubernetes."""

from collections.abc import Iterator
from itertools import takewhile

from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.settings import Origin, Settings
from inspectors.facts.symptom import Sign
from inspectors.facts.topics.containers import ContainerKey, ContainerNotice, ContainerSign
from inspectors.facts.vocabulary import AnySign
from inspectors.formats.containers.spec import count_devices, whole_number
from inspectors.readers.containers.launches import read_launches
from inspectors.runtimes.common.signatures import OOM_KILLED, printed
from inspectors.runtimes.signature import Signature, after, harmless
from inspectors.runtimes.topic import Topic

_PATH = r": '(?P<path>/[^']*)'"
_CACHE = r"/(?:[^']*/)?(?:\.[a-z][\w.-]*|\w*cache\w*|tmp|nonexistent)(?:/[^']*)?"


def _all(sign: AnySign, *anchors: str) -> Iterator[Signature]:
    return (Signature(anchor, sign=sign) for anchor in anchors)


_SHARED_MEMORY = (
    *_all(
        ContainerSign.NCCL_SHARED_MEMORY,
        "Error while creating shared memory segment /dev/shm/",
        "failed to extend /dev/shm/nccl-",
        "Error while creating shared memory segment nccl-",
        "posix_fallocate failed : No space left on device",
    ),
    after(
        "Insufficient space in /dev/shm: ",
        r"(?P<needed>\d+) MiB required, (?P<free>\d+) MiB free",
        sign=ContainerSign.SHARED_MEMORY_REFUSED,
    ),
    *_all(
        ContainerSign.SHARED_MEMORY_REFUSED,
        "unable to write to file </torch_",
        "unable to allocate shared memory(shm) for file",
        "caused by insufficient shared memory (shm)",
        "No space left on device: '/dev/shm/",
        "No space left on device: '/psm_",
    ),
    *_all(ContainerSign.BUS_ERROR, "Caught signal 7 (Bus error", "Fatal Python error: Bus error", "Signal: Bus error"),
    *_all(ContainerSign.BUS_ERROR, "Bus error (core dumped)", "Signal (7) received", "*** SIGBUS received"),
    Signature("Bus error", r"\d+ Bus error\s|Bus error\s*$", ContainerSign.BUS_ERROR),
    *(Signature(code, rf"[Ee]xit ?{code}\b", ContainerSign.BUS_ERROR) for code in ("code -7", "code: -7")),
    *_all(
        ContainerNotice.DEFAULT_SHARED_MEMORY,
        "SHMEM allocation limit is set to the default of 64MB",
        "/dev/shm has only 67108864 bytes available",
    ),
)
_TOOLKIT = (
    Signature("could not select device driver", sign=ContainerSign.TOOLKIT_ABSENT),
    Signature("nknown or invalid runtime name: nvidia", sign=ContainerSign.TOOLKIT_ABSENT),
    *_all(
        ContainerSign.TOOLKIT_ABSENT,
        "Unknown runtime specified nvidia",
        'no runtime for "nvidia" is configured',
        'RuntimeClass "nvidia" not found',
        "unresolvable CDI devices nvidia.com/gpu",
        "failed to discover GPU vendor from CDI",
        '"nvidia-container-runtime-hook": executable file not found',
        '"nvidia-container-runtime": executable file not found',
    ),
    after(
        "nvidia-container-cli: ",
        r"(?![^\n]*version mismatch)(?P<stage>\w+) error: (?P<reason>[^\n]{1,300})",
        sign=ContainerSign.TOOLKIT_FAILED,
    ),
    Signature("invoking the NVIDIA Container Runtime Hook directly", sign=ContainerSign.HOOK_REFUSED),
    Signature("cannot set both Count and DeviceIDs", sign=ContainerSign.GPU_LIST_UNQUOTED),
    Signature("Failed to initialize NVML: Unknown Error", sign=ContainerSign.GPU_ACCESS_LOST),
    Signature("NVMLError_Unknown: Unknown Error", sign=ContainerSign.GPU_ACCESS_LOST),
    Signature("systemctl daemon-reload", sign=ContainerNotice.SYSTEMD_RELOADED),
    Signature("systemd[1]: Reloading", r"systemd\[1\]: Reloading(?:\.| requested)", ContainerNotice.SYSTEMD_RELOADED),
    Signature("The NVIDIA Driver was not detected", sign=ContainerNotice.NO_DRIVER_INSIDE),
    Signature("device >= 0 && device < num_gpus", sign=ContainerSign.DEVICE_ORDINAL),
    Signature("invalid device ordinal", sign=ContainerSign.DEVICE_ORDINAL),
    Signature("Duplicate GPU detected : rank", sign=ContainerSign.DEVICE_ORDINAL),
)
_IMAGES = (
    Signature("exec format error", r'(?:^|: |")exec format error', ContainerSign.WRONG_ARCHITECTURE),
    after("no matching manifest for ", r"(?P<host>linux/[\w/]+)", sign=ContainerSign.WRONG_ARCHITECTURE),
    Signature("no match for platform in manifest", sign=ContainerSign.WRONG_ARCHITECTURE),
    Signature(
        "does not match the detected host platform",
        r"\((?P<built>linux/[\w/]+)\) does not match the detected host platform \((?P<host>linux/[\w/]+)\)",
        ContainerNotice.EMULATED,
    ),
    Signature(
        "executable file not found in $PATH",
        r"""exec: \\*"(?P<program>[^"\\]{1,200})\\*": executable file not found""",
        ContainerSign.PROGRAM_ABSENT,
    ),
    Signature(
        ": no such file or directory",
        r"""exec: \\*"(?P<program>[^"\\]{1,200})\\*": stat """,
        ContainerSign.PROGRAM_ABSENT,
    ),
    Signature(
        "nvidia_entrypoint.sh: line ", r"exec: (?P<program>[^:]{1,200}): not found", ContainerSign.PROGRAM_ABSENT
    ),
    Signature("exec: --: invalid option", sign=ContainerSign.PROGRAM_IS_A_FLAG),
    *_all(ContainerSign.PULL_FAILED, "pull access denied for ", "Failed to pull image ", "not found: manifest unknown"),
    *_all(
        ContainerSign.NOT_CREATED,
        "Cannot connect to the Docker daemon at",
        "permission denied while trying to connect to the Docker daemon",
        "permission denied while trying to connect to the docker API",
        "docker: invalid reference format",
        "is already in use by container",
        "bind source path does not exist",
    ),
    Signature(
        ": permission denied", r"""exec: \\*"[^"\\]{1,200}\\*": permission denied""", ContainerSign.SCRIPT_CANNOT_RUN
    ),
    Signature(": bad interpreter: No such", r"(?:^|\^M): bad interpreter", ContainerSign.SCRIPT_CANNOT_RUN),
    Signature(".sh: no such file or directory", r"^exec \S+\.sh: no such", ContainerSign.SCRIPT_CANNOT_RUN),
    *_all(ContainerSign.SCRIPT_CANNOT_RUN, r"$'\r': command not found", r"sh\r': No such file"),
)
_LIMITS = (
    Signature("OOMKilled", OOM_KILLED, ContainerSign.OUT_OF_MEMORY),
    Signature("Memory cgroup out of memory: Kill", sign=ContainerSign.OUT_OF_MEMORY),
    Signature(
        "pthread_create",
        r"pthread_create[^\n]{0,60}(?P<reason>Resource temporarily unavailable|Operation not permitted)",
        ContainerSign.THREAD_REFUSED,
    ),
    *_all(ContainerSign.THREAD_REFUSED, "RuntimeError: can't start new thread", "libgomp: Thread creation failed"),
    Signature("ThreadPoolBuildError { kind: IOError(Os { code: 11,", sign=ContainerSign.THREAD_REFUSED),
    Signature(
        "Cannot allocate memory",
        r"ibv_(?:reg_mr|create_cq|create_qp)\w* failed[^\n]{0,40}Cannot allocate memory",
        ContainerSign.LOCKED_MEMORY,
    ),
    Signature("Please set max locked memory (ulimit -l)", sign=ContainerSign.LOCKED_MEMORY),
    after("[Errno 13] Permission denied", rf": '(?P<path>{_CACHE})'", sign=ContainerSign.NOT_WRITABLE),
    after("[Errno 30] Read-only file system", _PATH, sign=ContainerSign.NOT_WRITABLE),
    after("PermissionError at ", r"(?P<path>/\S*) when downloading", sign=ContainerSign.NOT_WRITABLE),
    Signature("No usable temporary directory found in", sign=ContainerSign.NOT_WRITABLE),
    Signature("cannot cache function", r"cannot cache function .*no locator available", ContainerSign.NOT_WRITABLE),
    after("getpwuid(): uid not found: ", r"(?P<uid>\d+)", sign=ContainerSign.NOT_WRITABLE),
)
_PORTS = (
    Signature(
        "ddress already in use",
        r"(?:A|(?:^|[:\]] )a)ddress already in use(?![\"']|\. Retrying)",
        ContainerSign.PORT_IN_USE,
    ),
    after(
        "error while attempting to bind on address (",
        r"'[^']{0,60}', (?P<port>\d{1,3}|10[01]\d|102[0-3])\b.{0,30}[Pp]ermission denied",
        sign=ContainerSign.PORT_FORBIDDEN,
    ),
    Signature("port is already allocated", sign=ContainerSign.PORT_IN_USE),
    Signature("The server socket has failed to listen on any local network address", sign=ContainerSign.PORT_IN_USE),
    harmless("is already in use, trying port", "The server took the next free port for its own processes."),
    harmless("Address already in use. Retrying with a new port", "The server took another port for its own processes."),
    Signature("with base 10: 'tcp://", sign=ContainerSign.PORT_IS_A_SERVICE),
    Signature("_PORT 'tcp://", r"(?P<variable>\w+_PORT) 'tcp://", ContainerSign.PORT_IS_A_SERVICE),
    Signature("invalid int value: 'tcp://", sign=ContainerSign.PORT_IS_A_SERVICE),
)
_KUBERNETES = (
    Signature(
        " probe, will be restarted",
        r"failed (?P<probe>liveness|startup) probe, will be restarted",
        ContainerSign.PROBE_KILLED,
    ),
    Signature("KeyboardInterrupt: terminated", sign=ContainerSign.TERMINATED),
    Signature(
        " nodes are available: ",
        r"0/(?P<nodes>\d+) nodes are available: (?P<reasons>[^\n]{1,300}?)(?:\. preemption|\.?\s*$|\.?[\"'])",
        ContainerNotice.UNSCHEDULABLE,
    ),
    Signature("Successfully assigned ", sign=ContainerNotice.SCHEDULED),
    after("The node was low on resource: ", r"(?P<resource>ephemeral-storage|memory)", sign=ContainerSign.EVICTED),
    after(
        "ephemeral local storage usage exceeds the total limit of containers ",
        r"(?P<limit>\d+\w*)",
        sign=ContainerSign.EVICTED,
    ),
    after("exceeded its local ephemeral storage limit ", r"\\?\"(?P<limit>\w+)", sign=ContainerSign.EVICTED),
    after(
        "Usage of EmptyDir volume ",
        r"\\?\"(?P<volume>[\w.-]+)\\?\" exceeds the limit \\?\"(?P<limit>\w+)",
        sign=ContainerSign.EVICTED,
    ),
    after(
        "Allocate failed due to ",
        r"(?!.*GPU is lost).*which is unexpected",
        sign=ContainerNotice.POD_BLOCKED,
    ),
    Signature("Multi-Attach error for volume", sign=ContainerNotice.POD_BLOCKED),
    Signature("hostPath type check failed: ", sign=ContainerNotice.POD_BLOCKED),
    Signature("is forbidden: exceeded quota: ", sign=ContainerNotice.POD_BLOCKED),
    Signature("Error: couldn't find key ", r"find key \S+ in (?:Secret|ConfigMap) ", ContainerNotice.POD_BLOCKED),
    *(
        Signature(f': {kind} "', rf': {kind} "[\w.-]{{1,200}}" not found', ContainerNotice.POD_BLOCKED)
        for kind in ("secret", "configmap")
    ),
    Signature("Started container", r"kubelet.* Started container", ContainerNotice.RUNNING),
    *printed(
        Sign.FOLLOW_ON, "CrashLoopBackOff", "Back-off restarting failed container", "ImagePullBackOff", "ErrImagePull"
    ),
)


def _visible_gpus(facts: Facts, settings: Settings) -> Iterator[Fact]:
    """CUDA_VISIBLE_DEVICES chooses among the GPUs that the container is given, and ends at one that is not there."""
    listed = settings.get("CUDA_VISIBLE_DEVICES", Origin.ENVIRONMENT)
    if listed and (count := count_devices(listed.text)) is not None:
        given = facts.count(ContainerKey.VISIBLE_GPUS)
        if given is not None and count:
            numbers = (whole_number(each.strip("\"' ")) or 0 for each in listed.text.split(","))
            count = min(count, len(list(takewhile(lambda number: number < given, numbers))))
        if given is None or count < given:
            yield Fact(ContainerKey.VISIBLE_GPUS, count, Standing.CONFIGURED, listed.evidence, listed.spelling)


TOPIC = Topic(
    signatures=(*_SHARED_MEMORY, *_TOOLKIT, *_IMAGES, *_LIMITS, *_PORTS, *_KUBERNETES),
    read_text=read_launches,
    derive=_visible_gpus,
)
