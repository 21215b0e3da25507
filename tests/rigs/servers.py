"""Loopback stand-ins for the servers that cannot run here. `replies.py` has the kinds and the figures.

with serve("vllm", dp=2) as mock:
    mock.set(kv_usage=(0.99, 0.2), waiting=7)
    mock.advance(requests=10, preemptions=2, latency=0.3)
    read_server(mock.address())
"""

import json
import socket
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from inspectors.live.servers.address import Address
from tests.rigs.replies import COUNTERS, KINDS, Figures


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        with suppress(OSError):
            self.server.answer(self)

    def do_POST(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.do_GET()

    def reply(self, content, length=None, **headers):
        """JSON, text, bytes, a file or a bare status; or a status with one of those."""
        status, content = content if isinstance(content, tuple) else (200, content)
        if isinstance(content, int):
            status, content = content, b""
        elif isinstance(content, Path):
            content = content.read_bytes()
        elif not isinstance(content, bytes):
            content = (content if isinstance(content, str) else json.dumps(content)).encode()
        self.send_response(status)
        for name, value in ({"Content-Length": length or len(content)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)
        self.close_connection = bool(length)

    def log_message(self, *arguments):
        pass


class Port(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, number, answer, tls):
        super().__init__(("127.0.0.1", number), Handler)
        self.answer, self.connections, self.accepted, self.closing = answer, set(), 0, threading.Event()
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.thread = threading.Thread(target=self.accept, daemon=True)
        self.thread.start()

    def server_bind(self):
        """Without the look-up of its own name that HTTPServer makes."""
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self.socket.bind(self.server_address)
        self.server_port = self.socket.getsockname()[1]

    def accept(self):
        while not self.closing.is_set():
            self.handle_request()

    def process_request(self, request, client):
        self.accepted += 1
        self.connections.add(request)
        super().process_request(request, client)

    def shutdown_request(self, request):
        self.connections.discard(request)
        super().shutdown_request(request)

    def handle_error(self, request, client):
        """Clients that hang up, or do not trust the certificate, are part of the tests."""

    def close(self):
        self.closing.set()
        with suppress(OSError):
            socket.create_connection(("127.0.0.1", self.server_port), 5).close()  # wakes the thread
        self.thread.join()
        for connection in list(self.connections):
            with suppress(OSError):
                socket.socket.shutdown(connection, socket.SHUT_RDWR)
        self.server_close()


class Mock:
    def __init__(self, kind, tls=None, **figures):
        self.kind, self.figures, self._tls = kind, Figures(**figures), tls
        self.calls = []
        """Such as `GET /metrics`, to either port."""
        self.headers = []
        """Of each call."""
        self.overrides = {}
        """By path, or `*` for every path: a reply, or a function that is given the handler."""
        self.delay = 0.0
        """Seconds before the metrics page is sent."""
        self.required = None
        """A header's name and value. Without it, the answer is 401."""
        self.ports, self._numbers = [], [0] if self.routes()[1] is None else [0, 0]
        self.up()

    @property
    def url(self):
        return f"{'https' if self._tls else 'http'}://127.0.0.1:{self._numbers[0]}"

    @property
    def metrics(self):
        """Its metrics page, if that has a port of its own."""
        return f"{self.url.rpartition(':')[0]}:{self._numbers[1]}/metrics" if self._numbers[1:] else None

    def address(self, named=False):
        return Address.parse(self.url, self.metrics, named)

    def routes(self):
        return KINDS[self.kind](self.figures)

    def set(self, **figures):
        self.figures = replace(self.figures, **figures)

    def advance(self, latency=0.2, **counters):
        """Adds to the counters. Each of the `requests` took `latency` seconds."""
        latencies = dict(self.figures.latencies)
        latencies[latency] = latencies.get(latency, 0) + counters.get("requests", 0)
        self.set(latencies=latencies, **{name: getattr(self.figures, name) + more for name, more in counters.items()})

    def down(self):
        """Connections are closed, and new ones refused."""
        while self.ports:
            self.ports.pop().close()

    def up(self):
        if not self.ports:
            for side, number in enumerate(self._numbers):
                self.ports.append(Port(number, lambda handler, side=side: self._answer(handler, side), self._tls))
            self._numbers = [port.server_port for port in self.ports]

    def restart(self, kind=None):
        """A new process on the same ports, perhaps of another runtime."""
        self.down()
        self.kind = kind or self.kind
        self.set(started=self.figures.started + 100, kv_usage=0.0, running=0, waiting=0, latencies={})
        self.set(**dict.fromkeys(COUNTERS, 0))
        self.up()

    def _answer(self, handler, side):
        self.calls.append(f"{handler.command} {handler.path}")
        self.headers.append({name.lower(): value for name, value in handler.headers.items()})
        if self.required and handler.headers.get(self.required[0]) != self.required[1]:
            return handler.reply((401, {"error": f"Unauthorized: {handler.headers.get(self.required[0])}"}))
        if handler.path.endswith("/metrics"):
            time.sleep(self.delay)
        reply = self.overrides.get(handler.path, self.overrides.get("*"))
        if reply is None:
            reply = (self.routes()[side] or {}).get(handler.path, (404, {"detail": "Not Found"}))
        return reply(handler) if callable(reply) else handler.reply(reply)


@contextmanager
def serve(kind, tls=None, **figures):
    mock = Mock(kind, tls, **figures)
    try:
        yield mock
    finally:
        mock.down()


@contextmanager
def working(*jobs, every=0.1):
    """Advances each mock by its counters, again and again. A job is a mock and a dict, which may be changed."""
    stopped = threading.Event()

    def run():
        while not stopped.wait(every):
            for mock, counters in jobs:
                mock.advance(**counters)

    thread = threading.Thread(target=run)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()


BUSY = {"requests": 1, "prompt_tokens": 100, "generated_tokens": 30, "reused_tokens": 32, "iterations": 4}


def silent(handler):
    handler.server.closing.wait()


def dripping(handler):
    handler.reply(b"{", length=10**6)
    while not handler.server.closing.wait(0.05):
        handler.wfile.write(b" ")


def cut_off(handler):
    handler.reply(b'{"na', length=99)
