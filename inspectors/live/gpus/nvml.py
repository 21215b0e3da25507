"""This machine's GPUs, through NVML. It never creates a CUDA context, so it takes no GPU memory."""

import threading
import time
from contextlib import suppress
from dataclasses import replace

import pynvml

from inspectors.facts.live.readings import DriverState, Gpu, Machine
from inspectors.live import DEFAULT_TIMEOUT
from inspectors.live.deadline import within
from inspectors.live.gpus.device import HANG_ADVICE, Device
from inspectors.live.gpus.fields import ERRORS
from inspectors.live.gpus.links import links_of
from inspectors.live.processes.owners import with_owners

NO_DRIVER = (
    "No NVIDIA driver is available here. To see GPUs, run Servescope on the GPU host; "
    "in a container, add --gpus all and --pid=host."
)
_NO_GPU = "The driver sees no GPU. In a container, add --gpus all."
_BLOCKED = ". This user, or its container, is denied access to /dev/nvidiactl."
_FOR_THE_GPUS = 0.8
"""Of the time that is left once NVML has started. The rest is for naming their processes."""


class _Driver:
    """NVML stays initialised between readings, since starting it can take seconds. After a failure it starts afresh."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.devices: list[Device] = []
        self._started = False
        self._version: str | None = None

    def open(self) -> Machine:
        """The machine without its GPUs, which are then in `devices`."""
        try:
            if not self._started:
                pynvml.nvmlInit()
                self._started, self._version, self.devices = True, None, []
            count = pynvml.nvmlDeviceGetCount()
        except ERRORS as error:
            return self._failed(error)
        if count != len(self.devices):  # The indices may have moved.
            self.devices = [Device(index) for index in range(count)]
        with suppress(*ERRORS):
            self._version = self._version or pynvml.nvmlSystemGetDriverVersion()
        message = None if count else _NO_GPU
        return Machine(time.time(), DriverState.OK, message, self._version)

    def _failed(self, error: Exception) -> Machine:
        failure = "could not list the GPUs" if self._started else "did not start"
        if self._started and not any(device.hangs for device in self.devices):
            self._started = False
            with suppress(*ERRORS):
                pynvml.nvmlShutdown()
        if isinstance(error, pynvml.NVMLError_LibraryNotFound | pynvml.NVMLError_DriverNotLoaded):
            return Machine(time.time(), DriverState.ABSENT, NO_DRIVER)
        if isinstance(error, pynvml.NVMLError_LibRmVersionMismatch):
            return Machine(time.time(), DriverState.MISMATCH, "NVML: Driver/library version mismatch")
        if isinstance(error, pynvml.NVMLError_GpuNotFound):
            return Machine(time.time(), DriverState.ABSENT, _NO_GPU)
        message = f"NVML {failure}: {error}"
        if isinstance(error, pynvml.NVMLError_OperatingSystem | pynvml.NVMLError_NoPermission):
            message += _BLOCKED
        return Machine(time.time(), DriverState.FAILED, message)


_driver = _Driver()


def read_machine(timeout: float = DEFAULT_TIMEOUT) -> Machine:
    """Never raises, and waits no longer than `timeout` once it has its turn."""
    with _driver.lock:
        end = time.monotonic() + timeout
        try:
            machine = within(timeout, "nvml", _driver.open)
        except TimeoutError:
            message = f"The NVIDIA driver did not answer within {timeout:g} s. {HANG_ADVICE}"
            return Machine(time.time(), DriverState.FAILED, message)
        if machine.state is not DriverState.OK:
            return machine
        gpus = _read_gpus(_driver.devices, (end - time.monotonic()) * _FOR_THE_GPUS)
        return _with_process_names(replace(machine, gpus=gpus), end - time.monotonic())


def _read_gpus(devices: list[Device], seconds: float) -> tuple[Gpu, ...]:
    began = time.monotonic()

    def wait(share: float) -> None:
        for device in devices:
            device.wait(began + seconds * share)

    for device in devices:
        device.begin()
    wait(0.5)
    for device in devices:
        device.start_worker()
    wait(0.8)
    handles = {device.index: device.handle for device in devices if device.answers}
    for device in devices:
        device.begin_wiring({index: handle for index, handle in handles.items() if index != device.index})
    wait(1.0)
    wirings = {device.index: device.wiring for device in devices if device.wiring}
    return tuple(gpu for device in devices for gpu in device.finish(links_of(device.index, wirings)))


def _with_process_names(machine: Machine, seconds: float) -> Machine:
    """Reading the command line of a process that is stuck in the driver can hang as well."""
    if not any(gpu.processes for gpu in machine.gpus):
        return machine
    try:
        gpus, servers = within(max(seconds, 0.0), "processes", lambda: with_owners(machine.gpus))
    except TimeoutError:
        return replace(machine, message="The GPUs' processes could not be looked at in time, and have no names.")
    except Exception as error:  # A fault of ours costs the names alone.
        return replace(machine, message=f"Servescope failed while naming the GPUs' processes ({error!r}).")
    return replace(machine, gpus=gpus, servers=servers)
