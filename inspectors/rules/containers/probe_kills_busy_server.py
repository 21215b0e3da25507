"""A Kubernetes liveness probe restarts a server that had started.

A server under load can take longer to answer its health route than the probe waits.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.containers import container_of, killing_probe
from inspectors.diagnosis.context.failures import failures_matching
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.containers import PROBE_KILLED
from inspectors.facts.symptom import detail

_KILLING = "Normal  Killing  kubelet  Container llm failed liveness probe, will be restarted"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example("INFO:     Application startup complete.\n" + _KILLING, expect="timeoutSeconds to 10"),
        Example(_KILLING, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    killed = subject.symptoms(PROBE_KILLED)
    if not subject.started or detail(killed, "probe") != "liveness":
        return
    probe = killing_probe(container_of(subject))
    yield error(
        certainty=LIKELY,
        title="Kubernetes restarted the server because its liveness probe failed",
        explanation="A busy server can take longer to answer than the probe's timeout, which is 1 second by default.",
        fix="Raise the livenessProbe's timeoutSeconds to 10 and its failureThreshold to 6, and add a startupProbe "
        "for the time that loading takes.",
        evidence=[*killed, probe and probe.evidence],
        folds=failures_matching(subject, "KeyboardInterrupt: terminated"),
    )
