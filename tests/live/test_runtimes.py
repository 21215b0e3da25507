"""Each runtime's server, old and new, read into the one vocabulary."""

import asyncio
import subprocess
import sys
from dataclasses import replace

import pytest

from inspectors.facts.keys import Key
from inspectors.facts.live.readings import EXPORTER, Latency, RankLoad
from inspectors.live.servers import llm_servers, triton
from inspectors.live.servers.address import Address
from inspectors.live.servers.reader import ServerReader
from inspectors.runtimes.live_interface import live_interfaces
from tests.live.reading import read_server
from tests.rigs import ROOT
from tests.rigs.replies import KINDS, SECRET, Card
from tests.rigs.servers import serve, silent

BUSY = {"kv_usage": 0.75, "running": 4, "waiting": 6}
WORK = {"requests": 20, "failures": 3, "cancelled": 2, "rejected": 5, "preemptions": 7, "iterations": 90}
WORK |= {"prompt_tokens": 1600, "generated_tokens": 400, "reused_tokens": 320}
FIELDS = "kv_usage active_requests waiting_requests success_count failure_count cancelled_count rejected_count"
FIELDS += " preemptions prompt_tokens generated_tokens reuse_hits reuse_queries kv_max_blocks kv_max_tokens gauges_lag"
_ = None
EXPECTED = {
    "vllm": ("vllm", "0.32.0", (0.75, 4, 6, 20, 5, 2, 5, 7, 1600, 400, 320, 1600, 1000, 16000, 0)),
    "vllm-0.10": ("vllm", "0.10.2", (0.75, 4, 6, 20, 5, 2, 5, 7, 1600, 400, 320, 1600, 1000, _, 0)),
    "vllm-0.6": ("vllm", "0.6.4", (0.75, 4, 6, 20, _, 2, _, 7, 1600, 400, _, _, 1000, 16000, 10)),
    "sglang": ("sglang", "1.0.1", (0.75, 4, 6, 20, 5, 2, 5, 7, 1600, 400, 320, 1600, 1000, 16000, 30)),
    "sglang-0.5": ("sglang", "0.5.5", (0.75, 4, 6, 20, _, 2, _, 7, 1600, 400, 320, 1600, 1000, 16000, 30)),
    "fastdeploy": ("fastdeploy", "2.6.0", (0.75, 4, 6, 20, _, _, _, _, 1600, 400, 320, 1600, 1000, 16000, 0)),
    "fastdeploy-2.2": ("fastdeploy", _, (_, 4, 6, 20, _, _, _, _, 1600, 400, _, 1600, _, _, 0)),
    "trtllm-serve": ("tensorrt-llm", "1.3.0", (0.75, 4, 6, 20, 3, _, 5, _, 1600, 400, 20, 100, 1000, 16000, _)),
    "trtllm-serve-1.1": ("tensorrt-llm", "1.1.0", (_, _, _, 20, _, _, _, _, _, _, _, _, _, _, _)),
    "triton": ("triton", "2.59.0", (0.75, 4, 6, 20, 5, 2, _, _, 1600, 400, 20, 100, 1000, 16000, _)),
    "triton-old": ("triton", "2.48.0", (0.75, 4, 6, 20, 5, 2, _, _, _, _, _, _, 1000, 16000, _)),
    "triton-vllm": ("triton", "2.59.0", (0.75, 4, 6, 20, 5, 2, _, 7, 1600, 400, _, _, _, _, _)),
}


def read(kind, **figures):
    with serve(kind, **figures) as mock:
        return read_server(mock.address(), 20)


def polled(mock, *steps, timeout=20):
    """A reading after each step, by one reader, with the calls that it took."""

    async def scenario():
        reader, readings = ServerReader(mock.address(), timeout), []
        for step in steps:
            step and step()
            mock.calls.clear()
            readings.append((await reader.read(), list(mock.calls)))
        await reader.close()
        return readings

    return asyncio.run(scenario())


