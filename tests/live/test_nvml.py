import pytest

from tests.helpers import run, run_json
from tests.rigs import nvml
from tests.rigs.nvml import FakeGpu

MIB = 2**20


def read(gpus, scenario, *flags):
    return run_json("gpu", *flags, env=gpus | {"FAKE_NVML": scenario})


def test_memory_and_processes(gpus):
    status, report = read(gpus, "ok")
    busy, idle = report["gpus"]
    assert (status, report["verdict"], busy["name"], busy["utilization"]) == (0, "ok", "Test Double 24GB", 0.73)
    assert [busy[f"{part}_bytes"] // MIB for part in ("total", "used", "free", "reserved")] == [24576, 20000, 4176, 400]
    assert [(p["name"].split()[-1], p["used_bytes"]) for p in busy["processes"]] == [("inspectors", 19990 * MIB)]
    assert (idle["used_bytes"], idle["processes"]) == (0, [])


@pytest.mark.rig
def test_an_old_driver_gives_the_same_processes(tmp_path):
    _, report = read(nvml.build(tmp_path, "-DOLD_DRIVER"), "ok")
    gpu = report["gpus"][0]
    assert (gpu["used_bytes"], gpu["reserved_bytes"], gpu["processes"][0]["used_bytes"]) == (
        20400 * MIB,
        None,
        19990 * MIB,
    )


@pytest.mark.parametrize("scenario", ["nodriver", "empty"])
def test_no_gpu_is_unknown_and_says_what_to_do(gpus, scenario):
    status, report = read(gpus, scenario)
    assert (status, report["verdict"], report["findings"], report["gpus"]) == (2, "unknown", [], [])
    assert "--gpus all" in run("gpu", env=gpus | {"FAKE_NVML": scenario}).stdout


@pytest.mark.parametrize(("scenario", "field"), [("wsl", "used_bytes"), ("foreignpid", "name")])
def test_what_is_unknown_of_a_process_is_null(gpus, scenario, field):
    assert read(gpus, scenario)[1]["gpus"][0]["processes"][0][field] is None


@pytest.mark.parametrize("scenario", ["unified", "noperm"])
def test_a_failed_query_blanks_its_own_field(gpus, scenario):
    gpu = read(gpus, scenario)[1]["gpus"][0]
    assert (gpu["status"], gpu["total_bytes"], gpu["temperature_c"]) == ("partial", None, 55)


@pytest.mark.parametrize(
    ("scenario", "rule", "states"), [("lost", "gpu-lost", ["ok", "lost"]), ("mismatch", "driver-library-mismatch", [])]
)
def test_faults_are_findings(gpus, scenario, rule, states):
    status, report = read(gpus, scenario)
    assert (status, report["findings"][0]["rule"], [gpu["status"] for gpu in report["gpus"]]) == (1, rule, states)


def test_a_driver_that_hangs_is_given_up_on(gpus):
    status, report = read(gpus, "hang", "--timeout", "0.3")
    assert (status, report["verdict"]) == (2, "unknown")
    assert "did not answer within 0.3 s" in report["sources"][0]["message"]


@pytest.mark.parametrize(
    ("gpu", "verdict", "rules"),
    [
        (FakeGpu(), "ok", []),
        (FakeGpu(fail={"Temperature": nvml.NEEDS_RESET}), "error", ["gpu-needs-reset"]),
        (FakeGpu(fail={"all": nvml.NEEDS_RESET}), "error", ["gpu-needs-reset"]),
        (FakeGpu(remapping=(1, 0)), "ok", ["gpu-needs-reset"]),
        (FakeGpu(remapping=None, retiring=1), "ok", ["gpu-needs-reset"]),
        (FakeGpu(remapping=(0, 1)), "warning", ["gpu-row-remapping-failed"]),
        (FakeGpu(fail={"all": nvml.UNKNOWN}), "error", ["gpu-lost"]),
        (FakeGpu(fail={"all": nvml.NO_POWER}), "error", ["gpu-lost"]),
        (FakeGpu(fail={"all": nvml.INTERRUPTS}), "error", ["gpu-lost"]),
        (FakeGpu(fail={"all": nvml.NO_PERMISSION}), "ok", []),
        (FakeGpu(fail={"all": nvml.HANG}), "unknown", []),
    ],
)
def test_the_verdict_on_one_gpu_of_two(gpus, tmp_path, gpu, verdict, rules):
    _, report = run_json("gpu", env=nvml.Scenario(gpus, tmp_path, FakeGpu(), gpu).env)
    assert (report["verdict"], [finding["rule"] for finding in report["findings"]]) == (verdict, rules)
    assert all("GPU 1" in finding["title"] for finding in report["findings"])


@pytest.mark.parametrize("code", [nvml.NO_PERMISSION, nvml.HANG])
def test_nothing_is_known_when_no_gpu_answers(gpus, tmp_path, code):
    status, report = run_json("gpu", env=nvml.Scenario(gpus, tmp_path, FakeGpu(fail={"all": code})).env)
    assert (status, report["verdict"], report["findings"]) == (2, "unknown", [])


@pytest.mark.parametrize(("code", "advice"), [(nvml.NO_GPU, "--gpus all"), (nvml.BLOCKED, "/dev/nvidiactl")])
def test_a_start_that_fails_says_why(gpus, tmp_path, code, advice):
    (found,) = run_json("gpu", env=nvml.Scenario(gpus, tmp_path, fail={"Init": code}).env)[1]["sources"]
    assert (found["status"], advice in found["message"]) == ("failed", True)


def test_the_gpu_command_loads_no_reader_of_files(gpus):
    done = run("gpu", env=gpus | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "inspectors.live.gpus.nvml" in done.stderr
    assert "inspectors.sources.streams" not in done.stderr
