"""The server may not listen on a port below 1024.

Linux keeps those ports for root and for programs with the capability CAP_NET_BIND_SERVICE.
"""

from collections.abc import Iterator

from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.facts.fact import Standing
from inspectors.facts.symptom import detail
from inspectors.facts.topics.containers import ContainerKey

PORT_FORBIDDEN = Message(
    Wording(
        "error while attempting to bind on address (",
        then=r"'[^']{0,60}', (?P<port>\d{1,3}|10[01]\d|102[0-3])\b.{0,30}[Pp]ermission denied",
    )
)

_REFUSAL = "ERROR:    [Errno 13] error while attempting to bind on address ('0.0.0.0', %d): permission denied\n"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_REFUSAL % 80, expect="The server's user may not listen on port 80"),
        Example("vllm serve org/model\n" + _REFUSAL % 8000, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if seen := [each for each in subject.symptoms(PORT_FORBIDDEN) if not each.survived]:
        port = detail(seen, "port")
        yield error(
            title=f"The server's user may not listen on port {port}",
            explanation="Ports below 1024 need root, or the capability CAP_NET_BIND_SERVICE.",
            fix=f"Set --port to 8000. Clients must then use that, unless -p {port}:8000 or a Service forwards to it.",
            evidence=[*seen, subject.facts.get(ContainerKey.LISTEN_PORT, Standing.CONFIGURED)],
        )