@pytest.mark.parametrize("kind", EXPECTED)
def test_a_busy_server(kind):
    with serve(kind, **BUSY) as mock:
        mock.advance(latency=0.3, **WORK)
        server = read_server(mock.address(), 20)
    runtime, version, figures = EXPECTED[kind]
    (model,) = (model for model in server.models if model.serves_llm)
    assert (server.runtime, server.version, server.status, server.problems) == (runtime, version, "ready", [])
    assert {name: getattr(model, name) for name in FIELDS.split()} == dict(zip(FIELDS.split(), figures, strict=True))
    assert (model.state, model.unused, model.batches) == ("READY", False, {})
    assert runtime == "triton" or (model.name, set(model.latencies)) == ("org/llama", set(Latency))
    if kind != "triton-old":
        first = model.latencies[Latency.FIRST_TOKEN]
        assert (first.bounds[1:3], first.counts[1:3], first.count) == ((0.1, 0.5), (0, 20), 20)
        assert first.total == pytest.approx(6)
    assert SECRET not in repr(server)


def test_the_page_of_a_real_vllm():
    server = read("vllm-recorded")
    (model,) = server.models
    assert (model.name, server.started) == ("HuggingFaceTB/SmolLM2-135M-Instruct", 1798173093.64)
    assert (model.success_count, model.failure_count, model.preemptions, model.iterations) == (7, 0, 1, 77)
    assert (model.kv_max_blocks, model.kv_block_size, model.kv_max_tokens, model.kv_usage) == (22, 128, 2816, 0)
    assert (model.reuse_hits, model.reuse_queries, model.latencies[Latency.PER_TOKEN].count) == (0, 3785, 189)
    assert "None" not in server.settings.values()


@pytest.mark.parametrize("kind", ["vllm", "sglang", "fastdeploy", "trtllm-serve"])
def test_settings_are_found_under_the_interfaces_names(kind):
    server = read(kind, tp=2, reuse=False)
    names = live_interfaces()[server.runtime].settings
    found = {key: next(filter(None, map(server.settings.get, names[key].split())), None) for key in names}
    assert (found[Key.MODEL_PATH], found[Key.MAX_SEQ_LEN]) == ("/models/org/llama", "4096")
    assert (found[Key.KV_REUSE], found.get(Key.TP, "2"), found[Key.FRACTION][:3]) in {
        ("False", "2", "0.9"),
        ("False", "2", "0.8"),
    }


@pytest.mark.parametrize("kind", ["vllm", "vllm-0.10", "sglang", "sglang-0.5"])
def test_data_parallel_ranks_are_summed_and_tensor_parallel_ones_are_not(kind):
    figures = {"kv_usage": (0.2, 0.9), "running": (1, 8), "waiting": (0, 5), "latencies": {0.2: 11}}
    (model,) = read(kind, dp=2, tp=4, requests=11, preemptions=3, **figures).models
    assert (model.kv_usage, model.active_requests, model.waiting_requests) == (0.9, 9, 5)
    assert (model.success_count, model.preemptions, model.kv_max_blocks) == (11, 3, 1000)
    assert model.ranks == (RankLoad("0", 0.2, 1, 0), RankLoad("1", 0.9, 8, 5))
    assert model.latencies[Latency.QUEUE].count == 11


def test_trtllm_serve_with_attention_ranks():
    (model,) = read("trtllm-serve", dp=2, kv_usage=(0.2, 0.9), running=(1, 8), waiting=6).models
    assert (model.kv_usage, model.kv_used_blocks, model.active_requests, model.waiting_requests) == (0.9, 900, 9, 6)


@pytest.mark.parametrize("kind", ["triton", "triton-old", "trtllm-serve"])
def test_tensorrt_llm_before_its_first_request(kind):
    model = read(kind).models[-1]
    # trtllm-serve then has no series at all, just as if they had been renamed.
    assert (model.unused, model.serves_llm) == (kind != "trtllm-serve", True)
    assert (model.kv_usage, model.kv_max_blocks, model.active_requests, model.waiting_requests) == (None,) * 4


def test_a_warm_idle_fastdeploy_is_not_full():
    assert [read(kind, requests=9).models[0].kv_usage for kind in ("fastdeploy", "fastdeploy-2.2")] == [0, None]


def test_a_sleeping_vllm():
    assert read("vllm", asleep=True).models[0].state == "ASLEEP"


@pytest.mark.parametrize("kind", ["vllm", "sglang", "fastdeploy", "trtllm-serve", "triton"])
def test_a_server_that_says_it_is_unwell(kind):
    assert read(kind, healthy=False).status == "not ready"


