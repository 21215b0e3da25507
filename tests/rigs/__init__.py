"""Real components for the tests: Triton on the CPU, pynvml on a C double, and the dashboard in Chromium."""

import itertools
import os
import socket
import subprocess
import time
import urllib.error
import urllib.request
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

FIXTURES = {"browser", "gpus", "server", "start_processes", "triton_with", "url"}
"""A test that uses one of these fixtures gets the `rig` marker."""

unmarked_test = None
"""The id of the running test, if it lacks the `rig` marker."""

direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class RigUnavailable(Exception):
    """This machine cannot run the rig. Its tests skip, with this as the reason."""


def require_marker():
    """Every rig calls this as it starts, so that `-m "not rig"` never starts one."""
    assert unmarked_test is None, f"{unmarked_test} starts a rig, so it needs @pytest.mark.rig"


def _unused_ports():
    """Each xdist worker has ports of its own, all below those that the kernel hands out for port 0.

    So no other test takes a port between its choice and the start of its server, or while it has to stay closed.
    """
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    workers = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1"))
    ports = range(12_000 + worker, 32_000, workers)
    first = os.getpid() * 397 % len(ports)  # keeps two runs on one machine apart
    for port in itertools.cycle([*ports[first:], *ports[:first]]):
        with suppress(OSError):
            socket.create_server(("127.0.0.1", port)).close()
            yield port


_PORTS = _unused_ports()


def free_port():
    return next(_PORTS)


def free_ports(count):
    return [free_port() for _ in range(count)]


def wait_for_http(url, process, log, seconds=90):
    """Any answer counts, a refusal too."""
    deadline = time.monotonic() + seconds
    while process.poll() is None and time.monotonic() < deadline:
        try:
            direct.open(url, timeout=5).close()
            return
        except urllib.error.HTTPError:
            return
        except OSError:
            time.sleep(0.1)
    raise RuntimeError(f"{url} did not come up:\n{log.read_text(errors='replace')[-3000:]}")


def stop(process):
    process.terminate()
    try:
        process.wait(20)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
