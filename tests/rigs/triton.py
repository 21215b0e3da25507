"""A real tritonserver, from NVIDIA's nvidia-pytriton wheel, with Python models and no GPU."""

import json
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import urllib.error
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from tests.rigs import ROOT, RigUnavailable, direct, free_ports, require_marker, stop, wait_for_http

VERSION = "2.51.0"
PYTHON = sysconfig.get_python_version()
VENV = ROOT / ".rig" / f"triton-{PYTHON}"
SITE = VENV / "lib" / f"python{PYTHON}" / "site-packages"
HOME = SITE / "pytriton" / "tritonserver"


def install():
    """In an environment of its own: the Python backend's stub needs NumPy 1."""
    stub = HOME / "backends" / "python" / "triton_python_backend_stub"
    if stub.exists():
        return
    if sys.platform != "linux" or sys.version_info >= (3, 13):
        raise RigUnavailable(
            f"the Triton wheel needs Linux and Python 3.12 or older, not {platform.platform()}, {PYTHON}"
        )
    if not list(Path(sysconfig.get_config_var("LIBDIR")).glob(f"libpython{PYTHON}.so*")):
        raise RigUnavailable(f"Triton's Python backend needs a shared libpython{PYTHON}")
    subprocess.run([sys.executable, "-m", "venv", VENV], check=True)
    command = [VENV / "bin" / "pip", "install", "-q", "--no-deps", "nvidia-pytriton==0.7.0", "numpy==1.26.4"]
    if (pip := subprocess.run(command, capture_output=True, text=True)).returncode:
        raise RigUnavailable(f"the Triton wheel did not install: {pip.stderr.strip().splitlines()[-1]}")
    built = HOME / "python_backend_stubs" / PYTHON / stub.name
    if not built.exists():
        raise RigUnavailable(f"the Triton wheel has no backend for Python {PYTHON}")
    Path(shutil.copy(built, stub)).chmod(0o755)


@dataclass
class Triton:
    http: str
    grpc: str
    metrics: str
    log: Path
    repository: Path
    process: subprocess.Popen

    def post(self, path, body):
        """The HTTP status."""
        try:
            with direct.open(urllib.request.Request(self.http + path, json.dumps(body).encode()), timeout=60) as reply:
                return reply.status
        except urllib.error.HTTPError as error:
            return error.code

    def ask(self, model, text="hello"):
        tensor = {"name": "text_input", "datatype": "BYTES", "shape": [1, 1], "data": [text]}
        return self.post(f"/v2/models/{model}/infer", {"inputs": [tensor]})

    def publish(self, **gauges):
        """Runs one iteration of `tensorrt_llm`, which leaves its gauges so until the next.

        They are `max`, `used`, `tokens_per`, `active`, `scheduled` and `iteration_counter`, which rises by itself;
        and `waiting` and `reused`, which old releases lack, and which are there only once they have been given.
        """
        assert self.ask("tensorrt_llm", json.dumps(gauges)) == 200


@contextmanager
def serve(folder, *flags, ports=None):
    require_marker()
    VENV.parent.mkdir(exist_ok=True)
    with FileLock(VENV.parent / "triton.lock"):  # Two workers may come here at once.
        install()
    repository, log = folder / "models", folder / "server.log"
    shutil.copytree(Path(__file__).with_name("models"), repository, dirs_exist_ok=True)
    (repository / "pipeline" / "1").mkdir(exist_ok=True)
    http, grpc, metrics = ports = ports or free_ports(3)
    command = [
        HOME / "bin" / "tritonserver",
        "--model-repository",
        repository,
        "--backend-directory",
        HOME / "backends",
    ]
    for service, port in zip(("http", "grpc", "metrics"), ports, strict=True):
        command += [f"--{service}-address", "127.0.0.1", f"--{service}-port", str(port)]
    command += [
        "--exit-on-error=false",
        "--exit-timeout-secs=5",
        f"--backend-config=python,shm-region-prefix-name=rig{http}_",
    ]
    environment = {name: value for name, value in os.environ.items() if name not in ("PYTHONHOME", "PYTHONPATH")}
    environment |= {
        "PATH": f"{VENV / 'bin'}:{os.environ['PATH']}",  # the stub finds its packages through the first python3
        "LD_LIBRARY_PATH": f"{sysconfig.get_config_var('LIBDIR')}:{SITE / 'nvidia_pytriton.libs'}",
        "PYTHONDONTWRITEBYTECODE": "1",
        "CUDA_VISIBLE_DEVICES": "",
    }
    with log.open("wb") as output:
        process = subprocess.Popen([*command, *flags], env=environment, stdout=output, stderr=subprocess.STDOUT)
    try:
        wait_for_http(f"http://127.0.0.1:{metrics}/metrics", process, log)  # the last port to open
        yield Triton(
            f"http://127.0.0.1:{http}",
            f"grpc://127.0.0.1:{grpc}",
            f"http://127.0.0.1:{metrics}/metrics",
            log,
            repository,
            process,
        )
    finally:
        stop(process)
        for region in Path("/dev/shm").glob(f"rig{http}_*"):  # a stub that crashed leaves its own
            region.unlink(missing_ok=True)