@pytest.mark.parametrize("kind", ["vllm", "sglang", "trtllm-serve"])
def test_metrics_that_are_off_are_unknown_and_no_problem(kind):
    server = read(kind, metrics=False, requests=3, **BUSY)
    (model,) = server.models
    assert (server.problems, server.metrics_address, model.serves_llm, model.unused) == ([], None, True, False)
    assert (model.kv_usage, model.waiting_requests, model.success_count, model.failure_count) == (None,) * 4


def test_an_ensemble_names_its_steps_and_serves_no_llm_itself():
    ensemble, llm = read("triton", metrics=False).models
    assert (ensemble.steps, ensemble.serves_llm, llm.serves_llm) == (("tensorrt_llm",), False, True)


def test_gpus_from_an_exporter_and_from_triton():
    cards = [Card("GPU-b", utilization=93, throttle_bits=0x45, ecc_uncorrected=2), Card("GPU-a", used=10)]
    server = read("dcgm", gpus=cards)
    machine, (first, second) = server.machine, server.machine.gpus
    assert (server.runtime, server.models, machine.source) == (EXPORTER, [], server.address)
    assert (machine.host, machine.driver_version) == ("node-1", "580.65.06")
    assert (first.index, first.uuid, first.name, first.status) == (0, "GPU-b", cards[0].name, "ok")
    assert (first.total_bytes, first.used_bytes, first.reserved_bytes) == (81559 << 20, 77000 << 20, 480 << 20)
    assert (first.utilization, first.temperature_c, first.power_w) == (0.93, 41, 120)
    assert (first.throttled, first.ecc_uncorrected, first.ecc_corrected) == (("power cap", "heat"), 2, None)
    assert second.throttled == ()
    old = read("dcgm-old", gpus=cards).machine
    assert (old.host, old.gpus[0].throttled, old.gpus[0].reserved_bytes) == ("node-1", first.throttled, None)
    seen = read("triton", gpus=cards).machine.gpus[1]
    assert (seen.uuid, seen.used_bytes, seen.utilization, seen.power_limit_w) == ("GPU-b", 77000 << 20, 0.93, 700)


@pytest.mark.parametrize("pasted", ["/", "/v1", "/v1/", "/v1/chat/completions", "/v1/models", "/metrics", "/health"])
def test_a_pasted_endpoint_stands_for_its_server(pasted):
    assert Address.parse(f"http://h:1{pasted}") == Address.parse("http://h:1")
    prefix = "http://h:1/api/v1/namespaces/llm/services/llama/proxy"
    assert str(Address.parse(prefix + pasted)) == prefix


@pytest.mark.parametrize(("kind", "runtime"), [("triton", "triton"), ("fastdeploy-2.2", "fastdeploy")])
def test_a_metrics_port_as_the_source(kind, runtime):
    with serve(kind, **BUSY) as mock:
        server = read_server(Address.parse(mock.metrics), 20)
    assert (server.runtime, server.problems, server.models[-1].waiting_requests) == (runtime, [], 6)


def test_tritons_openai_front_end():
    with serve("triton", **BUSY) as mock:
        card = {"id": "tensorrt_llm", "owned_by": "Triton Inference Server"}
        mock.overrides = {"/v1/models": {"data": [card]}, "/health/ready": 400, **mock.routes()[1]}
        server = read_server(Address.parse(mock.url), 20)
    llm = server.models[-1]
    assert (server.runtime, server.status, llm.state, llm.kv_usage) == ("triton", "not ready", "READY", 0.75)


def test_another_servers_page_is_not_taken():
    with serve("vllm") as ours, serve("vllm", model="other", **BUSY) as theirs, serve("sglang", **BUSY) as third:
        for page in (theirs.url, third.url):
            server = read_server(Address.parse(ours.url, page), 20)
            assert (server.models[0].kv_usage, "another server" in server.problems[0]) == (None, True)


EVERY_POLL = {
    "vllm": "/v1/models /metrics /health",
    "sglang": "/v1/models /metrics /ready",
    "fastdeploy": "/v1/models /metrics /health",
    "trtllm": "/v1/models /prometheus/metrics /health",
    "triton": "/v2 /v2/health/ready /v2/repository/index /v2/models/stats /v1/models /metrics",
    "dcgm": "/v1/models /v2 /metrics",
}
NOW_AND_THEN = {
    "vllm": "/version",
    "sglang": "/server_info /get_server_info",
    "fastdeploy": "/config-info",
    "trtllm": "/version",
    "triton": " ".join(f"/v2/models/{name}/versions/1/config" for name in ("ensemble", "tensorrt_llm", "vllm_model")),
    "dcgm": "",
}


