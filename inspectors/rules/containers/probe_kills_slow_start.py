"""A Kubernetes probe restarts the server before it has finished starting.

The server answers nothing until it has downloaded and loaded the weights, compiled and captured its graphs, which
takes minutes. A liveness probe with no startup probe before it, or a short startup probe, kills it each time.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.containers import container_of
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.examples.containers import pod
from inspectors.diagnosis.rule import (
    ERROR,
    LIKELY,
    POSSIBLE,
    WARNING,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    error,
    rule,
)
from inspectors.diagnosis.symptoms.containers import PROBE_KILLED
from inspectors.facts.symptom import detail
from inspectors.facts.topics.containers import (
    ContainerTrait,
    Probe,
)

TERMINATED = Message("KeyboardInterrupt: terminated")

_TOO_SHORT = 60
_LIVENESS = "livenessProbe: {httpGet: {path: /health, port: 8000}, initialDelaySeconds: %d}"
_STARTUP = "startupProbe: {httpGet: {path: /health, port: 8000}, failureThreshold: 180}"
_KILLING = "Normal  Killing  kubelet  Container llm failed liveness probe, will be restarted"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(pod(_LIVENESS % 10), expect="The liveness probe kills the container after about 40 seconds"),
        Example(
            pod("livenessProbe:", "  periodSeconds: 5", "  httpGet:", "    path: /health", "    port: 8000"),
            expect="The liveness probe kills the container after about 15 seconds",
        ),
        Example(_KILLING, expect="The liveness probe kills the container, before the model has loaded"),
        Example(
            pod(_LIVENESS % 120) + "---\nKeyboardInterrupt: terminated",
            expect="The liveness probe kills the container after about 150 seconds",
        ),
        Example(
            "INFO:     Application startup complete.\n" + _KILLING,
            expect="Kubernetes restarted the server because its liveness probe failed",
        ),
        Example(pod(_LIVENESS % 300), expect=None),
        Example(pod(_LIVENESS % 10, _STARTUP), expect=None),
    ],
    sources=["https://github.com/vllm-project/vllm/issues/17386", "https://github.com/kserve/kserve/issues/5062"],
)
def check(subject: Subject) -> Iterator[Problem]:
    container, started = container_of(subject), subject.started
    killed, stopped = subject.symptoms(PROBE_KILLED), subject.symptoms(TERMINATED)
    probe = next((each for each in container.probes if each.kind != "readinessProbe"), None) if container else None
    kind = detail(killed, "probe") or (probe.kind.removesuffix("Probe") if probe else "startup or liveness")
    is_short = probe and probe.patience <= _TOO_SHORT and subject.has(ContainerTrait.NEEDS_A_GPU) and not started
    if killed and started and kind == "liveness":
        yield error(
            certainty=LIKELY,
            title="Kubernetes restarted the server because its liveness probe failed",
            explanation="A busy server can take longer to answer than the probe's timeout, which is 1 second by "
            "default.",
            fix="Raise the livenessProbe's timeoutSeconds to 10 and its failureThreshold to 6, and add a startupProbe "
            "for the time that loading takes.",
            evidence=[*killed, probe and probe.evidence],
        )
    elif killed or stopped or is_short:
        after = f" after about {probe.patience} seconds" if probe else ""
        is_plain, tries = not (killed or probe), max(180, probe.patience // 5 if probe else 0)
        yield Problem(
            severity=ERROR if killed or stopped else WARNING,
            certainty=POSSIBLE if is_plain else LIKELY,
            title="The server was sent SIGTERM while it was starting, as a failed Kubernetes probe does"
            if is_plain
            else f"The {kind} probe kills the container{after}, before the model has loaded",
            explanation="The server answers no health check until it has loaded and compiled the model, which takes "
            "minutes. Each restart begins again.",
            fix="Give the container a startupProbe on the server's health route, with periodSeconds: 10 and "
            f"failureThreshold: {tries}. The liveness probe waits until that has passed.",
            evidence=[*killed, *stopped, probe and probe.evidence],
            patch=_add_startup_probe(probe, tries) if probe and probe.kind == "livenessProbe" else None,
        )


def _add_startup_probe(liveness: Probe, tries: int) -> Edit:
    """It makes the same check as the liveness probe."""

    def insert(found: re.Match[str]) -> str:
        outer, inner, end = found["outer"], found["inner"], found["end"]
        check = re.sub(rf"(?m)^{inner}(?:initialDelaySeconds|periodSeconds|failureThreshold):.*\n", "", found["body"])
        timing = f"{inner}periodSeconds: 10{end}{inner}failureThreshold: {tries}{end}"
        return f"{outer}startupProbe:{end}{check}{timing}{found[0]}"

    body = r"(?=(?P<inner>(?P=outer) +)\w)(?P<body>(?:(?P=inner).*\n)++)(?!(?: *+(?:#.*+|\r)?\n)*+(?P=inner))"
    return Edit(liveness.evidence, rf"(?m)\A(?P<outer> +)livenessProbe: *(?P<end>\r?\n){body}", insert, lines=40)
