"""The container's shared memory is too small.

Docker and Kubernetes give a container 64 MB of /dev/shm. NCCL and the workers of a multi-GPU server pass their data
through it, and each instance of a Triton Python model needs a region there. A process that touches a page beyond the
limit dies of a bus error.
"""

import re
from collections.abc import Iterator
from math import prod

from inspectors.diagnosis.context.containers import (
    add_setting,
    container_of,
    parallel_sizes,
    platform_advice,
    triton_tag,
)
from inspectors.diagnosis.context.failures import failures_matching
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.containers import compose, docker_run, pod
from inspectors.diagnosis.rule import (
    CERTAIN,
    ERROR,
    LIKELY,
    POSSIBLE,
    WARNING,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    rule,
)
from inspectors.facts.fact import Evidence
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.symptom import detail
from inspectors.facts.topics.containers import Container, Platform
from inspectors.facts.topics.host import Disk
from inspectors.facts.units import GIB, MIB, format_bytes
from inspectors.facts.versions import Span

DEFAULT_SHARED_MEMORY = Message(
    "SHMEM allocation limit is set to the default of 64MB", "/dev/shm has only 67108864 bytes available", fails=False
)
PYTHON_REGION_REFUSED = Message(
    "Failed to increase the shared memory pool size", "Unable to initialize shared memory key", runtime="triton"
)
BUS_ERROR = Message(
    "Caught signal 7 (Bus error",
    "Fatal Python error: Bus error",
    "Signal: Bus error",
    "Bus error (core dumped)",
    "Signal (7) received",
    "*** SIGBUS received",
    Wording("Bus error", pattern=r"\d+ Bus error\s|Bus error\s*$"),
    Wording("code -7", pattern=r"[Ee]xit ?code -7\b"),
    Wording("code: -7", pattern=r"[Ee]xit ?code: -7\b"),
)
NCCL_SHARED_MEMORY = Message(
    "Error while creating shared memory segment /dev/shm/",
    "failed to extend /dev/shm/nccl-",
    "Error while creating shared memory segment nccl-",
    "posix_fallocate failed : No space left on device",
)
SHARED_MEMORY_REFUSED = Message(
    "Insufficient space in /dev/shm: {needed} MiB required, {free} MiB free",
    "unable to write to file </torch_",
    "unable to allocate shared memory(shm) for file",
    "caused by insufficient shared memory (shm)",
    "No space left on device: '/dev/shm/",
    "No space left on device: '/psm_",
)
CHECKS_SHARED_MEMORY = {"vllm": Span("0.27.0")}
"""These releases stop at once when several GPUs have only Docker's default."""