@pytest.mark.parametrize("kind", KINDS)
def test_only_calls_without_side_effects_are_made(kind):
    family = kind.partition("-")[0]
    with serve(kind, requests=1) as mock:
        (one, first), (two, second) = polled(mock, None, None)
    assert replace(one, time=0, machine=None) == replace(two, time=0, machine=None)
    usual, rare = ({f"GET {path}" for path in paths[family].split()} for paths in (EVERY_POLL, NOW_AND_THEN))
    assert {call.replace("POST /v2/repository/", "GET /v2/repository/") for call in second} == usual
    assert set(first) - set(second) <= rare


def test_trtllm_serves_own_metrics_are_never_asked_for(monkeypatch):
    with serve("trtllm-serve", requests=4) as mock, serve("triton") as other, serve("dcgm") as exporter:
        pages = [
            f"{mock.url}{path}" for path in ("", "/metrics", "/x/../metrics/", "/perf_metrics", "/health_generate")
        ]
        for page in pages:
            assert read_server(Address.parse(mock.url, page), 20).models[0].success_count == 4
            assert "another server" in read_server(Address.parse(other.url, page), 20).problems[0]
            read_server(Address.parse(exporter.url, page), 20)
            read_server(Address.parse(page), 20)
        monkeypatch.setattr(Address, "usual_metrics", f"{mock.url}/metrics")
        assert read_server(Address.parse(other.url), 20).metrics_address is None
        mock.overrides["/v1/models"] = 401
        assert read_server(Address.parse(f"{mock.url}/metrics"), 20).runtime is None
    assert {"GET /metrics", "GET /perf_metrics", "GET /health_generate"}.isdisjoint(mock.calls)


def test_a_call_outside_the_list_is_not_made(monkeypatch):
    monkeypatch.setitem(live_interfaces(), "sglang", replace(live_interfaces()["sglang"], health_path="/health"))
    with serve("sglang") as mock:
        assert "GET /health is not among the calls" in read_server(mock.address(), 20).problems[0]
    assert "GET /health" not in mock.calls


@pytest.mark.parametrize("earlier", ["vllm", "dcgm", "triton"])
def test_nor_when_it_takes_another_servers_port(earlier):
    with serve(earlier) as mock:
        _, (server, calls) = polled(mock, None, lambda: mock.restart("trtllm-serve"))
    assert (server.runtime, server.version, "GET /v1/models" in calls) == ("tensorrt-llm", "1.3.0", True)
    assert "GET /metrics" not in calls[: calls.index("GET /v1/models")]
    assert earlier == "triton" or "GET /metrics" not in calls  # Triton's page was on another port, and still named


@pytest.mark.parametrize(("kind", "call"), [("sglang", "/server_info"), ("triton", "/config")])
def test_what_is_cached_is_read_again_after_a_restart_a_failure_and_a_minute(kind, call, monkeypatch):
    def a_minute_passes():
        for module in (llm_servers, triton):
            monkeypatch.setattr(module, "REFRESH", 0)

    with serve(kind, requests=5) as mock:
        readings = polled(mock, None, None, mock.restart, None, mock.down, mock.up, None, a_minute_passes)
    asked = [any(made.endswith(call) for made in calls) for _, calls in readings]
    assert asked == [True, False, True, False, False, True, False, True]


def test_a_stalled_sglang_scheduler_is_not_asked_for_its_settings_at_every_poll():
    with serve("sglang", **BUSY) as mock:
        mock.overrides["/server_info"] = silent
        (first, _), (second, calls) = polled(mock, None, None, timeout=2)
    assert (first.models[0].waiting_requests, second.models[0].waiting_requests) == (6, 6)
    assert (second.problems, "GET /server_info" in calls) == (
        ["version and settings: they did not come in time"],
        False,
    )


def test_grpc_is_imported_only_for_a_triton():
    code = (
        "import sys; from inspectors.live.servers.address import Address; from tests.live.reading import read_server\n"
        "print(read_server(Address.parse(sys.argv[1]), 20).runtime, {'grpc', 'tritonclient'} & set(sys.modules))"
    )
    with serve("vllm") as mock:
        done = subprocess.run([sys.executable, "-c", code, mock.url], cwd=ROOT, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("vllm set()\n", "")
