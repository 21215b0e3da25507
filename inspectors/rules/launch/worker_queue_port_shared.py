"""Two FastDeploy servers on one host leave their worker queue on the same default port.

This is reported for two launches in one script, outside containers, that differ in their HTTP port.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import Setup
from inspectors.diagnosis.examples.features import fastdeploy
from inspectors.diagnosis.rule import POSSIBLE, Example, Problem, Subject, error, rule
from inspectors.facts.settings import Setting
from inspectors.facts.topics.containers import ContainerKey
from inspectors.facts.versions import Span

_PIN = "pip install fastdeploy-gpu==2.2.0\n"


@rule(
    runtimes=["fastdeploy"],
    versions=Span(before="2.3"),
    examples=[
        Example(_PIN + fastdeploy("--port 8180 &") + fastdeploy("--port 8280"), expect="ports 8180 and 8280"),
        Example(
            _PIN + fastdeploy("--port 8180 &") + fastdeploy("--port 8280 --engine-worker-queue-port 8282"), expect=None
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    port = _port_beside_default_queue(Setup.of(subject))
    if not port:
        return
    peers = [peer for peer in subject.deployment.peers if peer.runtime == subject.deployment.runtime]
    other_ports = [_port_beside_default_queue(Setup(peer, engine)) for peer in peers for engine in peer.engines]
    for other in other_ports:
        if other and other.text != port.text and other.evidence.is_above(port.evidence):
            yield error(
                certainty=POSSIBLE,
                title=f"The servers on ports {other.text} and {port.text} both leave their worker queue on the default "
                "port 8002",
                explanation="Up to 2.2 that port is fixed, so the second server to start on a host finds it in use.",
                fix="Give each server its own --engine-worker-queue-port, --cache-queue-port and --metrics-port.",
                evidence=[port, other],
            )
            return


def _port_beside_default_queue(setup: Setup) -> Setting | None:
    """The HTTP port of a launch that uses the host's default queue port."""
    if ContainerKey.IMAGE in setup.facts or not setup.lacks("engine_worker_queue_port"):
        return None
    return setup.written("port")
