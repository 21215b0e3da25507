"""A Kubernetes probe restarts the server before it has finished starting.

The server answers nothing until it has downloaded and loaded the weights, compiled and captured its graphs, which
takes minutes. A liveness probe with no startup probe before it, or a short startup probe, kills it each time.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.containers import NEEDS_A_GPU, container_of, killing_probe
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.examples.containers import pod
from inspectors.diagnosis.rule import ERROR, LIKELY, POSSIBLE, WARNING, Example, Message, Problem, Scope, Subject, rule
from inspectors.diagnosis.symptoms.containers import PROBE_KILLED
from inspectors.facts.symptom import detail
from inspectors.facts.topics.containers import Probe

TERMINATED = Message("KeyboardInterrupt: terminated")

_SHORTEST_START_SECONDS = 60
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
        Example("KeyboardInterrupt: terminated", expect="sent SIGTERM while it was starting"),
        Example("INFO:     Application startup complete.\n" + _KILLING, expect=None),
        Example(pod(_LIVENESS % 300), expect=None),
        Example(pod(_LIVENESS % 10, _STARTUP), expect=None),
    ],
    sources=["https://github.com/vllm-project/vllm/issues/17386", "https://github.com/kserve/kserve/issues/5062"],
)
def check(subject: Subject) -> Iterator[Problem]:
    probe = killing_probe(container_of(subject))
    killed, stopped = subject.symptoms(PROBE_KILLED), subject.symptoms(TERMINATED)
    if subject.started and detail(killed, "probe") == "liveness":
        return
    is_short = probe and probe.patience <= _SHORTEST_START_SECONDS and subject.has(NEEDS_A_GPU) and not subject.started
    if not (killed or stopped or is_short):
        return
    kind, tries = detail(killed, "probe"), 180
    if probe:
        kind, tries = kind or probe.kind.removesuffix("Probe"), max(tries, probe.patience // 5)
        title = (
            f"The {kind} probe kills the container after about {probe.patience} seconds, before the model has loaded"
        )
    elif killed:
        title = f"The {kind} probe kills the container, before the model has loaded"
    else:
        title = "The server was sent SIGTERM while it was starting, as a failed Kubernetes probe does"
    yield Problem(
        severity=ERROR if killed or stopped else WARNING,
        certainty=LIKELY if killed or probe else POSSIBLE,
        title=title,
        explanation="The server answers no health check until it has loaded and compiled the model, which takes "
        "minutes. Each restart begins again.",
        fix="Give the container a startupProbe on the server's health route, with periodSeconds: 10 and "
        f"failureThreshold: {tries}. The liveness probe waits until that has passed.",
        evidence=[*killed, *stopped, probe and probe.evidence],
        patch=_add_startup_probe(probe, tries) if probe and probe.kind == "livenessProbe" else None,
    )


def _add_startup_probe(liveness: Probe, tries: int) -> Edit:
    """The new probe makes the same check as the liveness probe."""

    def insert(found: re.Match[str]) -> str:
        outer, inner, end = found["outer"], found["inner"], found["end"]
        check = re.sub(rf"(?m)^{inner}(?:initialDelaySeconds|periodSeconds|failureThreshold):.*\n", "", found["body"])
        timing = f"{inner}periodSeconds: 10{end}{inner}failureThreshold: {tries}{end}"
        return f"{outer}startupProbe:{end}{check}{timing}{found[0]}"

    body = r"(?=(?P<inner>(?P=outer) +)\w)(?P<body>(?:(?P=inner).*\n)++)(?!(?: *+(?:#.*+|\r)?\n)*+(?P=inner))"
    return Edit(liveness.evidence, rf"(?m)\A(?P<outer> +)livenessProbe: *(?P<end>\r?\n){body}", insert, lines=40)
