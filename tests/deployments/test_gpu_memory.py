from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import inspectors
from inspectors.diagnosis.catalogue import catalogue
from inspectors.diagnosis.examples.common import engine, model_config, pbtxt
from inspectors.diagnosis.examples.live import BEGAN, in_triton, machine, serving, together, worker
from inspectors.facts.live.readings import EXPORTER, DriverState, Gpu, GpuProcess, Machine
from inspectors.facts.live.window import Window
from inspectors.facts.units import GIB
from inspectors.reports.this_machine import report_machine
from tests.helpers import report_of_scene, rule_ids

FILES = {"model/config.json": model_config(), "run.sh": "vllm serve ./model\n"}
SIZED = {"kv_max_blocks": 25_600, "kv_block_size": 16}
"""50 GiB, at 128 KiB a token."""


def parts(report, index=0):
    return {
        part["use"]: (round(part["bytes"] / GIB, 1), part["estimated"])
        for part in inspectors.to_json(report)["gpus"][index]["memory"]
    }


def test_a_server_is_split_and_the_calm_finding_has_its_figures():
    report = report_of_scene(together(serving(**SIZED), machine(), FILES))
    assert parts(report) == {
        "weights": (13.5, True),
        "kv_used": (10, False),
        "kv_idle": (40, False),
        "runtime": (11.5, True),
        "free": (5, False),
    }
    assert [finding.title for finding in report.findings] == [
        "GPU 0 is 94% used, of which 40 GiB is idle KV cache: normal"
    ]
    assert report.verdict == "ok"


@pytest.mark.parametrize(
    ("scene", "why"),
    [
        (together(serving(**SIZED, server={"settings": {"root": "Qwen/Qwen3-8B"}}), machine()), "config.json"),
        (together(serving(**SIZED), machine({"processes": (worker(30),)}), FILES), "holds no more than 30 GiB"),
        (together(serving(**SIZED), machine({}, {}), {"model/config.json": model_config()}), "launch command"),
        (
            together(serving(server={"address": "http://gpu-9.example:8000", "metrics_address": None}), machine()),
            "Add vLLM",
        ),
    ],
    ids=["only named", "too large", "layout unknown", "another machine's"],
)
def test_blocks_do_not_become_bytes_by_guess(scene, why):
    report = report_of_scene(scene)
    assert set(parts(report)) == {"server", "free"}
    assert why in report.hosts[0].servers[0].unsplit


@given(st.floats(0, 1), st.integers(1, 60_000), st.integers(2, 70), st.integers(0, 9))
def test_the_parts_add_up(usage, blocks, held, stray):
    processes = (worker(held), GpuProcess(7, "python", stray * GIB))
    scene = together(
        serving(2, kv_usage=usage, kv_max_blocks=blocks, kv_block_size=16),
        machine({"processes": processes}, seconds=2),
        FILES,
    )
    assert sum(part.bytes for part in report_of_scene(scene).hosts[0].gpus[0].parts) == 80 * GIB


def remote(source, *uuids, name=None):
    gpus = (Gpu(index, "ok", uuid, name, 80 * GIB, 76 * GIB, 4 * GIB) for index, uuid in enumerate(uuids))
    return Machine(0, DriverState.OK, gpus=tuple(gpus), source=source)


def triton(*uuids, **fields):
    (window,) = in_triton(2, config=pbtxt(), kv_max_blocks=10_000, kv_block_size=64, **fields)()
    for reading in window.readings:
        reading.machine = replace(remote(reading.address, *uuids), time=reading.time)
    return lambda: [window]


def exporter(*uuids):
    address = "http://gpu-9:9400"
    return serving(
        0, {"address": address, "runtime": EXPORTER, "models": [], "machine": remote(address, *uuids, name="H100")}
    )


def test_remote_gpus_are_joined_by_uuid_alone():
    report = report_of_scene(
        together(triton("GPU-b"), exporter("GPU-a", "GPU-b"), machine(), {"config.json": engine()})
    )
    assert [(gpu.uuid, gpu.name) for gpu in report.gpus] == [
        ("GPU-0", "NVIDIA H100"),
        ("GPU-a", "H100"),
        ("GPU-b", "H100"),
    ]
    assert [sorted(parts(report, index)) for index in range(2)] == [["free", "server"], ["free", "unknown"]]
    assert parts(report, 2)["kv_idle"] == (27.3, False)
    assert [server.runtime for server in report.servers] == ["triton"]


def test_a_remote_server_that_sees_more_gpus_than_it_needs_is_placed_on_none():
    report = report_of_scene(together(triton("GPU-a", "GPU-b"), {"config.json": engine()}))
    assert [sorted(parts(report, index)) for index in range(2)] == [["free", "unknown"]] * 2
    assert "do not say which" in report.hosts[0].servers[0].unsplit


def test_frozen_gauges_of_an_idle_engine_are_idle_cache():
    frozen = triton("GPU-a", kv_usage=0.99, active_requests=1, iterations=5, success_count=5)
    report = report_of_scene(together(frozen, {"config.json": engine()}))
    assert ("kv_used" in parts(report), report.healths[0].state) == (False, "idle")


def test_the_quick_report_has_every_rule_that_one_reading_can_fire():
    examples = [each for rule in catalogue().values() if rule.topic in ("live", "host") for each in rule.firing_inputs]
    scenes = [
        [each] if isinstance(each, Machine) else each()
        for each in examples
        if isinstance(each, Machine) or callable(each)
    ]
    readings = [getattr(part, "latest", part) for scene in scenes for part in scene]
    fired = set()
    for reading in (each for each in readings if isinstance(each, Machine)):
        whole = report_of_scene(lambda reading=reading: [Window([reading])])
        assert report_machine(reading).findings == whole.findings
        fired |= set(rule_ids(whole))
    assert {"driver-library-mismatch", "gpu-lost", "gpu-ecc-errors", "stray-gpu-process"} <= fired


@pytest.mark.parametrize(("used_blocks", "used_gib"), [(5000, 17.1), (None, 8.5)])
def test_beside_a_host_cache_the_gauge_counts_only_where_the_blocks_in_use_are_unknown(used_blocks, used_gib):
    server = triton("GPU-a", kv_usage=0.25, kv_used_blocks=used_blocks, active_requests=1, iterations=lambda t: t)
    files = {"config.json": engine(), "config.pbtxt": pbtxt(kv_cache_host_memory_bytes=8 * GIB)}
    assert parts(report_of_scene(together(server, files)))["kv_used"][0] == used_gib


@pytest.mark.parametrize(
    ("name", "own", "expected"),
    [
        ("NVIDIA H100", True, [True]),
        ("NVIDIA H100", False, [False]),
        ("NVIDIA GH200 480GB", True, [True]),
        ("NVIDIA GH200 480GB", False, []),
    ],
)
def test_a_process_is_blamed_only_for_its_own_growth(name, own, expected):
    def reading(second):
        used = 70 + second / 500
        sizes = [round(gib * GIB) for gib in (80, used, 80 - used)]
        gpu = Gpu(0, "ok", "GPU-0", name, *sizes, processes=(worker(used if own else 70),))
        return Machine(BEGAN + second, DriverState.OK, gpus=(gpu,))

    report = report_of_scene(lambda: [Window([reading(second) for second in range(0, 601, 10)])])
    growth = [each for each in report.findings if each.rule == "gpu-memory-growing"]
    assert ["grew most" in each.explanation for each in growth] == expected
