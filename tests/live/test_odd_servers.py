"""Replies that a real Triton cannot be made to give."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import inspectors
from inspectors.live.poller import Poller

TRITON = {
    "/v2": {"name": "triton", "version": "2.59.0"},
    "/v2/health/ready": {},
    "/v2/repository/index": [{"name": "m", "version": "1", "state": "READY"}],
    "/v2/models/stats": {"model_stats": []},
    "/v2/models/m/versions/1/config": {"name": "m", "backend": "python", "field_of_the_future": 1},
}


@pytest.fixture
def serve(stack):
    def start(answer):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                calls.append((self.command, self.path))
                with suppress(OSError):
                    answer(self)

            do_POST = do_GET

            def reply(self, body, status=200, length=None, **headers):
                self.send_response(status)
                for name, value in ({"Content-Length": length or len(body)} | headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *arguments):
                pass

        calls, server = [], ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        Handler.finished = threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        for step in (server.server_close, server.shutdown, Handler.finished.set):
            stack.callback(step)
        return f"http://127.0.0.1:{server.server_port}", calls

    return start


def drip(handler):
    handler.reply(b"{", length=10**6)
    while not handler.finished.wait(0.05):
        handler.wfile.write(b" ")


@pytest.mark.parametrize(
    ("answer", "timeout", "message"),
    [
        (lambda handler: handler.finished.wait(), 0.4, "no answer within 0.4 s"),
        (drip, 0.4, "no answer within 0.4 s"),
        (lambda handler: handler.reply(b'{"na', length=99), 20, "cut off"),
        (lambda handler: handler.reply(b" " * 33 * 2**20), 20, "larger than 32 MiB"),
        (lambda handler: handler.reply(b"<html>"), 20, "not Triton's"),
        (lambda handler: handler.reply(b"[1]"), 20, "not Triton's"),
        (lambda handler: handler.reply(b"{}"), 20, "not Triton's"),
        (lambda handler: handler.reply(b"", 401), 20, "HTTP 401"),
        (lambda handler: handler.reply(b"", 302, Location="/elsewhere"), 20, "HTTP 302"),
    ],
    ids=["silent", "dripping", "cut-off", "huge", "html", "list", "empty", "401", "redirect"],
)
def test_one_message_and_no_further_call(serve, answer, timeout, message):
    address, calls = serve(answer)
    report = inspectors.check(address, metrics={address: address}, timeout=timeout)
    (source,) = report.sources
    assert (report.verdict, source.status) == ("unknown", "failed")
    assert message in source.message
    assert set(calls) <= {("GET", "/v2")}


def test_only_calls_without_side_effects_are_made(serve):
    address, calls = serve(lambda handler: handler.reply(json.dumps(TRITON[handler.path]).encode()))
    assert inspectors.check(f"{address}/v2/models/m/generate", timeout=20).verdict == "ok"
    assert calls == [("POST" if "index" in path else "GET", path) for path in TRITON]


def test_many_readers_share_one_poller():
    reads = []
    poller = Poller(lambda: reads.append(1) or len(reads), interval=600)
    assert [poller.history() for _ in range(20)] == [[1]] * 20
