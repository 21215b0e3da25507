"""The server listens only on the container's own loopback address.

Published ports, Services and probes all arrive on the container's network interface. SGLang and `trtllm-serve` listen
on loopback unless told otherwise.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.containers import container_of
from inspectors.diagnosis.examples.containers import docker_run, pod
from inspectors.diagnosis.rule import ERROR, LIKELY, WARNING, Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.containers import ContainerKey, Platform

_SGLANG = "python3 -m sglang.launch_server --model-path org/model"
_IMAGE = "lmsysorg/sglang:v0.5.5"


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            docker_run("--gpus all -p 30000:30000", _SGLANG, _IMAGE),
            expect="its container, so port 30000 cannot be reached from outside",
        ),
        Example(
            docker_run("--gpus all -p 8000:8000", "--model org/model --host 127.0.0.1"),
            expect="its container, so port 8000 cannot be reached from outside",
        ),
        Example(
            pod("ports: [{containerPort: 8000}]", arguments="--model, org/model, --host, localhost"),
            expect="The server listens on localhost inside its container",
        ),
        Example(docker_run("--gpus all -p 30000:30000", _SGLANG + " --host 0.0.0.0", _IMAGE), expect=None),
        Example(docker_run("--gpus all --network host", _SGLANG, _IMAGE), expect=None),
        Example(docker_run("--gpus all -p 127.0.0.1:8000:8000"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    container, host = container_of(subject), subject.facts.get(ContainerKey.LISTEN_HOST)
    if not container or not host or host.value not in ("127.0.0.1", "localhost", "::1") or container.host_network:
        return
    port = subject.facts.count(ContainerKey.LISTEN_PORT)
    exposed = [each.evidence for each in container.ports if each.inside == port]
    exposed += [each.evidence for each in container.probes if each.port == port]
    if exposed and container.whole and (host.standing.stated or not container.open_ended):
        yield Problem(
            severity=ERROR if container.direct and container.platform is not Platform.KUBERNETES else WARNING,
            certainty=LIKELY,
            title=f"The server listens on {host} inside its container, so port {port} cannot be reached from outside",
            explanation="A container's loopback address is its own. Connections from the host or the cluster are reset "
            "or refused.",
            fix=f"Set {subject.spell(ContainerKey.LISTEN_HOST)} to 0.0.0.0, and limit who may connect where the port "
            "is published.",
            evidence=[host, exposed[0]],
            patch=subject.set(ContainerKey.LISTEN_HOST, "0.0.0.0"),
        )
