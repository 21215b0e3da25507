"""One lasting process reads the NVML double while its GPUs change."""

from collections import Counter
from dataclasses import replace

import psutil
import pytest

from inspectors.facts.live.readings import DriverState, GpuFault, Link
from tests.rigs import nvml
from tests.rigs.nvml import HANG, LOST, MIB, NO_PERMISSION, NOT_SUPPORTED, SELF, SWITCH, UNKNOWN, FakeGpu, mig_slice

BUSY = FakeGpu({SELF: 20000}, utilization=73, power=251.5, throttled=("power cap",), ecc=(3, 1))


@pytest.fixture
def machine(gpus, tmp_path, stack):
    def start(*fakes, built=gpus, **env):
        scenario = nvml.Scenario(built, tmp_path, *fakes)
        return scenario, stack.enter_context(nvml.reader(scenario.env | env))

    return start


def threads(read):
    return psutil.Process(read.pid).num_threads()


def until(read, holds):
    return next(reading for reading in (read() for _ in range(5000)) if holds(reading))


@pytest.mark.parametrize("defines", [(), ("-DOLD_DRIVER",)])
def test_every_field(machine, tmp_path, defines):
    _, read = machine(BUSY, built=nvml.build(tmp_path, *defines))
    (gpu,) = read().gpus
    assert (gpu.status, gpu.message, gpu.utilization, gpu.temperature_c) == ("ok", None, 0.73, 55)
    assert (gpu.power_w, gpu.power_limit_w, gpu.throttled) == (251.5, 300, ("power cap",))
    assert (gpu.ecc_corrected, gpu.ecc_uncorrected, gpu.unified, gpu.slice) == (3, 1, False, None)
    assert [(process.pid, process.used_bytes) for process in gpu.processes] == [(read.pid, 20000 * MIB)]


def test_a_driver_with_no_known_process_call_still_gives_memory(machine, tmp_path):
    _, read = machine(BUSY, built=nvml.build(tmp_path, "-DOLDEST_DRIVER"))
    (gpu,) = read().gpus
    assert (gpu.used_bytes, gpu.processes, gpu.message) == (20400 * MIB, (), "NVML does not list this GPU's processes.")


def test_reasons_for_throttling(machine):
    scenario, read = machine()
    for given, expected in {
        ("idle",): (),
        ("heat", "power cap"): ("power cap", "heat"),
        ("hardware slowdown",): ("hardware slowdown",),
        ("hardware slowdown", "hardware heat"): ("heat",),
        ("hardware slowdown", "power brake"): ("power brake",),
        None: None,
    }.items():
        scenario.set(FakeGpu(throttled=given))
        assert read().gpus[0].throttled == expected


def test_a_failed_call_blanks_its_own_field(machine):
    scenario, read = machine(BUSY)
    (whole,) = read().gpus
    for calls, fields in {
        "PowerUsage": "power_w",
        "EnforcedPowerLimit PowerManagementLimit": "power_limit_w",
        "EnforcedPowerLimit": "",
        "Temperature": "temperature_c",
        "UtilizationRates": "utilization",
        "TotalEccErrors": "ecc_corrected ecc_uncorrected",
        "CurrentClocksEventReasons CurrentClocksThrottleReasons": "throttled",
        "MigMode GraphicsRunningProcesses MPSComputeRunningProcesses RemappedRows": "",
    }.items():
        for code in (NOT_SUPPORTED, NO_PERMISSION, UNKNOWN, 12345):
            scenario.set(replace(BUSY, fail=dict.fromkeys(calls.split(), code)))
            assert read().gpus == (replace(whole, **dict.fromkeys(fields.split())),)


