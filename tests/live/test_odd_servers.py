"""Servers that misbehave cost their own reading, and nothing else."""

import asyncio
import gc
import socket
import threading
import tracemalloc

import psutil
import pytest

import inspectors
from inspectors.live.servers.address import Address
from inspectors.live.servers.reader import ServerReader
from tests.live.reading import read_server
from tests.rigs.replies import Figures, listing
from tests.rigs.servers import cut_off, dripping, serve, silent

HUGE = 33 * 2**20
FAULTS = {
    "silent": (silent, "within"),
    "dripping": (dripping, "within"),
    "cut-off": (cut_off, "cut off"),
    "huge": (lambda handler: handler.reply(b" " * HUGE), "larger than 32 MiB"),
    "html": (b"<html>", "is not"),
    "list": (b"[1]", "is not"),
    "object": (b"{}", "is not"),
    "nested": (b"[" * 100_000, "is not"),
    "binary": (bytes(range(256)) * 99, "is not"),
    "401": (401, "HTTP 401"),
    "403": (403, "HTTP 403"),
    "500": (500, "HTTP 500"),
    "redirect": (lambda handler: handler.reply(302, Location="/elsewhere"), "HTTP 302"),
}


@pytest.mark.parametrize(("answer", "message"), FAULTS.values(), ids=FAULTS)
def test_one_message_and_no_call_beyond_identification(answer, message):
    with serve("vllm") as mock:
        mock.overrides["*"] = answer
        report = inspectors.check(mock.url, metrics={mock.url: mock.url}, timeout=0.4 if message == "within" else 20)
    (source,) = report.sources
    assert (report.verdict, source.status) == ("unknown", "failed")
    assert message in source.message
    assert set(mock.calls) <= {"GET /v1/models", "GET /v2"}


@pytest.mark.parametrize("kind", ["vllm", "triton"])
@pytest.mark.parametrize(("answer", "message"), FAULTS.values(), ids=FAULTS)
def test_a_faulty_metrics_page_costs_only_the_figures(kind, answer, message):
    with serve(kind, kv_usage=0.5) as mock:
        read_server(mock.address(), 20)  # so that the short deadline is not spent on imports
        mock.overrides["/metrics"] = answer
        server = read_server(mock.address(), 1.5 if message == "within" else 20)
    (problem,) = server.problems
    assert message in problem
    assert (server.runtime, server.models[-1].serves_llm, server.models[-1].kv_usage) == (kind, True, None)


def test_a_gateway_is_not_asked_for_metrics():
    with serve("trtllm-serve") as mock:
        mock.overrides["/v1/models"] = listing(Figures(), "openai")
        server = read_server(mock.address(), 20)
    assert (server.runtime, mock.calls) == (None, ["GET /v1/models", "GET /v2"])
    assert "gateway" in server.problems[0]


def test_a_reader_follows_a_server_down_and_up():
    async def scenario(mock):
        reader = ServerReader(mock.address(), 20)
        before = await reader.read()
        mock.down()
        during = await reader.read()
        mock.restart("vllm-0.10")
        after = await reader.read()
        await reader.close()
        return before, during, after

    with serve("vllm", requests=5) as mock:
        before, during, after = asyncio.run(scenario(mock))
    assert (before.version, before.models[0].success_count) == ("0.32.0", 5)
    assert (during.runtime, during.status, during.models) == (None, "unreachable", [])
    assert "connection refused" in during.problems[0]
    assert (after.version, after.models[0].success_count, after.problems) == ("0.10.2", 0, [])


def test_a_hung_name_look_up_costs_one_thread_and_no_other_reading(monkeypatch):
    released, asked, real = threading.Event(), [], socket.getaddrinfo

    def look_up(host, *arguments):
        if not host.endswith(".invalid"):
            return real("127.0.0.1", *arguments)
        asked.append(host)
        released.wait()
        raise socket.gaierror

    async def scenario(mock):
        hung = [ServerReader(Address.parse(f"http://h{number}.invalid"), 0.1) for number in range(40)]
        for _ in range(3):
            readings = await asyncio.gather(*(reader.read() for reader in hung))
        good = ServerReader(Address.parse(mock.url.replace("127.0.0.1", "localhost")), 20)
        readings.append(await good.read())
        for reader in (*hung, good):
            await reader.close()
        return readings

    with serve("vllm") as mock:
        monkeypatch.setattr(socket, "getaddrinfo", look_up)
        try:
            *lost, found = asyncio.run(scenario(mock))
            assert read_server(Address.parse("http://once.invalid"), 0.1).problems == ["no answer within 0.1 s"]
        finally:
            released.set()
        assert read_server(Address.parse("http://gone.invalid"), 20).problems == ["the host name does not resolve"]
    assert {problem for server in lost for problem in server.problems} == {"no answer within 0.1 s"}
    assert (found.runtime, len(asked)) == ("vllm", len(set(asked)))


def test_other_tasks_run_between_the_pieces_of_a_long_page(monkeypatch):
    from inspectors.formats.metrics import MetricsParser

    turns, pieces, parse = [0], [], MetricsParser.parse
    monkeypatch.setattr(MetricsParser, "parse", lambda self, text: pieces.append(turns[0]) or parse(self, text))

    async def scenario(mock):
        reader = ServerReader(mock.address(), 60)
        reading = asyncio.create_task(reader.read())
        while not reading.done():
            turns[0] += 1
            await asyncio.sleep(0)
        await reader.close()
        return reading.result()

    with serve("vllm", running=3) as mock:
        filler = 'other_metric{label="' + "x" * 200 + '"} 1\n'
        mock.overrides["/metrics"] = filler * 130_000 + "y" * 2**20 + "\n" + mock.routes()[0]["/metrics"]
        server = asyncio.run(scenario(mock))
    assert (server.models[0].active_requests, server.problems) == (3, [])
    assert len(set(pieces)) == len(pieces) > 400


def test_too_many_series_are_refused_rather_than_half_counted():
    with serve("vllm") as mock:
        lines = (f'vllm:num_requests_running{{model_name="m",engine="{n}"}} 1\n' for n in range(100_001))
        mock.overrides["/metrics"] = "".join(lines)
        server = read_server(mock.address(), 60)
    assert server.models[0].active_requests is None
    assert "more than 100,000 series" in server.problems[0]


@pytest.mark.parametrize("kind", ["vllm-recorded", "triton"])
def test_polling_keeps_its_connections_and_leaks_nothing(kind):
    async def scenario(mock):
        async def use(times):
            for _ in range(times):
                assert (await reader.read()).problems == []
            mock.calls.clear()
            mock.headers.clear()
            gc.collect()
            return psutil.Process().num_fds(), threading.active_count(), tracemalloc.get_traced_memory()[0]

        reader = ServerReader(mock.address(), 20)
        await use(1)
        tracemalloc.start()
        try:
            return await use(10), await use(100)
        finally:
            tracemalloc.stop()
            await reader.close()

    with serve(kind) as mock:
        before, after = asyncio.run(scenario(mock))
        assert {port.accepted for port in mock.ports} == {1}
    assert (after[0] <= before[0], after[1] <= before[1]) == (True, True)
    assert after[2] - before[2] < 100_000


def test_one_reading_can_be_taken_inside_a_running_loop():
    async def notebook(mock):
        return read_server(mock.address(), 20)

    with serve("sglang") as mock:
        assert asyncio.run(notebook(mock)).runtime == "sglang"