_DEFAULT_BYTES = 64 * MIB
_AMPLE_GIB = 16
_LAST_TRITON_WITH_LARGE_REGIONS = "23.07"
_TP2 = "--model org/model --tensor-parallel-size 2"
_NCCL = "torch.distributed.DistBackendError: NCCL error in: NCCLUtils.hpp:275, unhandled system error\n"
_TRITON = docker_run(
    "--gpus all -v m:/m", "tritonserver --model-repository=/m", "nvcr.io/nvidia/tritonserver:23.07-py3"
)
_MODELS = {f"m/{name}/config.pbtxt": f'name: "{name}"\nbackend: "python"\n' for name in "ab"}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            triton_log("Failed to increase the shared memory pool size for key 'region_1' to 134217728 bytes."),
            expect="A Python model cannot get its region",
        ),
        Example(
            _NCCL + "Error while creating shared memory segment /dev/shm/nccl-a1 (size 9637888)",
            expect="/dev/shm: the container has too little shared memory",
        ),
        Example(
            "RuntimeError: Insufficient space in /dev/shm: 160 MiB required, 64 MiB free.",
            expect="The server needs 160 MiB of shared memory",
        ),
        Example(docker_run() + "Bus error (core dumped)", expect="A process died of a bus error"),
        Example(docker_run(arguments=_TP2) + _NCCL, expect="/dev/shm: the container has only 64 MiB of shared memory"),
        Example(docker_run(arguments=_TP2), expect="Start the container with --shm-size=16g, or with --ipc=host"),
        Example(
            compose("gpus: all", f"command: {_TP2}", "shm_size: 64m"),
            expect="Set shm_size: 16gb, or ipc: host",
        ),
        Example(
            compose("gpus: all", f"command: {_TP2}", image="vllm/vllm-openai:v0.27.0"),
            expect="Set shm_size: 16gb, or ipc: host",
        ),
        Example(
            pod(arguments="--model, org/model, -tp, 2", gpus=2),
            expect="Mount an emptyDir with medium: Memory and sizeLimit",
        ),
        Example({"run.sh": _TRITON, **_MODELS}, expect="A Python model cannot get its region"),
        Example(triton_log("Started HTTPService at 0.0.0.0:8000", level="I"), expect=None),
        Example(docker_run(), expect=None),
        Example(docker_run("--gpus all --ipc=host", _TP2) + _NCCL, expect=None),
        Example(docker_run(arguments=_TP2) + "INFO:     Application startup complete.", expect=None),
        Example(
            pod("volumeMounts: [{name: shm, mountPath: /dev/shm}]", arguments="--model, org/model, -tp, 2", gpus=2),
            expect=None,
        ),
        Example({"run.sh": _TRITON.replace("23.07", "24.07"), **_MODELS}, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    container = container_of(subject)
    size, size_evidence = _size(subject, container)
    is_small = size is not None and size <= _DEFAULT_BYTES
    is_ample = bool(container and container.shm) and (size is None or size >= _AMPLE_GIB * GIB)
    engines = [subject._replace(engine=each) for each in subject.deployment.engines]
    gpus = max((prod(parallel_sizes(each).values()) for each in engines), default=1)
    python_errors, python_models = subject.symptoms(PYTHON_REGION_REFUSED), _models_with_large_regions(subject)
    named = python_errors + subject.symptoms(NCCL_SHARED_MEMORY, SHARED_MEMORY_REFUSED)
    crashes = subject.symptoms(BUS_ERROR)
    nccl_errors = failures_matching(subject, "unhandled system error|ncclSystemError")

    has = f"only {format_bytes(size)} of shared memory" if size else "too little shared memory"
    why = "NCCL and the server's workers pass their data through /dev/shm, and a container gets 64 MB by default."
    severity = ERROR
    certainty = CERTAIN if named else LIKELY
    if python_errors or (python_models and (named or not subject.started)):
        title = f"A Python model cannot get its region in /dev/shm: the container has {has}"
        why = "Each instance of a Python model needs its own region in /dev/shm, and Docker's default is 64 MB in all."
    elif needed := detail(named, "needed"):
        title = f"The server needs {needed} MiB of shared memory, and /dev/shm has {detail(named, 'free')} MiB free"
    elif named or (nccl_errors and is_small):
        title = f"The server's processes cannot create their segments in /dev/shm: the container has {has}"
    elif crashes and not is_ample:
        title = f"A process died of a bus error, as it does with {has}"
        certainty = LIKELY if size else POSSIBLE
    elif gpus > 1 and is_small and not subject.started:
        title = f"The server spans {gpus} GPUs, but its container has {has}"
        severity = ERROR if subject.has(CHECKS_SHARED_MEMORY) else WARNING
        why += " The server then stops with an NCCL error or a bus error, at start-up or under load."
    else:
        return

    gib = max(_AMPLE_GIB, 2 * (size or 0) // GIB, 2 * int(detail(named, "needed") or 0) * MIB // GIB)
    fix = platform_advice(
        container,
        docker=f"Start the container with --shm-size={gib}g, or with --ipc=host.",
        compose=f"Set shm_size: {gib}gb, or ipc: host.",
        kubernetes=f"Mount an emptyDir with medium: Memory and sizeLimit: {gib}Gi at /dev/shm (Kubernetes' form of "
        "--shm-size).",
    )
    if is_ample:
        fix = "Delete the files that dead servers left in /dev/shm, or enlarge it (--shm-size, or the host's tmpfs)."
    seen = named or crashes
    yield Problem(
        severity=severity,
        certainty=certainty,
        title=title,
        explanation=why,
        fix=fix + " Only what is used takes RAM.",
        evidence=[*seen, *nccl_errors, *crashes, *python_models[:2], size_evidence, *subject.facts.in_effect(Key.TP)],
        patch=_enlarge(container, gib) if container and not is_ample else None,
        folds=[*nccl_errors, *crashes, *failures_matching(subject, "NCCL error|No space left on device")],
    )


def _models_with_large_regions(subject: Subject) -> list[Evidence]:
    """Older releases of Triton give each instance of a Python model 64 MB, which is all that Docker has."""
    models = [model.evidence for model in subject.deployment.models if model.backend == "python"]
    is_tuned = any(
        (each.name == "model_control_mode" and each.text == "explicit") or "shm-default-byte-size" in each.text
        for each in subject.settings.of(Origin.LAUNCH)
    )
    if len(models) < 2 or is_tuned:
        return []
    tags = [triton_tag(each) for each in subject.records(Container) if each.whole and not each.shm]
    is_old = any(tag and tag.flavour.endswith("py3") and tag.release <= _LAST_TRITON_WITH_LARGE_REGIONS for tag in tags)
    return models if is_old else []


def _size(subject: Subject, container: Container | None) -> tuple[int | None, Evidence | None]:
    if disk := next((each for each in subject.records(Disk) if each.mount == "/dev/shm"), None):
        return disk.total_bytes, disk.evidence
    if container and container.shm:
        return container.shm.value, container.shm.evidence
    if container and container.whole:
        return _DEFAULT_BYTES, container.evidence
    banners = subject.symptoms(DEFAULT_SHARED_MEMORY)
    return (_DEFAULT_BYTES, banners[0].evidence) if banners else (None, None)


def _enlarge(container: Container, gib: int) -> Edit | list[Edit | None] | None:
    in_pod = container.platform is Platform.KUBERNETES
    if shm := container.shm:
        size = rf"({re.escape(shm.name)}[ =:]+[\"']?)[\w.]+"
        return Edit(shm.evidence, size, lambda found: f"{found[1]}{gib}{'Gi' if in_pod else 'g'}")
    if in_pod:
        return _add_volume(container, "shm", "/dev/shm", f"emptyDir: {{medium: Memory, sizeLimit: {gib}Gi}}")
    return add_setting(container, f"--shm-size={gib}g", f"shm_size: {gib}gb")


def _add_volume(container: Container, name: str, path: str, source: str) -> list[Edit | None]:
    """Mounts a new volume in a pod."""

    def extend(key: str, item: str, beside: str) -> Edit | None:
        if at := container.lists.get(key):
            first = r"\A[^\n]*:[ ]*(\r?\n)(?=([ ]*)- )"
            return Edit(at, first, lambda found: f"{found[0]}{found[2]}- {item}{found[1]}", lines=2)
        at = container.lists.get(beside) or (container.image and container.image.evidence)

        def insert(found: re.Match[str]) -> str:
            indent, end = " " * len(found[1]), "\r\n" if "\r" in found.string else "\n"
            return f"{found[1]}{key}:{end}{indent}  - {item}{end}{indent}"

        return Edit(at, rf"\A([ -]*)(?={beside}:)", insert) if at else None

    return [
        extend("volumeMounts", f"{{name: {name}, mountPath: {path}}}", "image"),
        extend("volumes", f"{{name: {name}, {source}}}", "containers"),
    ]
