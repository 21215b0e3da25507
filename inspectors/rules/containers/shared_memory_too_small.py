"""The container's shared memory is too small.

Docker and Kubernetes give a container 64 MB of /dev/shm. NCCL and the workers of a multi-GPU server pass their data
through it, and each instance of a Triton Python model needs a region there. A process that touches a page beyond the
limit dies of a bus error.
"""

import re
from collections.abc import Iterator
from math import prod

from inspectors.diagnosis.context.containers import add_setting, add_volume, advise, container_of, failures, ranks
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
from inspectors.facts.symptom import Sign, detail
from inspectors.facts.topics.containers import (
    Container,
    Platform,
)
from inspectors.facts.topics.host import Disk
from inspectors.facts.units import GIB, MIB, format_bytes
from inspectors.facts.versions import Span

DEFAULT_SHARED_MEMORY = Message(
    "SHMEM allocation limit is set to the default of 64MB", "/dev/shm has only 67108864 bytes available", fails=False
)
SHARED_MEMORY_FULL = Message(
    "Failed to increase the shared memory pool size",
    "Unable to initialize shared memory key",
    runtime="triton",
    sign=Sign.SHARED_MEMORY_FULL,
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
    Wording("Insufficient space in /dev/shm: ", then=r"(?P<needed>\d+) MiB required, (?P<free>\d+) MiB free"),
    "unable to write to file </torch_",
    "unable to allocate shared memory(shm) for file",
    "caused by insufficient shared memory (shm)",
    "No space left on device: '/dev/shm/",
    "No space left on device: '/psm_",
)
# it stops at once when several GPUs have only Docker's default
CHECKS_SHARED_MEMORY = {"vllm": Span("0.27.0")}

_DEFAULT = 64 * MIB
_TP2 = "--model org/model --tensor-parallel-size 2"
_NCCL = "torch.distributed.DistBackendError: NCCL error in: NCCLUtils.hpp:275, unhandled system error\n"
_VAGUE = r"unhandled system error|ncclSystemError"
_TRITON = docker_run(
    "--gpus all -v m:/m", "tritonserver --model-repository=/m", "nvcr.io/nvidia/tritonserver:23.07-py3"
)
_MODELS = {f"m/{name}/config.pbtxt": f'name: "{name}"\nbackend: "python"\n' for name in "ab"}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            triton_log("Failed to increase the shared memory pool size for key 'region_1' to 134217728 bytes."),
            expect="/dev/shm: the container has too little shared memory",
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
            expect="Set shm_size: 16gb, or ipc: host. Only what is used takes RAM",
        ),
        Example(
            compose("gpus: all", f"command: {_TP2}", image="vllm/vllm-openai:v0.27.0"),
            expect="Set shm_size: 16gb, or ipc: host. Only what is used takes RAM",
        ),
        Example(
            pod(arguments="--model, org/model, -tp, 2", gpus=2),
            expect="Mount an emptyDir with medium: Memory and sizeLimit",
        ),
        Example({"run.sh": _TRITON, **_MODELS}, expect="/dev/shm: the container has only 64 MiB of shared memory"),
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
    size, shown = _size(subject, container)
    is_small = size is not None and size <= _DEFAULT
    gpus = max((prod(ranks(subject._replace(engine=each)).values()) for each in subject.deployment.engines), default=1)
    python = subject.symptoms(Sign.SHARED_MEMORY_FULL)
    named = python + subject.symptoms(NCCL_SHARED_MEMORY, SHARED_MEMORY_REFUSED)
    named = [each for each in named if each.logged]
    crashes, vague = subject.symptoms(BUS_ERROR), failures(subject, _VAGUE)
    is_ample = bool(container and container.shm) and (size is None or size >= 16 * GIB)
    has = f"only {format_bytes(size)} of shared memory" if size else "too little shared memory"
    why = "NCCL and the server's workers pass their data through /dev/shm, and a container gets 64 MB by default."
    severity, certainty = ERROR, CERTAIN if named else LIKELY
    if python and (named or not subject.started):
        title = f"A Python model cannot get its region in /dev/shm: the container has {has}"
        why = "Each instance of a Python model needs its own region in /dev/shm, and Docker's default is 64 MB in all."
    elif needed := detail(named, "needed"):
        title = f"The server needs {needed} MiB of shared memory, and /dev/shm has {detail(named, 'free')} MiB free"
    elif named or (vague and is_small):
        title = f"The server's processes cannot create their segments in /dev/shm: the container has {has}"
    elif crashes and not is_ample:
        title, certainty = f"A process died of a bus error, as it does with {has}", LIKELY if size else POSSIBLE
    elif gpus > 1 and is_small and not subject.started:
        title = f"The server spans {gpus} GPUs, but its container has {has}"
        severity = ERROR if subject.has(CHECKS_SHARED_MEMORY) else WARNING
        why += " It then stops with an NCCL error or a bus error, at start-up or under load."
    else:
        return
    gib = max(16, 2 * (size or 0) // GIB, 2 * int(detail(named, "needed") or 0) * MIB // GIB)
    fix = advise(
        container,
        f"Start the container with --shm-size={gib}g, or with --ipc=host.",
        f"Set shm_size: {gib}gb, or ipc: host.",
        f"Mount an emptyDir with medium: Memory and sizeLimit: {gib}Gi at /dev/shm (Kubernetes' form of --shm-size).",
    )
    if is_ample:
        fix = "Delete the files that dead servers left in /dev/shm, or enlarge it (--shm-size, or the host's tmpfs)."
    seen = named or crashes or vague
    yield Problem(
        severity=severity,
        certainty=certainty,
        title=title,
        explanation=why,
        fix=fix + " Only what is used takes RAM.",
        evidence=[*seen, *vague, *crashes, *python[:2], shown, *subject.facts.in_effect(Key.TP)],
        patch=_enlarge(container, gib) if container and not is_ample else None,
        folds=[*vague, *crashes, *failures(subject, "NCCL error|No space left on device")],
    )


def _size(subject: Subject, container: Container | None) -> tuple[int | None, Evidence | None]:
    if disk := next((each for each in subject.records(Disk) if each.mount == "/dev/shm"), None):
        return disk.total_bytes, disk.evidence
    if container and container.shm:
        return container.shm.value, container.shm.evidence
    if container and container.whole:
        return _DEFAULT, container.evidence
    told = subject.symptoms(DEFAULT_SHARED_MEMORY)
    return (_DEFAULT, told[0].evidence) if told else (None, None)


def _enlarge(container: Container, gib: int) -> Edit | list[Edit | None] | None:
    in_pod = container.platform is Platform.KUBERNETES
    if shm := container.shm:
        size = rf"({re.escape(shm.name)}[ =:]+[\"']?)[\w.]+"
        return Edit(shm.evidence, size, lambda found: f"{found[1]}{gib}{'Gi' if in_pod else 'g'}")
    if in_pod:
        return add_volume(container, "shm", "/dev/shm", f"emptyDir: {{medium: Memory, sizeLimit: {gib}Gi}}")
    return add_setting(container, f"--shm-size={gib}g", f"shm_size: {gib}gb")
