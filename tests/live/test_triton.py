import asyncio
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import grpc as grpc_library
import psutil
import pytest
from tritonclient.grpc import service_pb2

import inspectors
from inspectors.diagnosis.examples.common import engine
from inspectors.live.servers.address import Address
from inspectors.live.servers.reader import ServerReader
from tests.formats.test_pbtxt import LINES, accepted_by_us
from tests.helpers import report_of, rule_ids, run_json, write
from tests.live.reading import read_server
from tests.rigs import free_port, triton


def read(address, metrics=None):
    return read_server(Address.parse(address, metrics), timeout=20)


def models(reading):
    return {model.name: model for model in reading.models}


def test_http_and_grpc_give_the_same_reading(server):
    assert (server.ask("pipeline"), server.ask("echo", "raise")) == (200, 500)
    http, grpc = read(server.http, server.metrics), read(server.grpc, server.metrics)
    assert replace(http, address="", time=0) == replace(grpc, address="", time=0)
    assert (http.version, http.status, http.problems) == (triton.VERSION, "not ready", [])
    found = models(http)
    assert found["echo"].failure_count >= 1
    assert found["pipeline"].success_count >= 1
    assert "max_queue_delay_microseconds: 20000" in found["echo"].config


@pytest.mark.parametrize("protocol", ["http", "grpc"])
def test_an_idle_model_has_zeros_and_a_failed_one_has_a_reason(server, protocol):
    found = models(read(getattr(server, protocol)))
    assert (found["idle"].success_count, found["idle"].failure_count, found["idle"].queue_ns) == (0, 0, 0)
    assert (found["broken"].state, found["broken"].success_count) == ("UNAVAILABLE", None)
    assert "engine file not found" in found["broken"].reason


def test_the_command_takes_a_remapped_metrics_port(server):
    server.ask("tensorrt_llm")
    status, report = run_json("check", server.grpc, "--metrics", server.metrics, "--timeout", 20)
    llm = report["servers"][0]["models"][-1]
    assert llm["kv_usage"] == llm["success_count"] % 1000 / 1000
    assert (status, [finding["rule"] for finding in report["findings"]]) == (1, ["model-unavailable"])
    assert report["deployments"][0]["engines"][0]["kv"]["blocks"] == 1000


def test_the_usual_metrics_port_is_tried_only_on_standard_ports(server, monkeypatch):
    addresses = ["http://h:8000", "grpc://h:8001", "http://h:8001", "http://h:9000", "http://h:8000/triton"]
    assert [Address.parse(text).usual_metrics for text in addresses] == ["http://h:8002/metrics"] * 2 + [None] * 3
    assert read(server.http).metrics_address is None
    monkeypatch.setattr(Address, "usual_metrics", server.metrics)
    assert read(server.http).metrics_address == server.metrics


def test_proxy_settings_are_ignored(server):
    dead = f"http://127.0.0.1:{free_port()}"
    proxies = {"http_proxy": dead, "HTTP_PROXY": dead, "grpc_proxy": dead, "no_proxy": "", "NO_PROXY": ""}
    _, report = run_json("check", server.http, "--metrics", server.metrics, server.grpc, "--timeout", 20, env=proxies)
    assert [source["status"] for source in report["sources"]] == ["ok", "ok"]


def test_each_wrong_port_gets_its_own_message(server):
    closed = free_port()
    expected = {
        server.grpc.replace("grpc:", "http:"): "write grpc://",
        server.http.replace("http:", "grpc:"): "write http://",
        server.http.replace("http:", "https:"): "http://",
        server.grpc.replace("grpc:", "grpcs:"): "write grpc://",
        f"http://127.0.0.1:{closed}": "connection refused",
        f"grpc://127.0.0.1:{closed}": "connection refused",
    }
    *wrong, right = inspectors.check(*expected, server.http, timeout=20).sources
    for source, message in zip(wrong, expected.values(), strict=True):
        assert (source.status, message in source.message) == ("failed", True), source
    assert right.status == "ok"


def test_a_wrong_metrics_page_costs_only_the_gauges(server):
    reading = read(server.http, server.http)
    assert (len(reading.models), len(reading.problems)) == (5, 1)
    assert "metrics port" in reading.problems[0]


def test_files_and_their_server_are_one_deployment(server, tmp_path):
    report = inspectors.check(
        server.repository, write(tmp_path, {"config.json": engine("0.14.0")}), server.http, timeout=20
    )
    (deployment,) = report.deployments
    assert [(found.name, found.kv.bytes_per_token) for found in deployment.engines] == [("tensorrt_llm", 57344)]


def test_the_real_log_names_the_model_that_failed(server):
    report = report_of(server.log.read_bytes())
    assert set(rule_ids(report)) == {"python-model-raised"}
    assert "engine file not found" in report.findings[0].evidence[0].text
    assert {load.model for load in report.deployments[0].loads if load.failed} == {"broken"}


def test_the_real_log_and_the_live_server_give_one_finding(server):
    findings = inspectors.check(server.log, server.http, timeout=20).findings
    about_it = [f.rule for f in findings if any("engine file not found" in quote.text for quote in f.evidence)]
    assert about_it == ["model-unavailable"]


@pytest.mark.parametrize("protocol", ["http", "grpc"])
def test_readings_from_many_threads_leak_nothing(server, protocol):
    def use(times):
        for _ in range(times):
            thread = threading.Thread(target=read, args=(getattr(server, protocol), server.metrics))
            thread.start()
            thread.join()
        return psutil.Process().num_fds(), threading.active_count()

    before, after = use(5), use(40)
    assert after[0] <= before[0] + 3
    assert after[1] <= before[1]


