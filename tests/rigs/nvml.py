"""Builds the stand-in for libnvidia-ml that the real pynvml then loads, and writes its scenarios."""

import itertools
import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from inspectors.facts.live.readings import Machine
from tests.rigs import RigUnavailable, require_marker

MIB = 2**20
NOT_SUPPORTED, NO_PERMISSION, NO_DRIVER, LOST, MISMATCH, UNKNOWN, HANG = 3, 4, 9, 15, 18, 999, -1
NO_POWER, INTERRUPTS, NEEDS_RESET, BLOCKED, NO_GPU = 8, 11, 16, 17, 28
SELF, SWITCH = 0, 99
"""As a pid, whoever calls NVML; and at the far end of an NVLink, an NVSwitch."""
REASONS = {"idle": 1, "power cap": 4, "hardware slowdown": 8, "heat": 0x20, "hardware heat": 0x40, "power brake": 0x80}
LEVELS = {"board": 0, "PIX": 10, "PXB": 20, "PHB": 30, "NODE": 40, "SYS": 50}
_ticks = itertools.count(1)


def build(folder, *defines):
    """The environment in which a new process sees the double's two GPUs."""
    require_marker()
    compiler = shutil.which("cc") or shutil.which("gcc")
    if sys.platform != "linux" or not compiler:
        raise RigUnavailable("the NVML double needs Linux and a C compiler")
    source, library = Path(__file__).with_name("fake_nvml.c"), folder / "libnvidia-ml.so.1"
    subprocess.run([compiler, "-shared", "-fPIC", "-pthread", *defines, "-o", library, source], check=True)
    return {"LD_LIBRARY_PATH": str(folder)}


@dataclass
class FakeGpu:
    """Memory is in MiB. What is None is not supported."""

    processes: dict = field(default_factory=dict)
    """MiB by pid."""
    total: float | None = 24576
    used: float | None = None
    """Without the driver's share. By default, what the processes hold."""
    reserved: float = 400
    reserved_is_used: bool = False
    """The second version of the memory call counts it twice."""
    name: str | None = "Test Double 24GB"
    uuid: str | None = None
    utilization: int | None = 0
    """Percent."""
    temperature: int | None = 55
    power: float | None = 70
    power_limit: float | None = 300
    throttled: tuple | None = ()
    """Names in REASONS."""
    ecc: tuple | None = (0, 0)
    """Corrected and uncorrected."""
    remapping: tuple | None = (0, 0)
    """Whether one is pending, and whether one has failed."""
    retiring: int | None = None
    """Whether a page waits to be retired."""
    graphics: dict = field(default_factory=dict)
    mps: dict = field(default_factory=dict)
    nvlinks: tuple = ()
    """For each link, the index of the GPU at its far end, or SWITCH."""
    pcie: dict = field(default_factory=dict)
    """A name in LEVELS by the other GPU's index. The default is PHB."""
    slices: list | None = None
    """In MIG mode: those that `mig_slice` makes."""
    instance: int | None = None
    fail: dict = field(default_factory=dict)
    """An error code or HANG by call, such as `PowerUsage` for nvmlDeviceGetPowerUsage, or `all`."""

    def lines(self, scope, count=0):
        held = sum(size or 0 for size in (self.graphics | self.mps | self.processes).values())
        values = {
            "name": self.name,
            "uuid": self.uuid,
            "total": _scaled(self.total, MIB),
            "used": _scaled(held if self.used is None else self.used, MIB),
            "reserved": _scaled(self.reserved, MIB),
            "utilization": self.utilization if self.slices is None else None,
            "temperature": self.temperature,
            "power": _scaled(self.power, 1000),
            "power_limit": _scaled(self.power_limit, 1000),
            "throttled": None if self.throttled is None else sum(REASONS[name] for name in self.throttled),
            "mig": None if self.slices is None else 1,
            "instance": self.instance,
            "reserved_is_used": int(self.reserved_is_used),
            "retiring": self.retiring,
            **dict(zip(("remap_pending", "remap_failed"), self.remapping or (), strict=False)),
            **dict(zip(("ecc_corrected", "ecc_uncorrected"), self.ecc or (), strict=False)),
            **{f"nvlink.{link}": peer for link, peer in enumerate(self.nvlinks)},
            **{f"level.{peer}": LEVELS[self.pcie.get(peer, "PHB")] for peer in range(count)},
            **{f"fail.{call}": code for call, code in self.fail.items()},
        }
        for key, listed in (("compute", self.processes), ("graphics", self.graphics), ("mps", self.mps)):
            values[key] = " ".join(f"{pid}:{-1 if size is None else int(size * MIB)}" for pid, size in listed.items())
        yield from (f"{scope}.{key} {value}\n" for key, value in values.items() if value is not None)
        for number, part in enumerate(self.slices or ()):
            yield from part.lines(f"{scope}/{number}")


def _scaled(value, unit):
    return None if value is None else int(value * unit)


def mig_slice(instance, profile, total, processes=None, **rest):
    """A slice answers for its memory and processes alone."""
    absent = dict.fromkeys(("utilization", "temperature", "power", "power_limit", "throttled", "ecc", "remapping"))
    known = {"name": f"Test Double 24GB MIG {profile}", "reserved": 0, "instance": instance}
    return FakeGpu(processes or {}, total, **(absent | known | rest))


class Scenario:
    """GPUs that a test can change under a running process, which it starts with `env`.

    scenario = Scenario(gpus, tmp_path, FakeGpu({server.workers[0]: 20000}), FakeGpu())
    scenario.set(FakeGpu(fail={"all": LOST}), FakeGpu())
    """

    def __init__(self, built, folder, *gpus, **system):
        self.path = Path(folder) / "nvml-scenario"
        self.env = built | {"FAKE_NVML_FILE": str(self.path)}
        self.set(*gpus, **system)

    def set(self, *gpus, driver="580.00.00", fail=None):
        """`fail` is for the calls that name no GPU: `Init`, `Count` and `DriverVersion`."""
        lines = [f"sys.count {len(gpus)}\n", f"sys.driver {driver}\n"]
        lines += [f"sys.fail.{call} {code}\n" for call, code in (fail or {}).items()]
        lines += [line for index, gpu in enumerate(gpus) for line in gpu.lines(index, len(gpus))]
        new = self.path.with_suffix(".new")
        new.write_text("".join(lines))
        os.utime(new, (tick := next(_ticks), tick))  # Two writes in one tick of the clock must still differ.
        new.replace(self.path)


_READER = """
import json, sys
import msgspec
from inspectors.live.gpus.nvml import read_machine
for line in sys.stdin:
    print(json.dumps(msgspec.to_builtins(read_machine(float(line)))), flush=True)
"""


@contextmanager
def reader(env, within=()):
    """A function that gives `read_machine` of one lasting process on the double. Its `pid` is that process."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [*within, sys.executable, "-c", _READER]
    with subprocess.Popen(command, env=os.environ | env, cwd=Path(__file__).parents[2], **pipes) as child:

        def read(timeout=60):
            print(timeout, file=child.stdin, flush=True)
            return msgspec.convert(json.loads(child.stdout.readline()), Machine)

        read.pid = child.pid
        yield read
