"""A Kubernetes Service's name overwrites the runtime's port variable.

For a Service called `vllm`, Kubernetes sets `VLLM_PORT=tcp://…` in every pod that starts later in its namespace. The
runtime expects a number there. A Service called `sglang` does the same to `SGLANG_PORT`.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.containers import container_of
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.examples.containers import pod
from inspectors.diagnosis.rule import CERTAIN, ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.settings import Origin
from inspectors.facts.symptom import detail
from inspectors.facts.topics.containers import (
    ContainerSign,
    ContainerTrait,
)

_SERVICE = "---\napiVersion: v1\nkind: Service\nmetadata:\n  name: {}\n"


@rule(
    Scope.DEPLOYMENT,
    fires=[
        pod() + _SERVICE.format("vllm"),
        "ValueError: VLLM_PORT 'tcp://10.0.0.1:8000' appears to be a URI.",
        "ValueError: invalid literal for int() with base 10: 'tcp://10.0.0.1:8000'",
    ],
    silent=[
        pod() + _SERVICE.format("vllm-server"),
        pod() + "  enableServiceLinks: false\n" + _SERVICE.format("vllm"),
        pod("envFrom: [{configMapRef: {name: llm}}]") + _SERVICE.format("vllm"),
        pod("env: [{name: VLLM_PORT, value: '9000'}]") + _SERVICE.format("vllm"),
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    container, seen = container_of(subject), subject.symptoms(ContainerSign.PORT_IS_A_SERVICE)
    runtime = subject.deployment.runtime if subject.has(ContainerTrait.READS_PORT_VARIABLE) else None
    variable = detail(seen, "variable") or (f"{runtime.upper()}_PORT" if runtime else None)
    is_open = runtime and variable and not subject.settings.get(variable, Origin.ENVIRONMENT)
    is_open = is_open and not (container and container.unread_variables)
    service = next((each for each in container.service_links if each.value == runtime), None) if container else None
    if not (seen or (service and is_open and not subject.started)):
        return
    at = container.lists.get("containers") if container else None
    yield Alarm(
        ERROR,
        CERTAIN if seen else LIKELY,
        f"A Kubernetes Service named {variable.removesuffix('_PORT').lower()} sets {variable} to a tcp:// address"
        if variable
        else "A Kubernetes Service sets the runtime's port variable to a tcp:// address",
        "Kubernetes gives each pod a NAME_PORT environment variable for every Service, and the runtime reads this one "
        "as a port number.",
        "Set enableServiceLinks: false in the pod's spec, or rename the Service.",
        [*seen, service and service.evidence],
        Edit(at, r"\A( *)containers:[ ]*(\r?\n)", r"\1enableServiceLinks: false\2\g<0>") if at else None,
    )
