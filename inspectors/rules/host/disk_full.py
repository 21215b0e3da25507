"""A write failed because a disk is full or a quota is used up.

Downloads, compile caches and engines go to the home directory and /tmp unless they are sent elsewhere. In a container
both are on Docker's own disk.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.rule import CERTAIN, ERROR, Alarm, Scope, Subject, rule
from inspectors.facts.symptom import detail
from inspectors.facts.topics.host import Disk, HostSign
from inspectors.facts.units import format_bytes

_FULL = "OSError: [Errno 28] No space left on device: '/root/.cache/huggingface/hub/x'\n"


@rule(
    Scope.DEPLOYMENT,
    fires=[_FULL, _FULL + "Filesystem Size Used Avail Use% Mounted on\noverlay 50G 50G 0 100% /\n"],
    silent=["OSError: [Errno 28] No space left on device: '/dev/shm/x'\n"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if not (seen := stopped_by(subject, HostSign.DISK_FULL)):
        return
    disks = (each for each in subject.records(Disk) if not each.mount.startswith(("/snap", "/dev", "/run", "/sys")))
    full = next((each for each in disks if each.free_bytes < each.total_bytes / 100), None)
    what = f"The disk at {full.mount} ({format_bytes(full.total_bytes)}) is full" if full else "A disk is full"
    yield Alarm(
        ERROR,
        CERTAIN,
        "The disk quota is used up" if detail(seen, "quota") else f"{what}: no space is left on the device",
        "Model downloads, compile caches and engines go under ~/.cache and /tmp by default, and images under Docker's "
        "data directory.",
        "Free disk space, or point HF_HOME, XDG_CACHE_HOME and TMPDIR at a larger volume, and delete the partly "
        "written "
        "files. If df -h shows that /dev/shm is what is full, raise --shm-size.",
        [*seen, full.evidence if full else None],
    )
