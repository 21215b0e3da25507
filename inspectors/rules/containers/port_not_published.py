"""The container publishes or probes another port than the one that the server listens on.

The server starts and looks healthy, but connections are reset or refused. In Kubernetes the pod never becomes ready.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.containers import container_of
from inspectors.diagnosis.examples.containers import compose, docker_run, pod
from inspectors.diagnosis.rule import ERROR, LIKELY, WARNING, Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.containers import ContainerKey, Platform

_SGLANG = "python3 -m sglang.launch_server --model-path org/model --host 0.0.0.0"


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            docker_run("--gpus all -p 8080:8080"),
            expect="The server listens on port 8000, but the container publishes port 8080",
        ),
        Example(
            docker_run("--gpus all -p 8000:8000", _SGLANG, "lmsysorg/sglang:v0.5.5"),
            expect="The server listens on port 30000",
        ),
        Example(
            compose("gpus: all", "command: --model org/model --port 9000", "ports: ['8000:8000']"),
            expect="The server listens on port 9000, but the container publishes port 8000",
        ),
        Example(
            pod("readinessProbe: {httpGet: {path: /health, port: 8080}}", arguments="'--model', org/model"),
            expect="The server listens on port 8000, but the container probes port 8080",
        ),
        Example(docker_run("--gpus all -p 8080:8000"), expect=None),
        Example(docker_run("--gpus all --network host -p 8080:8080"), expect=None),
        Example(docker_run("--gpus all -p 8080:8080", "--config /c.yaml"), expect=None),
        Example(compose("gpus: all", "command: --model org/model --port 9000"), expect=None),
        Example(pod("readinessProbe: {httpGet: {path: /health, port: 8000}}"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    container, fact = container_of(subject), subject.facts.get(ContainerKey.LISTEN_PORT)
    if not container or not container.whole or not container.direct or not fact or not fact.value:
        return
    own = fact.value
    if container.platform is Platform.KUBERNETES:
        used = [(probe.port, probe.evidence) for probe in container.probes if probe.port]
        verb, alternative = "probes", f"probe port {own}"
        effect = "The probe can never pass, so the pod is not ready or is restarted."
    else:
        used = [] if container.host_network else [(port.inside, port.evidence) for port in container.ports]
        verb, alternative = "publishes", f"map the host's port to {own} (HOST_PORT:{own})"
        effect = "Nothing listens behind the published port, so connections from the host are reset or refused."
    if not used or any(port == own for port, _ in used) or (not fact.standing.stated and container.open_ended):
        return
    port, written_at = used[0]
    yield Problem(
        severity=ERROR if container.stock else WARNING,
        certainty=LIKELY,
        title=f"The server listens on port {own}, but the container {verb} port {port}",
        explanation=effect,
        fix=f"Set {subject.spell(ContainerKey.LISTEN_PORT)} to {port}, or {alternative}.",
        evidence=[written_at, fact, container.evidence],
        patch=subject.set(ContainerKey.LISTEN_PORT, port),
    )