@pytest.fixture(scope="module")
def referee(triton_with):
    flags = ["--model-control-mode=explicit", "--load-model=tensorrt_llm", "--http-restricted-api=statistics:key=x"]
    return triton_with(*flags)


def test_a_restricted_call_costs_only_its_figures_and_gauges_at_zero_are_unknown(referee):
    reading = read(referee.http, referee.metrics)
    llm = models(reading)["tensorrt_llm"]
    assert (llm.state, llm.unused, llm.kv_usage, llm.pending_requests) == ("READY", True, None, 0)
    assert (llm.success_count, models(read(referee.http))["tensorrt_llm"].success_count) == (0, None)
    assert [problem[:32] for problem in reading.problems] == ["statistics: it answered HTTP 403"]
    assert models(reading)["echo"].state is None


def test_another_servers_metrics_are_not_taken(server, referee, monkeypatch):
    assert "another server" in read(server.http, referee.metrics).problems[0]
    monkeypatch.setattr(Address, "usual_metrics", server.metrics)
    assert read(referee.http).metrics_address is None


def test_we_reject_a_config_exactly_when_triton_cannot_parse_it(referee):
    for number, line in enumerate(LINES):
        write(referee.repository, {f"case{number}/config.pbtxt": line + "\n"})
        referee.post(f"/v2/repository/models/case{number}/load", {})
        unreadable = f"text proto from {referee.repository}/case{number}/" in referee.log.read_text(errors="replace")
        assert accepted_by_us(line + "\n") != unreadable, line


@pytest.fixture(scope="module")
def busy(triton_with):
    flags = ["--model-control-mode=explicit", "--load-model=pipeline", "--metrics-config=summary_latencies=true"]
    return triton_with(*flags)


def test_steps_batches_failures_and_summaries(busy):
    assert (busy.ask("pipeline"), busy.ask("echo"), busy.ask("echo", "raise")) == (200, 200, 500)
    found = models(read(busy.grpc, busy.metrics))
    echo, pipeline = found["echo"], found["pipeline"]
    assert (pipeline.steps, pipeline.batches, found["tensorrt_llm"].batches) == (("echo", "tensorrt_llm"), {}, {})
    assert [name for name, model in found.items() if model.serves_llm] == ["tensorrt_llm"]
    assert (echo.success_count, echo.failure_count, echo.cancelled_count, set(echo.batches)) == (2, 1, 0, {"1"})
    assert 0.02 <= echo.percentiles["queue"]["0.95"] <= echo.percentiles["request"]["0.95"] < 60
    alone = models(read(busy.metrics))["echo"]
    assert (alone.success_count, alone.queue_ns) == (2, pytest.approx(echo.queue_ns, abs=3000))


def test_a_drowning_tensorrt_llm_without_a_waiting_gauge(busy):
    counts = []
    for _ in range(2):
        busy.publish(used=998, active=40, scheduled=12)
        llm = models(read(busy.http, busy.metrics))["tensorrt_llm"]
        counts.append(llm.iterations)
    assert (llm.kv_usage, llm.active_requests, llm.waiting_requests, llm.pending_requests) == (0.998, 12, 28, 0)
    assert (llm.gauges_lag, llm.kv_max_tokens, counts[1] - counts[0]) == (None, 64000, 1)


def test_a_reload_brings_the_new_config(busy):
    async def scenario():
        reader = ServerReader(Address.parse(busy.grpc), 20)
        assert busy.ask("echo") == 200
        before = await reader.read()
        config = busy.repository / "echo" / "config.pbtxt"
        config.write_text(config.read_text() + 'parameters { key: "changed" value { string_value: "yes" } }\n')
        for action in ("unload", "load"):
            assert busy.post(f"/v2/repository/models/echo/{action}", {}) == 200
        after = await reader.read()
        await reader.close()
        return ["changed" in models(reading)["echo"].config for reading in (before, after)]

    assert asyncio.run(scenario()) == [False, True]


def test_a_silent_grpc_port_costs_its_deadline_and_leaks_nothing():
    async def scenario(port):
        reader, counts = ServerReader(Address.parse(f"grpc://127.0.0.1:{port}"), 0.05), []
        for _ in range(20):
            assert (await reader.read()).problems == ["no answer within 0.05 s"]
            counts.append((psutil.Process().num_fds(), threading.active_count()))
        await reader.close()
        return counts

    with socket.create_server(("127.0.0.1", 0)) as listener:
        read(f"grpc://127.0.0.1:{free_port()}")  # gRPC's own threads start with its first call
        counts = asyncio.run(scenario(listener.getsockname()[1]))
    assert max(late - early for early, late in zip(counts[2], counts[-1], strict=True)) <= 3


def test_only_grpc_calls_without_side_effects_are_made():
    answers = {
        "ServerMetadata": service_pb2.ServerMetadataResponse(name="triton", version="2.59.0"),
        "ServerReady": service_pb2.ServerReadyResponse(ready=True),
        "RepositoryIndex": service_pb2.RepositoryIndexResponse(models=[{"name": "m", "state": "READY"}]),
        "ModelStatistics": service_pb2.ModelStatisticsResponse(),
        "ModelConfig": service_pb2.ModelConfigResponse(),
    }

    class Recorder(grpc_library.GenericRpcHandler):
        def service(self, call):
            calls.append(name := call.method.rpartition("/")[2])
            return grpc_library.unary_unary_rpc_method_handler(lambda *_: answers[name].SerializeToString())

    with ThreadPoolExecutor(1) as threads:
        calls, listener = [], grpc_library.server(threads, [Recorder()])
        port = listener.add_insecure_port("127.0.0.1:0")
        listener.start()
        reading = read(f"grpc://127.0.0.1:{port}")
        listener.stop(0).wait()
    assert (reading.problems, calls) == ([], list(answers))
