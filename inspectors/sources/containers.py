"""`docker://NAME` and `k8s://NAMESPACE/POD` as sources: the spec, how it ended, and its logs."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace

from inspectors.facts.errors import InputError
from inspectors.facts.report import Source, Status
from inspectors.facts.safe_text import safe
from inspectors.facts.topics.containers import Container
from inspectors.formats.containers.kubernetes import failed_init
from inspectors.formats.containers.spec import Node
from inspectors.formats.json_text import whole_document
from inspectors.formats.limits import over_limit
from inspectors.formats.streams import stream_of
from inspectors.sources.container_tools import Docker, Pod
from inspectors.sources.inputs import Inputs, failed
from inspectors.sources.streams import read_bytes, read_stream

DOCKER, KUBERNETES = "docker://", "k8s://"
MAX_LOGS = 8


def is_container(source: str) -> bool:
    return source.startswith((DOCKER, KUBERNETES))


def read_container(source: str, timeout: float) -> Inputs:
    """Never raises. There is no file to patch, so no original is kept."""
    name = safe(source.rstrip("/"))
    try:
        if source.startswith(DOCKER):
            docker = Docker(source.removeprefix(DOCKER).rstrip("/"), timeout)
            inputs = read_bytes(f"{name}/spec", docker.spec()) + _read_log(f"{name}/log", [docker.log()])
        else:
            inputs = _read_pod(name, Pod(source.removeprefix(KUBERNETES).rstrip("/"), timeout))
    except InputError as error:
        return failed(safe(source), str(error), "container")
    return Inputs(inputs.sources, inputs.readings)


def _read_pod(name: str, pod: Pod) -> Inputs:
    spec = pod.spec()
    try:
        root = Node(whole_document(name, json.loads(spec)))
    except (ValueError, RecursionError):
        raise InputError("kubectl's answer is not JSON") from None
    inputs = read_bytes(f"{name}/spec", spec)
    records = (record for reading in inputs.readings for record in reading.records)
    servers = {(record.name or "").rpartition("/")[2] for record in records if isinstance(record, Container)}
    statuses = list(root.at("status", "containerStatuses").children)
    statuses = [each for each in statuses if each.at("name").text in servers] or statuses
    if init := failed_init(root):  # the others have never run
        statuses = [
            each for each in root.at("status", "initContainerStatuses").children if each.at("name").text == init.name
        ]
    if len(statuses) > MAX_LOGS:
        inputs += Inputs([Source(name, "container", Status.PARTIAL, over_limit(MAX_LOGS, "containers' logs").message)])
    for status in statuses[:MAX_LOGS]:
        container, logs = status.at("name").text, []
        if status.at("lastState", "terminated"):
            logs.append(pod.log(container, previous=True))
        if not status.at("state", "waiting"):  # a container that waits to restart has no current log
            logs.append(pod.log(container, previous=False))
        if logs:
            inputs += _read_log(f"{name}/{container}/log", logs)
    try:
        return inputs + read_bytes(f"{name}/events", pod.events(), named=False)
    except InputError as error:
        return inputs + failed(f"{name}/events", str(error), "log")


def _read_log(name: str, logs: Iterable[Iterator[bytes]]) -> Inputs:
    """Successive starts are read as one log. One that breaks off keeps what came before."""
    problems: list[str] = []
    inputs = read_stream(name, stream_of(_joined(logs, problems)), named=False)
    if not problems:
        return inputs
    if not inputs.readings:
        return failed(name, problems[-1], "log")
    message = f"{problems[-1]}; the rest was read"
    return Inputs([replace(each, status=Status.PARTIAL, message=message) for each in inputs.sources], inputs.readings)


def _joined(logs: Iterable[Iterator[bytes]], problems: list[str]) -> Iterator[bytes]:
    for log in logs:
        part = b"\n"
        try:
            for part in log:
                yield part
        except InputError as error:
            problems.append(str(error))
        if not part.endswith(b"\n"):
            yield b"\n"
