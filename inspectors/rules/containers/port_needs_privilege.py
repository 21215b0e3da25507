"""The server may not listen on a port below 1024.

Linux keeps those ports for root and for programs with the capability CAP_NET_BIND_SERVICE.
"""

from collections.abc import Iterator

from inspectors.diagnosis.rule import CERTAIN, ERROR, Alarm, Scope, Subject, rule
from inspectors.facts.fact import Standing
from inspectors.facts.symptom import detail
from inspectors.facts.topics.containers import ContainerKey, ContainerSign

_REFUSAL = "ERROR:    [Errno 13] error while attempting to bind on address ('0.0.0.0', %d): permission denied\n"


@rule(Scope.DEPLOYMENT, fires=[_REFUSAL % 80], silent=["vllm serve org/model\n" + _REFUSAL % 8000])
def check(subject: Subject) -> Iterator[Alarm]:
    if seen := [each for each in subject.symptoms(ContainerSign.PORT_FORBIDDEN) if not each.survived]:
        port = detail(seen, "port")
        yield Alarm(
            ERROR,
            CERTAIN,
            f"The server's user may not listen on port {port}",
            "Ports below 1024 need root, or the capability CAP_NET_BIND_SERVICE.",
            f"Set --port to 8000. Clients must then use that, unless -p {port}:8000 or a Service forwards to it.",
            [*seen, subject.facts.get(ContainerKey.LISTEN_PORT, Standing.CONFIGURED)],
        )
