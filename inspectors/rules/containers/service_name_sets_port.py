"""A Kubernetes Service's name overwrites the runtime's port variable.

For a Service called `vllm`, Kubernetes sets `VLLM_PORT=tcp://…` in every pod that starts later in its namespace. The
runtime expects a number there. A Service called `sglang` does the same to `SGLANG_PORT`.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.containers import container_of
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.examples.containers import pod
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, Wording, error, rule
from inspectors.facts.settings import Origin
from inspectors.facts.versions import Span

PORT_IS_A_SERVICE = Message(
    "with base 10: 'tcp://",
    Wording("_PORT 'tcp://", pattern=r"(?P<variable>\w+_PORT) 'tcp://"),
    "invalid int value: 'tcp://",
)
READS_PORT_VARIABLE = {"sglang": Span(), "vllm": Span()}
"""The runtimes that read a port from NAME_PORT, where NAME is their own name in capitals."""

_SERVICE = "---\napiVersion: v1\nkind: Service\nmetadata:\n  name: {}\n"


@rule(
    confirmed_by=[PORT_IS_A_SERVICE],
    examples=[
        Example(
            pod() + _SERVICE.format("vllm"), expect="A Kubernetes Service named vllm sets VLLM_PORT to a tcp:// address"
        ),
        Example(
            "ValueError: VLLM_PORT 'tcp://10.0.0.1:8000' appears to be a URI.",
            expect="A Kubernetes Service named vllm sets VLLM_PORT to a tcp:// address",
        ),
        Example(
            "ValueError: invalid literal for int() with base 10: 'tcp://10.0.0.1:8000'",
            expect="A Kubernetes Service sets the runtime's port variable to a tcp://",
        ),
        Example(pod() + _SERVICE.format("vllm-server"), expect=None),
        Example(pod() + "  enableServiceLinks: false\n" + _SERVICE.format("vllm"), expect=None),
        Example(pod("envFrom: [{configMapRef: {name: llm}}]") + _SERVICE.format("vllm"), expect=None),
        Example(pod("env: [{name: VLLM_PORT, value: '9000'}]") + _SERVICE.format("vllm"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    container = container_of(subject)
    runtime = subject.deployment.runtime if subject.has(READS_PORT_VARIABLE) else None
    variable = subject.field("variable") or (f"{runtime.upper()}_PORT" if runtime else None)
    service = next((each for each in container.service_links if each.value == runtime), None) if container else None
    if not subject.confirmed:
        if not (variable and container and service):
            return
        if container.unread_variables or subject.settings.get(variable, Origin.ENVIRONMENT):
            return
    title = "A Kubernetes Service sets the runtime's port variable to a tcp:// address"
    if variable:
        name = variable.removesuffix("_PORT").lower()
        title = f"A Kubernetes Service named {name} sets {variable} to a tcp:// address"
    at = container.lists.get("containers") if container else None
    yield error(
        certainty=LIKELY,
        title=title,
        explanation="Kubernetes gives each pod a NAME_PORT environment variable for every Service, and the runtime "
        "reads this one as a port number.",
        fix="Set enableServiceLinks: false in the pod's spec, or rename the Service.",
        evidence=[service and service.evidence],
        patch=Edit(at, r"\A( *)containers:[ ]*(\r?\n)", r"\1enableServiceLinks: false\2\g<0>") if at else None,
    )
