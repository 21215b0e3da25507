"""Real process trees that look like a model server's: command lines, workers' titles and listening ports.

with stand_in.vllm(tmp_path, "org/model", workers=2) as server:
    scenario.set(FakeGpu({server.workers[0]: 20000}), FakeGpu({server.workers[1]: 20000}))
    server.kill(server.pid)  # its workers are now orphans
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.rigs import RigUnavailable, free_port, process_tree, require_marker

_IDLE = "#include <signal.h>\n#include <unistd.h>\nint main(void) { signal(SIGCHLD, SIG_IGN); for (;;) pause(); }"


def process(*argv, children=(), listens=(), env=None, cwd=None, cuda=True):
    """`listens` holds ports on 127.0.0.1, or (host, port) pairs. Nothing answers on them.

    With `cuda`, it seems to have the driver's library loaded.
    """
    listens = [("127.0.0.1", each) if isinstance(each, int) else each for each in listens]
    return {
        "argv": [*map(str, argv)],
        "children": children,
        "listens": listens,
        "env": env or {},
        "cwd": cwd and str(cwd),
        "cuda": cuda,
    }


class Tree:
    def __init__(self, pids):
        self.pids = pids
        """Each process before its children."""
        self.pid, self.workers, self.port = pids[0], pids[1:], None

    def kill(self, pid):
        assert pid in self.pids
        os.kill(pid, signal.SIGKILL)
        while Path(f"/proc/{pid}").exists():
            time.sleep(0.01)


@contextmanager
def start(folder, *trees, reaper="tini", within=(), sockets=()):
    """The trees run under a process named `reaper`, which adopts their orphans. `within` wraps them all."""
    require_marker()
    compiler, idle = shutil.which("cc") or shutil.which("gcc"), Path(folder) / "stand-in"
    if sys.platform != "linux" or not compiler:
        raise RigUnavailable("stand-in processes need Linux and a C compiler")
    if not idle.exists():
        subprocess.run([compiler, "-x", "c", "-o", idle, "-"], input=_IDLE, text=True, check=True)
        shutil.copy(idle, idle.with_name(process_tree.WITH_CUDA))
    command = [*within, sys.executable, "-I", process_tree.__file__, idle, json.dumps(process(reaper, children=trees))]
    with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True, pass_fds=sockets) as root:
        try:
            # The pipe closes during each one's exec, a moment before it has its new command line.
            pids = sorted(json.loads(line) for line in root.stdout)
            assert pids and pids[0][0] == [], "a stand-in did not start"
            while not all(Path(f"/proc/{pid}/cmdline").read_bytes() for _, pid in pids):
                time.sleep(0.002)
            yield Tree([pid for _, pid in pids[1:]])
        finally:
            with suppress(ProcessLookupError):
                os.killpg(root.pid, signal.SIGKILL)


@contextmanager
def vllm(folder, model="org/model", *flags, workers=1, port=None, mock=None, **options):
    """With a `mock` of servers.py, it shares that one's listening socket, and so seems to be what answers."""
    port, sockets = (mock.address().port, [mock.ports[0].fileno()]) if mock else (port or free_port(), [])
    ranks = [process(f"VLLM::Worker_TP{rank}") for rank in range(workers)] if workers > 1 else []
    core = process("VLLM::EngineCore", children=ranks)
    command = ("python3", "/opt/venv/bin/vllm", "serve", model, "--port", port, *flags)
    with start(
        folder, process(*command, children=[core], listens=[port] * (not mock), **options), sockets=sockets
    ) as tree:
        tree.workers, tree.port = tree.pids[-workers:], port
        yield tree
