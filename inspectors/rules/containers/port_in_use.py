"""The port is taken, by another process or by another of these servers.

Before launch this is found for two Compose services that publish one port, and for two servers that one script runs at
the same time. A server also opens ports for its own workers, which can clash in the same way.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.containers import container_of
from inspectors.diagnosis.context.failures import failures_matching
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.containers import compose
from inspectors.diagnosis.rule import (
    ERROR,
    LIKELY,
    WARNING,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    error,
    info,
    rule,
)
from inspectors.facts.fact import Evidence
from inspectors.facts.symptom import Symptom, detail
from inspectors.facts.topics.containers import Background, ContainerKey, Platform

PORT_IN_USE = Message(
    Wording(
        " is already in use.",
        pattern=r"arameter `(?P<setting>\w+)`:(?P<port>\d+) is already in use",
        runtime="fastdeploy",
    ),
    Wording(" is not available in ", pattern=r"(?P<setting>\w+) at (?P<port>\d+) is not available in \d+ seconds"),
    Wording("' already in use", pattern=r"Socket '[^']*:(?P<port>\d+)' already in use", runtime="triton"),
    Wording("ddress already in use", pattern=r"""(?:A|(?:^|[:\]] )a)ddress already in use(?![\"']|\. Retrying)"""),
    "port is already allocated",
    "The server socket has failed to listen on any local network address",
)

_PORT = re.compile(r"(?:port[ :]+|(?:\d\.\d+|\]|localhost|\*|::):|', )(\d{2,5})\b(?!\]|:\d)")
_SECOND = "  other:\n    image: vllm/vllm-openai:v0.10.2\n    command: --model org/other\n    ports: ['{}:8000']\n"
_FIRST = compose("command: --model org/model", "ports: ['8000:8000']")


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "vllm serve org/model\nINFO 01-01 10:00:00 [api_server.py:1] vLLM API server version 0.10.0\nOSError: "
            "[Errno 98] Address already in use\nINFO:     Application startup complete.",
            expect="the server started all the same",
        ),
        Example(
            "vllm serve org/model --port 8001\nOSError: [Errno 98] Address already in use",
            expect="choose a free port with --port",
        ),
        Example(
            "Error response from daemon: driver failed programming: Bind for 0.0.0.0:8000 failed: port is already "
            "allocated",
            expect="Port 8000 is already in use",
        ),
        Example(
            triton_log("failed to start GRPC service: Unavailable - Socket '0.0.0.0:8001' already in use"),
            expect="choose free ports with --http-port",
        ),
        Example(
            "Exception: The parameter `engine_worker_queue_port`:8002 is already in use.",
            expect="Port 8002 is already in use",
        ),
        Example("ValueError: rpc_port at 30235 is not available in 30 seconds.", expect="Port 30235 is already in use"),
        Example(
            "DistNetworkError: The server socket has failed to listen on any local network address. port: 29500, "
            "EADDRINUSE",
            expect="Port 29500 is already in use",
        ),
        Example(_FIRST + _SECOND.format(8000), expect="Two servers both take port 8000"),
        Example(
            "vllm serve org/a --max-model-len 4096 &\nvllm serve org/b --max-model-len 4096 &\n",
            expect="Two servers both take port 8000",
        ),
        Example("vllm serve org/model\nINFO Port 5570 is already in use, trying port 5571", expect=None),
        Example(_FIRST + _SECOND.format(8001), expect=None),
        Example("vllm serve org/a --port 8000 &\nvllm serve org/b --port 8001 &\n", expect=None),
        Example("vllm serve org/a --port 8000 &\nwait\nvllm serve org/b --port 8000 &\n", expect=None),
        Example("vllm serve org/a --port 8000 &\nkill $!\nvllm serve org/b --port 8000 &\n", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen = subject.symptoms(PORT_IN_USE)
    if fatal := [each for each in seen if not each.survived]:
        yield _logged(subject, fatal)
        return
    if seen:
        yield info(
            title="A port was in use, and the server started all the same",
            explanation="It went on without that port, or took another.",
            fix="There is nothing to change while the server answers.",
            evidence=seen,
        )
    if not subject.started:
        yield from _predict(subject)


def _logged(subject: Subject, seen: list[Symptom]) -> Problem:
    text, own = " ".join(each.evidence.text for each in seen), subject.facts.get(ContainerKey.LISTEN_PORT)
    is_worker_port = re.search(r"server socket|EADDRINUSE|ZMQError", text) is not None
    port = detail(seen, "port")
    if not port and (quoted := _PORT.search(" ".join(each.details.get("message", "") for each in seen))):
        port = quoted[1]
    if not port and own and own.value and not is_worker_port:
        port = str(own.value)
    if setting := detail(seen, "setting"):
        change = f"give each server its own {setting}, and its own value for every other port setting"
    elif is_worker_port:
        change = "give each server its own port for its workers (MASTER_PORT, VLLM_PORT, --nccl-port)"
    elif "Socket '" in text or subject.deployment.host:
        change = "choose free ports with --http-port, --grpc-port and --metrics-port"
    elif "daemon" in text:
        change = "publish another host port with -p"
    else:
        change = "choose a free port with --port"
    return error(
        title=f"Port {port} is already in use" if port else "A port that the server needs is already in use",
        explanation="Another process listens there: often a second server, or what is left of an earlier start.",
        fix=f"Find it with ss -ltnp or docker ps and stop it, or {change}.",
        evidence=[*seen, own if own and str(own.value) == str(port) else None],
        folds=failures_matching(subject, "failed to start (?:HTTP|GRPC|Metrics)"),
    )


def _ports(subject: Subject) -> dict[tuple[str, str], Evidence]:
    """By file and host port: the line on which the server takes that port."""
    container = container_of(subject)
    if container and container.platform is Platform.COMPOSE:
        fixed = (port for port in container.ports if port.outside and re.search(r"(?<![\w$])[1-9]\d*$", port.outside))
        return {(port.evidence.source, port.outside or ""): port.evidence for port in fixed}
    facts = subject.with_first_engine().facts
    port, host = facts.count(ContainerKey.LISTEN_PORT), facts.stated(ContainerKey.LISTEN_HOST)
    name = f"{host}:{port}" if host and host.value != "0.0.0.0" else str(port)
    return {(each.evidence.source, name): each.evidence for each in subject.records(Background) if port}


def _predict(subject: Subject) -> Iterator[Problem]:
    others = (_ports(Subject(peer)) for peer in subject.deployment.peers)
    for taken in others:
        for place, at in _ports(subject).items():
            if (first := taken.get(place)) and (first.line or 0) < (at.line or 0):
                yield Problem(
                    severity=ERROR if container_of(subject) else WARNING,
                    certainty=LIKELY,
                    title=f"Two servers both take port {place[1]}",
                    explanation="The second one fails with 'address already in use', or shares the port and gets some "
                    "of the first one's requests.",
                    fix="Give each its own port on the host: the left half of ports in Compose, or else --port.",
                    evidence=[first, at],
                )
                return
