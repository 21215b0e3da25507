"""An init container fails, so Kubernetes never starts the server's container.

The server has no log then. The reason is in the init container's log, which `k8s://NAMESPACE/POD` reads.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.containers import container_of
from inspectors.diagnosis.examples.containers import pod
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.containers import CONTAINER_OOM_KILLED
from inspectors.facts.safe_text import shorten
from inspectors.facts.symptom import Sign

_STATUS = "status:\n  initContainerStatuses:\n    - name: check\n      state: {terminated: {exitCode: %d}}\n"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(pod() + (_STATUS % 137).replace("137", "137, reason: OOMKilled"), expect="'check' was OOM-killed"),
        Example(pod() + _STATUS % 1, expect="The init container 'check' exited with code 1"),
        Example(pod() + _STATUS % 0, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    container = container_of(subject)
    if not (container and (init := container.failed_init)):
        return
    name, folds = shorten(init.name, 80), subject.symptoms(Sign.ERROR, Sign.FOLLOW_ON)
    if init.exit.reason == "OOMKilled":
        ending, fix = "was OOM-killed", "Raise that init container's own resources.limits.memory."
        folds += subject.symptoms(CONTAINER_OOM_KILLED)
    else:
        ending = f"exited with code {init.exit.code}"
        fix = f"Correct what it reports: kubectl logs POD -c {name} shows all of it."
    own_errors = [each for each in subject.symptoms(Sign.ERROR) if each.evidence.source.endswith(f"/{init.name}/log")]
    yield error(
        title=f"The init container '{name}' {ending}, so the server was never started",
        explanation="Kubernetes starts a pod's containers only after each init container has succeeded.",
        fix=fix,
        evidence=[own_errors[0] if own_errors else init.message, init.exit.evidence],
        folds=folds,
    )
