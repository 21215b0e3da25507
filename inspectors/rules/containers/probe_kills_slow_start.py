"""A Kubernetes probe restarts the server before it has finished starting.

The server answers nothing until it has downloaded and loaded the weights, compiled and captured its graphs, which
takes minutes. A liveness probe with no startup probe before it, or a short startup probe, kills it each time.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.containers import container_of
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.examples.containers import pod
from inspectors.diagnosis.rule import ERROR, LIKELY, POSSIBLE, WARNING, Alarm, Scope, Subject, rule
from inspectors.facts.symptom import detail
from inspectors.facts.topics.containers import (
    ContainerSign,
    ContainerTrait,
    Probe,
)

_TOO_SHORT = 60
_LIVENESS = "livenessProbe: {httpGet: {path: /health, port: 8000}, initialDelaySeconds: %d}"
_STARTUP = "startupProbe: {httpGet: {path: /health, port: 8000}, failureThreshold: 180}"
_KILLING = "Normal  Killing  kubelet  Container llm failed liveness probe, will be restarted"


@rule(
    Scope.DEPLOYMENT,
    fires=[
        pod(_LIVENESS % 10),
        pod("livenessProbe:", "  periodSeconds: 5", "  httpGet:", "    path: /health", "    port: 8000"),
        _KILLING,
        pod(_LIVENESS % 120) + "---\nKeyboardInterrupt: terminated",
        "INFO:     Application startup complete.\n" + _KILLING,
    ],
    silent=[pod(_LIVENESS % 300), pod(_LIVENESS % 10, _STARTUP)],
    sources=["https://github.com/vllm-project/vllm/issues/17386", "https://github.com/kserve/kserve/issues/5062"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    container, started = container_of(subject), subject.started
    killed, stopped = subject.symptoms(ContainerSign.PROBE_KILLED), subject.symptoms(ContainerSign.TERMINATED)
    probe = next((each for each in container.probes if each.kind != "readinessProbe"), None) if container else None
    kind = detail(killed, "probe") or (probe.kind.removesuffix("Probe") if probe else "startup or liveness")
    is_short = probe and probe.patience <= _TOO_SHORT and subject.has(ContainerTrait.NEEDS_A_GPU) and not started
    if killed and started and kind == "liveness":
        yield Alarm(
            ERROR,
            LIKELY,
            "Kubernetes restarted the server because its liveness probe failed",
            "A busy server can take longer to answer than the probe's timeout, which is 1 second by default.",
            "Raise the livenessProbe's timeoutSeconds to 10 and its failureThreshold to 6, and add a startupProbe "
            "for the time that loading takes.",
            [*killed, probe and probe.evidence],
        )
    elif killed or stopped or is_short:
        after = f" after about {probe.patience} seconds" if probe else ""
        is_plain, tries = not (killed or probe), max(180, probe.patience // 5 if probe else 0)
        yield Alarm(
            ERROR if killed or stopped else WARNING,
            POSSIBLE if is_plain else LIKELY,
            "The server was sent SIGTERM while it was starting, as a failed Kubernetes probe does"
            if is_plain
            else f"The {kind} probe kills the container{after}, before the model has loaded",
            "The server answers no health check until it has loaded and compiled the model, which takes minutes. "
            "Each restart begins again.",
            "Give the container a startupProbe on the server's health route, with periodSeconds: 10 and "
            f"failureThreshold: {tries}. The liveness probe waits until that has passed.",
            [*killed, *stopped, probe and probe.evidence],
            _add_startup_probe(probe, tries) if probe and probe.kind == "livenessProbe" else None,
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