def test_a_process_in_several_lists_counts_once(machine):
    _, read = machine(FakeGpu({5000001: 100}, graphics={5000001: 100, 5000002: 300}, mps={5000003: 200}))
    listed = [(process.pid, process.used_bytes // MIB) for process in read().gpus[0].processes]
    assert listed == [(5000002, 300), (5000003, 200), (5000001, 100)]


def test_the_longer_process_records_of_the_first_535_drivers(machine, tmp_path):
    held = {5000001: 300, 5000002: 200, 5000003: 100}
    _, read = machine(FakeGpu(held), built=nvml.build(tmp_path, "-DEARLY_535"))
    assert {process.pid: process.used_bytes // MIB for process in read().gpus[0].processes} == held


def test_reserved_memory_counts_once(machine):
    _, read = machine(BUSY, replace(BUSY, reserved_is_used=True))
    assert [gpu.used_bytes + gpu.free_bytes + (gpu.reserved_bytes or 0) for gpu in read().gpus] == [24576 * MIB] * 2


def test_used_memory_with_no_process_is_explained(machine):
    _, read = machine(FakeGpu(used=20000), FakeGpu(used=600))
    hidden, idle = read().gpus
    assert ("lists no process" in hidden.message, idle.message) == (True, None)


def test_a_gpu_that_needs_a_reset_keeps_its_figures_and_its_neighbour_is_not_blamed(machine):
    calls = ("Name", "Temperature", "TopologyCommonAncestor")
    scenario, read = machine(
        replace(BUSY, fail=dict.fromkeys(calls, nvml.NEEDS_RESET)), FakeGpu(fail={calls[2]: nvml.NEEDS_RESET})
    )
    stuck, sound = read().gpus
    assert (stuck.faults, sound.faults) == ((GpuFault.NEEDS_RESET,), ())
    assert (stuck.used_bytes, stuck.processes[0].pid, stuck.temperature_c) == (20000 * MIB, read.pid, None)
    scenario.set(BUSY, FakeGpu())
    assert [gpu.faults for gpu in read().gpus] == [(), ()]


def test_gpus_outside_the_container_are_not_taken_for_switches(machine):
    """Two of a board of four, on which each pair has four links."""
    _, read = machine(FakeGpu(nvlinks=(1, 6, 7) * 4), FakeGpu(nvlinks=(0, 6, 7) * 4))
    assert read().gpus[0].links == (Link(1, "NV4"),)


def test_links(machine):
    bridged = [FakeGpu(nvlinks=(1,) * 4, pcie={2: "SYS", 3: "NODE"}), FakeGpu(nvlinks=(0,) * 4)]
    _, read = machine(*bridged, FakeGpu(pcie={0: "SYS", 1: "PXB", 3: "PIX"}), FakeGpu())
    found = read().gpus
    assert found[0].links == (Link(1, "NV4"), Link(2, "SYS"), Link(3, "NODE"))
    assert found[2].links == (Link(0, "SYS"), Link(1, "PXB"), Link(3, "PIX"))


@pytest.mark.parametrize("defines", [(), ("-DOLD_DRIVER",)])
def test_sixteen_gpus_on_switches(machine, tmp_path, defines):
    fakes = [FakeGpu(nvlinks=(SWITCH,) * 18)] * 15 + [FakeGpu(nvlinks=(SWITCH,) * 16)]
    _, read = machine(*fakes, built=nvml.build(tmp_path, *defines))
    assert read().gpus[0].links == (*(Link(peer, "NV18") for peer in range(1, 15)), Link(15, "NV16"))


def test_bridges_to_gpus_outside_the_container_do_not_join_those_inside(machine):
    _, read = machine(FakeGpu(nvlinks=(6, 6)), FakeGpu(nvlinks=(7, 7)))
    assert read().gpus[0].links == (Link(1, "PHB"),)


def test_mig_slices_without_privileges(machine):
    slices = [
        mig_slice(2, "1g.6gb", 6000),
        mig_slice(1, "1c.3g.12gb", 12000, {5000001: 700}, used=1000),
        mig_slice(1, "2c.3g.12gb", 12000, {5000002: 300}, used=1000),
    ]
    closed = dict.fromkeys(("MemoryInfo", "ComputeRunningProcesses"), NO_PERMISSION)
    scenario, read = machine(FakeGpu(slices=slices, fail=closed), FakeGpu())
    large, small, other = read().gpus
    assert [gpu.label for gpu in (large, small, other)] == ["GPU 0 slice 1: 3g.12gb", "GPU 0 slice 2: 1g.6gb", "GPU 1"]
    assert (large.status, large.message, large.total_bytes, large.used_bytes) == ("ok", None, 12000 * MIB, 1000 * MIB)
    assert ([process.pid for process in large.processes], small.processes) == ([5000001, 5000002], ())
    assert (large.utilization, large.temperature_c, large.uuid) == (None, 55, small.uuid)
    scenario.set(FakeGpu(slices=[]), FakeGpu())
    assert "MIG mode" in read().gpus[0].message


@pytest.mark.parametrize(
    ("name", "total", "unified"),
    [("NVIDIA GB10", None, True), ("Orin (nvgpu)", 0, True), ("NVIDIA GB100", None, False), ("NVIDIA L4", 0, False)],
)
def test_system_memory_stands_in_only_for_an_integrated_gpu(machine, name, total, unified):
    _, read = machine(FakeGpu({SELF: 900}, name=name, total=total))
    (gpu,) = read().gpus
    expected = ("ok", psutil.virtual_memory().total) if unified else ("partial", None)
    assert (gpu.unified, gpu.status, gpu.total_bytes, gpu.processes[0].used_bytes) == (unified, *expected, 900 * MIB)


def test_a_lost_gpu_keeps_its_identity_and_may_come_back(machine):
    scenario, read = machine(BUSY, FakeGpu())
    before = read().gpus
    for call in ("all", "PowerUsage"):
        scenario.set(BUSY, FakeGpu(fail={call: LOST}))
        sound, lost = read().gpus
        assert (sound, lost.status, lost.identity, lost.total_bytes) == (before[0], "lost", before[1].identity, None)
    scenario.set(BUSY, FakeGpu())
    assert read().gpus == before


def test_a_field_that_hangs_costs_that_field_and_one_thread(machine):
    scenario, read = machine(BUSY, BUSY)
    before = read().gpus
    scenario.set(replace(BUSY, fail={"Temperature": HANG}), BUSY)
    for timeout in (2, *[60] * 20):
        held_up, sound = read(timeout).gpus
        assert (replace(held_up, message=None), sound) == (replace(before[0], temperature_c=None), before[1])
        assert "does not answer about this GPU's temperature" in held_up.message
    assert until(read, lambda _: threads(read) <= 2)
    scenario.set(BUSY, BUSY)
    assert until(read, lambda reading: reading.gpus == before)


@pytest.mark.parametrize("calls", ["all", "MemoryInfo ComputeRunningProcesses MigMode UtilizationRates Temperature"])
def test_a_gpu_that_hangs_costs_that_gpu_and_few_threads(machine, calls):
    scenario, read = machine(BUSY, BUSY)
    before = read().gpus
    scenario.set(replace(BUSY, fail=dict.fromkeys(calls.split(), HANG)), BUSY)
    for _ in range(20):
        silent, sound = read(2).gpus
        assert (silent.status, silent.uuid, sound) == ("failed", before[0].uuid, before[1])
    assert until(read, lambda _: threads(read) <= 5)
    scenario.set(BUSY, BUSY)
    assert until(read, lambda reading: reading.gpus == before)


def test_it_starts_afresh_after_the_driver_was_replaced(machine):
    scenario, read = machine(BUSY)
    assert read().driver_version == "580.00.00"
    for code, state in ((UNKNOWN, "failed"), (nvml.MISMATCH, "mismatch"), (nvml.NO_DRIVER, "absent")):
        scenario.set(BUSY, fail={"Count": code, "Init": code})
        assert read().state == state
    scenario.set(FakeGpu(name="Another"), driver="590.00.00")
    after = read()
    assert (after.state, after.driver_version, after.gpus[0].name) == (DriverState.OK, "590.00.00", "Another")


def test_what_is_static_is_asked_once_and_nothing_is_left_open(machine, tmp_path):
    _, read = machine(BUSY, BUSY, FAKE_NVML_CALLS=str(tmp_path / "calls"))
    read()
    descriptors = psutil.Process(read.pid).num_fds()
    for _ in range(99):
        read()
    calls = Counter((tmp_path / "calls").read_text().split())
    assert [calls[name] for name in ("Init", "Shutdown", "DriverVersion", "Name", "PciInfo")] == [1, 0, 1, 2, 2]
    assert (calls["MemoryInfo"], psutil.Process(read.pid).num_fds()) == (200, descriptors)
