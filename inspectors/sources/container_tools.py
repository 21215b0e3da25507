"""Asks the user's own `docker` or `kubectl` about one container or pod. Only verbs that read are ever run."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import suppress

from inspectors.facts.errors import InputError
from inspectors.facts.safe_text import shorten
from inspectors.facts.units import MIB

MAX_ANSWER_BYTES = 16 * MIB
MIN_SECONDS = 10.0
"""`kubectl` may have to log in first, which takes longer than a server does to answer."""
LOG_TIMEOUT_FACTOR = 12
"""Reading a log may take this many times as long as any other call."""

_CONTAINER = re.compile(r"[A-Za-z0-9][\w.-]{0,252}", re.ASCII)
_KUBERNETES_NAME = re.compile(r"[a-z0-9][a-z0-9.-]{0,252}")
_REFUSALS = (
    (r"no such (?:container|object)", "there is no such container; docker ps -a lists them"),
    (r"permission denied while trying to connect", "this user has no permission to use the Docker daemon"),
    (r"cannot connect to the docker daemon|failed to connect to the docker api", "the Docker daemon is not running"),
    (r"\(notfound\)", "there is no such pod in that namespace; kubectl get pods -A lists them"),
    (r"\(forbidden\)", "your Kubernetes account has no permission to read it"),
    (r"unauthorized|must be logged in", "kubectl is not logged in to the cluster"),
    (r"connection to the server .* was refused|unable to connect to the server", "kubectl cannot reach the cluster"),
)


class Docker:
    def __init__(self, name: str, timeout: float) -> None:
        if not _CONTAINER.fullmatch(name):
            raise InputError("write docker://NAME, with a container's name or id")
        self._name, self._seconds = name, max(timeout, MIN_SECONDS)

    def spec(self) -> bytes:
        return _whole(_run(["docker", "inspect", "--type", "container", self._name], self._seconds))

    def log(self) -> Iterator[bytes]:
        return _run(["docker", "logs", self._name], self._seconds * LOG_TIMEOUT_FACTOR, with_errors=True)


class Pod:
    def __init__(self, path: str, timeout: float) -> None:
        namespace, _, self._name = path.partition("/")
        if not (_KUBERNETES_NAME.fullmatch(namespace) and _KUBERNETES_NAME.fullmatch(self._name)):
            raise InputError("write k8s://NAMESPACE/POD, with both names in lower case")
        self._namespace, self._seconds = f"--namespace={namespace}", max(timeout, MIN_SECONDS)

    def spec(self) -> bytes:
        return _whole(_run(["kubectl", "get", "pod", self._name, self._namespace, "--output=json"], self._seconds))

    def events(self) -> bytes:
        own = f"--field-selector=involvedObject.kind=Pod,involvedObject.name={self._name}"
        columns = "--output=custom-columns=TYPE:.type,REASON:.reason,MESSAGE:.message"
        return _whole(_run(["kubectl", "get", "events", self._namespace, own, columns], self._seconds))

    def log(self, container: str, previous: bool) -> Iterator[bytes]:
        if not _KUBERNETES_NAME.fullmatch(container):
            raise InputError("its container's name is not a valid one")
        command = ["kubectl", "logs", self._name, self._namespace, f"--container={container}"]
        if previous:
            command.append("--previous")
        yield from _run(command, self._seconds * LOG_TIMEOUT_FACTOR)


def _whole(parts: Iterator[bytes]) -> bytes:
    answer = bytearray()
    for part in parts:
        if len(answer := answer + part) > MAX_ANSWER_BYTES:
            raise InputError(f"the answer is larger than {MAX_ANSWER_BYTES // MIB} MiB, which is the limit")
    return bytes(answer)


def _run(command: list[str], seconds: float, with_errors: bool = False) -> Iterator[bytes]:
    """Its output, as it comes. Raises InputError, possibly after some of that."""
    if not (program := shutil.which(command[0])):
        raise InputError(f"{command[0]} is not installed, or not on the PATH")
    with tempfile.TemporaryFile() as errors:
        try:
            process = subprocess.Popen(
                [program, *command[1:]],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT if with_errors else errors,
                start_new_session=True,
            )
        except OSError as error:
            raise InputError(f"{command[0]} could not be run: {error.strerror}") from None
        late, last = threading.Event(), b""

        def stop() -> None:
            late.set()
            _end(process)

        timer = threading.Timer(seconds, stop)
        timer.daemon = True
        timer.start()
        try:
            assert process.stdout
            with process.stdout:
                while part := process.stdout.read(MIB):
                    last = part[-2000:]
                    # A short last piece may be the client's own complaint, which is no part of the log.
                    if len(part) == MIB or process.wait() == 0 or late.is_set():
                        yield part
            process.wait()
        finally:
            timer.cancel()
            if process.returncode is None:
                _end(process)
                process.wait()
        if late.is_set():
            raise InputError(f"{command[0]} did not finish within {seconds:g} seconds; raise --timeout")
        if process.returncode:
            errors.seek(0)
            raise InputError(_refusal(command[0], (errors.read(MIB) or last).decode(errors="replace")))


def _end(process: subprocess.Popen[bytes]) -> None:
    """Kills its children too: one such as a login helper would keep the pipe open."""
    with suppress(OSError):
        if hasattr(os, "killpg"):
            os.killpg(process.pid, signal.SIGKILL)
        else:
            process.kill()


def _refusal(program: str, said: str) -> str:
    last = shorten(said.strip().rpartition("\n")[2], 200)
    known = (message for pattern, message in _REFUSALS if re.search(pattern, last.lower()))
    return next(known, f"{program} failed: {last or 'it gave no reason'}")
